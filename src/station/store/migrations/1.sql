-- Version 1 of the store. docs/station.md describes the layers.

PRAGMA application_id = 0x47504B47;
PRAGMA user_version = 10300;

-- The tables that GeoPackage 1.3 requires.

CREATE TABLE gpkg_spatial_ref_sys (
  srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
  organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
INSERT INTO gpkg_spatial_ref_sys VALUES
  ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),
  ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL),
  ('WGS 84 geodetic', 4326, 'EPSG', 4326,
   'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563,AUTHORITY["EPSG","7030"]],AUTHORITY["EPSG","6326"]],PRIMEM["Greenwich",0,AUTHORITY["EPSG","8901"]],UNIT["degree",0.0174532925199433,AUTHORITY["EPSG","9122"]],AXIS["Latitude",NORTH],AXIS["Longitude",EAST],AUTHORITY["EPSG","4326"]]',
   NULL);

CREATE TABLE gpkg_contents (
  table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE, description TEXT DEFAULT '',
  last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
  min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER,
  CONSTRAINT fk_gc_r_srs_id FOREIGN KEY (srs_id) REFERENCES gpkg_spatial_ref_sys(srs_id));
INSERT INTO gpkg_contents (table_name, data_type, identifier, description, srs_id) VALUES
  ('live', 'features', 'live', 'Where live messages say that something is, with their text', 4326),
  ('mentions', 'features', 'mentions', 'Every mention of every message', 4326),
  ('messages', 'features', 'messages', 'Every message, with the geometry that it came with', 4326);

CREATE TABLE gpkg_geometry_columns (
  table_name TEXT NOT NULL, column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL, srs_id INTEGER NOT NULL,
  z TINYINT NOT NULL, m TINYINT NOT NULL,
  CONSTRAINT pk_geom_cols PRIMARY KEY (table_name, column_name),
  CONSTRAINT uk_gc_table_name UNIQUE (table_name),
  CONSTRAINT fk_gc_tn FOREIGN KEY (table_name) REFERENCES gpkg_contents(table_name),
  CONSTRAINT fk_gc_srs FOREIGN KEY (srs_id) REFERENCES gpkg_spatial_ref_sys(srs_id));
INSERT INTO gpkg_geometry_columns VALUES
  ('live', 'geom', 'POINT', 4326, 0, 0),
  ('mentions', 'geom', 'POINT', 4326, 0, 0),
  ('messages', 'geom', 'GEOMETRY', 4326, 0, 0);

-- The layers. Every `uptime` is in seconds for which stations have run on this store, which no clock can upset.

CREATE TABLE messages (
  fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom GEOMETRY,
  at DATETIME NOT NULL, confidence REAL NOT NULL, uptime REAL NOT NULL, received DATETIME NOT NULL, caveat TEXT,
  id TEXT NOT NULL, time TEXT, link TEXT, status TEXT, msg_type TEXT, expires TEXT, refers_to TEXT,
  text TEXT NOT NULL, places TEXT NOT NULL, focus TEXT, geojson TEXT);
CREATE INDEX alerts ON messages (id) WHERE coalesce(status, msg_type) IS NOT NULL;

CREATE TABLE mentions (
  fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom POINT, message INTEGER NOT NULL, caveat TEXT,
  kind TEXT NOT NULL, text TEXT NOT NULL, byte_start INTEGER NOT NULL, byte_end INTEGER NOT NULL,
  char_start INTEGER NOT NULL, char_end INTEGER NOT NULL, usage TEXT NOT NULL, type TEXT NOT NULL,
  confidence REAL NOT NULL, name_match TEXT, is_anchor BOOLEAN NOT NULL,
  geonameid INTEGER, name TEXT, lat REAL, lon REAL, feature_code TEXT, country TEXT, admin1 TEXT, admin2 TEXT,
  population INTEGER, radius_km REAL, point_source TEXT, code TEXT);
CREATE INDEX mentions_by_message ON mentions (message);

CREATE VIEW live AS
  SELECT mentions.fid AS fid, mentions.geom AS geom, message, at, id, mentions.text AS mention, name, kind,
    mentions.confidence AS confidence, radius_km, point_source, feature_code, country, admin1, admin2, code, link,
    messages.text AS text
  FROM mentions JOIN messages ON messages.fid = message
  WHERE lat IS NOT NULL AND usage = 'literal' AND NOT is_anchor AND messages.caveat IS NULL
    AND coalesce(julianday(expires) > julianday('now'), 1);

-- The station's own tables.

CREATE TABLE toposift (
  fid INTEGER PRIMARY KEY NOT NULL, version INTEGER NOT NULL, uptime REAL NOT NULL, messages INTEGER NOT NULL,
  mentions INTEGER NOT NULL, latest INTEGER NOT NULL, revision INTEGER NOT NULL);
INSERT INTO toposift VALUES (1, 1, 0, 0, 0, 0, 0);
-- Where no table of attributes is listed, GDAL offers every table as a layer.
INSERT INTO gpkg_contents (table_name, data_type, identifier, description)
  VALUES ('toposift', 'attributes', 'toposift', 'The version of this store, and its counts');

-- Triggers keep all in step when a message is deleted or edited by hand. Inserts have none, as they would be slow.
CREATE VIRTUAL TABLE toposift_words USING fts5 (
  text, places, content = 'messages', content_rowid = 'fid', columnsize = 0,
  tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'");
INSERT INTO toposift_words (toposift_words, rank) VALUES ('secure-delete', 1);
CREATE TRIGGER message_deleted AFTER DELETE ON messages BEGIN
  INSERT INTO toposift_words (toposift_words, rowid, text, places) VALUES ('delete', old.fid, old.text, old.places);
  UPDATE toposift
    SET messages = messages - 1, mentions = mentions - (SELECT count(*) FROM mentions WHERE message = old.fid);
  DELETE FROM mentions WHERE message = old.fid;
END;
CREATE TRIGGER message_edited AFTER UPDATE OF text, places ON messages BEGIN
  INSERT INTO toposift_words (toposift_words, rowid, text, places) VALUES ('delete', old.fid, old.text, old.places);
  INSERT INTO toposift_words (rowid, text, places) VALUES (new.fid, new.text, new.places);
END;

-- The times within each block of messages. An index on time could not give them in the order of their numbers.
CREATE TABLE toposift_blocks (first INTEGER PRIMARY KEY, earliest TEXT NOT NULL, latest TEXT NOT NULL);

-- What later alerts did to an alert, which may itself be still to come.
CREATE TABLE toposift_fates (id TEXT PRIMARY KEY, fate TEXT NOT NULL) WITHOUT ROWID;

-- A hash of each feed item. It outlives the message, since the feed may still list the item.
CREATE TABLE toposift_seen (key INTEGER PRIMARY KEY, stream INTEGER);

-- Each file as it was when all of it had been read. One that is a single text also has its hash and its message.
CREATE TABLE toposift_files (
  path TEXT PRIMARY KEY, inode INTEGER NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL,
  uptime REAL NOT NULL, text_bytes INTEGER, text_hash INTEGER, message INTEGER) WITHOUT ROWID;
CREATE INDEX toposift_files_by_inode ON toposift_files (inode);

-- How far each growing file has been read.
CREATE TABLE toposift_streams (
  id INTEGER PRIMARY KEY AUTOINCREMENT, family TEXT NOT NULL, name TEXT NOT NULL, path TEXT NOT NULL, inode INTEGER,
  modified INTEGER NOT NULL, is_closed BOOLEAN NOT NULL, has_copies BOOLEAN NOT NULL, bytes INTEGER NOT NULL,
  lines INTEGER NOT NULL, is_cut BOOLEAN NOT NULL, head BLOB NOT NULL, tail INTEGER NOT NULL, uptime REAL NOT NULL);
CREATE INDEX toposift_streams_by_family ON toposift_streams (family);
CREATE INDEX toposift_streams_by_inode ON toposift_streams (inode);
