-- Version 2 keeps one kind of row for every file that has been read, lists what was refused, and holds what
-- an operator has corrected. The functions that it calls are in src/station/store/functions.rs.

-- src/station/reading.rs describes the columns. `standing` and `progress` are JSON.
CREATE TABLE toposift_readings (
  id INTEGER PRIMARY KEY AUTOINCREMENT, family TEXT NOT NULL, name TEXT NOT NULL, path TEXT NOT NULL,
  inode INTEGER NOT NULL, born INTEGER, size INTEGER NOT NULL, modified INTEGER NOT NULL,
  is_finished BOOLEAN NOT NULL, standing TEXT NOT NULL, ended INTEGER, has_heir BOOLEAN NOT NULL,
  edition INTEGER NOT NULL, since INTEGER NOT NULL, progress TEXT NOT NULL, uptime REAL NOT NULL,
  source INTEGER NOT NULL, is_reported BOOLEAN NOT NULL);
CREATE INDEX toposift_readings_by_family ON toposift_readings (family);
CREATE INDEX toposift_readings_by_path ON toposift_readings (path);
CREATE INDEX toposift_readings_by_inode ON toposift_readings (inode);

-- Files that were read whole, and the rotated copies that had no position of their own.
INSERT INTO toposift_readings
  SELECT row_number() OVER (ORDER BY uptime) - 2000000000, path, path, path, inode, NULL, size, modified,
    1, '"at_its_path"', NULL, 0, 0, 0,
    CASE WHEN text_hash IS NOT NULL THEN json_object('text', text_hash) WHEN size = 0 THEN '"empty"' ELSE '"document"' END,
    uptime, 0, 0
  FROM toposift_files AS file
  WHERE NOT EXISTS (SELECT 1 FROM toposift_streams WHERE inode = file.inode AND path = file.path);

INSERT INTO toposift_readings
  SELECT id - 1000000000, family, name, stream.path, coalesce(stream.inode, 0), NULL,
    coalesce(file.size, bytes), coalesce(file.modified, stream.modified), coalesce(file.modified = stream.modified, 0),
    CASE WHEN stream.inode IS NULL THEN '"emptied"' WHEN is_closed AND stream.path = family THEN '"moved"'
      ELSE '"at_its_path"' END,
    NULL, 0, 0, 0,
    json_object('stream', json_object('head', lower(hex(head)), 'front', json_object(
      'bytes', bytes, 'lines', lines, 'is_in_long_line', json(iif(is_cut, 'true', 'false')), 'tail', tail))),
    stream.uptime, 0, 1
  FROM toposift_streams AS stream LEFT JOIN toposift_files AS file USING (path, inode);
UPDATE toposift_readings SET edition = id, source = id;

DROP TABLE toposift_files;
DROP TABLE toposift_streams;

-- The last edition of a table that had the row, how often it had it, and how often the edition before did.
ALTER TABLE toposift_seen RENAME COLUMN stream TO edition;
ALTER TABLE toposift_seen ADD COLUMN count INTEGER NOT NULL DEFAULT 1;
ALTER TABLE toposift_seen ADD COLUMN count_before INTEGER NOT NULL DEFAULT 0;

-- The newest reports of inputs that could not be read, for the live page. They hold no words of an input.
CREATE TABLE toposift_refusals (id INTEGER PRIMARY KEY, time TEXT NOT NULL, message TEXT NOT NULL, uptime REAL NOT NULL);

-- The home area that --learn-home has learned, if any.
ALTER TABLE toposift ADD COLUMN home_lat REAL;
ALTER TABLE toposift ADD COLUMN home_lon REAL;
ALTER TABLE toposift ADD COLUMN home_radius_km REAL;

-- What an alert says of its hazard, and a radio line's envelope as JSON.
ALTER TABLE messages ADD COLUMN event TEXT;
ALTER TABLE messages ADD COLUMN severity TEXT;
ALTER TABLE messages ADD COLUMN urgency TEXT;
ALTER TABLE messages ADD COLUMN instruction TEXT;
ALTER TABLE messages ADD COLUMN envelope TEXT;
-- src/record/alert.rs describes these. `subjects` is JSON. A fate's `id` may be a subject, with when that word was issued.
ALTER TABLE messages ADD COLUMN part TEXT;
ALTER TABLE messages ADD COLUMN subjects TEXT;
CREATE INDEX open_subjects ON messages (coalesce(expires, 'never')) WHERE subjects IS NOT NULL AND caveat IS NULL;
ALTER TABLE toposift_fates ADD COLUMN issued INTEGER;

-- It stays null for the mentions that version 1 stored.
ALTER TABLE mentions ADD COLUMN local_confidence REAL;
-- These are null but for places from OpenStreetMap. `line` is a street's course, encoded as in its pack.
ALTER TABLE mentions ADD COLUMN osm_id TEXT;
ALTER TABLE mentions ADD COLUMN cross_street TEXT;
ALTER TABLE mentions ADD COLUMN house_number TEXT;
ALTER TABLE mentions ADD COLUMN line BLOB;
-- JSON, or null if no pack had boundaries. `area_levels` has a bit for each level that any mention has had.
ALTER TABLE mentions ADD COLUMN areas TEXT;
ALTER TABLE toposift ADD COLUMN area_levels INTEGER NOT NULL DEFAULT 0;

-- What a person has done. `set_by` is 'person' or null, and `machine` lists the mentions that theirs replaced, as JSON.
ALTER TABLE mentions ADD COLUMN set_by TEXT;
ALTER TABLE mentions ADD COLUMN machine TEXT;
ALTER TABLE messages ADD COLUMN set_by TEXT;
ALTER TABLE messages ADD COLUMN checked DATETIME;
-- What each edit undoes to, as JSON.
CREATE TABLE toposift_edits (id INTEGER PRIMARY KEY AUTOINCREMENT, message INTEGER NOT NULL, earlier TEXT NOT NULL);
CREATE INDEX toposift_edits_by_message ON toposift_edits (message);
-- Names that are always one place, or, with no point, never any. `key` is the folded name.
CREATE TABLE toposift_lessons (
  id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB NOT NULL UNIQUE, name TEXT NOT NULL, lat REAL, lon REAL,
  radius_km REAL, kind TEXT NOT NULL, time TEXT NOT NULL);
-- It grows whenever those change.
ALTER TABLE toposift ADD COLUMN lessons INTEGER NOT NULL DEFAULT 0;
-- Hashes of the idempotency keys of writes, and of what each asked for.
CREATE TABLE toposift_keys (key INTEGER PRIMARY KEY, request INTEGER NOT NULL, message INTEGER, uptime REAL NOT NULL);

-- The messages with `words` and a number below `below` are still to be parsed again.
CREATE TABLE toposift_reparsing (id INTEGER PRIMARY KEY AUTOINCREMENT, words TEXT NOT NULL UNIQUE, below INTEGER NOT NULL);
-- A hash of the release, packs, model, lists and home that all messages have been parsed with, or are being.
ALTER TABLE toposift ADD COLUMN parsed_with INTEGER;

-- The names of the watch areas that it lies in, as JSON.
ALTER TABLE messages ADD COLUMN watch_areas TEXT;
-- How often news has come to lie in one, and the last such message.
ALTER TABLE toposift ADD COLUMN alarms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE toposift ADD COLUMN last_alarm INTEGER NOT NULL DEFAULT 0;
-- Commands that are still to run. An id is random, so that it means nothing in another store.
CREATE TABLE toposift_alarms (id INTEGER PRIMARY KEY, message INTEGER NOT NULL, area TEXT NOT NULL);
CREATE INDEX toposift_alarms_by_area ON toposift_alarms (area, message);
-- Each input that has been watched and, until that has been read, what it held at first. `backlog` is JSON.
CREATE TABLE toposift_inputs (path TEXT PRIMARY KEY, backlog TEXT) WITHOUT ROWID;

-- More words to find it by, such as its id, and its text with spaces where its script has none.
ALTER TABLE messages ADD COLUMN terms TEXT;
-- Nobody has checked it, and it has no place or a doubtful one.
ALTER TABLE messages ADD COLUMN needs_a_look BOOLEAN NOT NULL DEFAULT 0;
DROP TRIGGER message_deleted;
DROP TRIGGER message_edited;
DROP TABLE toposift_words;
UPDATE messages SET terms = toposift_terms(id, text, places), needs_a_look = confidence < 0.5 OR EXISTS (
  SELECT 1 FROM mentions WHERE message = messages.fid AND usage = 'literal' AND NOT is_anchor
    AND (lat IS NULL OR mentions.confidence < 0.5));
CREATE VIRTUAL TABLE toposift_words USING fts5 (
  text, places, terms, content = 'messages', content_rowid = 'fid', columnsize = 0,
  tokenize = "unicode61 remove_diacritics 2 categories 'L* N* Co M*'");
INSERT INTO toposift_words (toposift_words, rank) VALUES ('secure-delete', 1);
INSERT INTO toposift_words (toposift_words) VALUES ('rebuild');

CREATE TRIGGER message_deleted AFTER DELETE ON messages BEGIN
  INSERT INTO toposift_words (toposift_words, rowid, text, places, terms)
    VALUES ('delete', old.fid, old.text, old.places, old.terms);
  UPDATE toposift SET messages = messages - 1, revision = revision + 1,
    mentions = mentions - (SELECT count(*) FROM mentions WHERE message = old.fid);
  DELETE FROM mentions WHERE message = old.fid;
  DELETE FROM toposift_edits WHERE message = old.fid;
END;
-- A text that is edited by hand, as to take a name out, must not live on in its terms or in what an edit undoes to.
CREATE TRIGGER message_edited AFTER UPDATE OF text, places, terms ON messages
  WHEN (new.text, new.places, new.terms) IS NOT (old.text, old.places, old.terms) BEGIN
  INSERT INTO toposift_words (toposift_words, rowid, text, places, terms)
    VALUES ('delete', old.fid, old.text, old.places, old.terms);
  INSERT INTO toposift_words (rowid, text, places, terms)
    VALUES (new.fid, new.text, new.places, iif(new.text = old.text, new.terms, NULL));
  UPDATE messages SET terms = NULL WHERE fid = new.fid AND new.text != old.text;
  DELETE FROM toposift_edits WHERE message = new.fid AND new.text != old.text;
  UPDATE toposift SET revision = revision + 1;
END;

-- Each of these holds all that a count needs.
CREATE INDEX not_live ON messages (fid, caveat, expires) WHERE coalesce(caveat, expires) IS NOT NULL;
CREATE INDEX needing_a_look ON messages (fid, caveat, expires) WHERE needs_a_look = 1;
CREATE INDEX watched ON messages (fid, caveat, expires, watch_areas) WHERE watch_areas IS NOT NULL;
CREATE INDEX checked ON messages (fid) WHERE checked IS NOT NULL;
-- The layer, and so its R-tree, has a circle as its centre.
CREATE INDEX circles ON messages (fid) WHERE instr(geojson, 'radius_km');
CREATE INDEX unplaced ON mentions (text COLLATE NOCASE, lat, set_by, caveat, message)
  WHERE lat IS NULL AND set_by IS NULL AND caveat IS NULL AND usage = 'literal' AND kind = 'name';

DROP VIEW IF EXISTS live;
CREATE VIEW live AS
  SELECT mentions.fid AS fid, mentions.geom AS geom, message, at, id, mentions.text AS mention, name, kind,
    mentions.confidence AS confidence, radius_km, point_source, feature_code, country, admin1, admin2, code, link,
    messages.text AS text, local_confidence, osm_id, cross_street, house_number, event, severity, urgency, instruction,
    areas, mentions.set_by AS set_by, checked, watch_areas
  FROM mentions JOIN messages ON messages.fid = message
  WHERE lat IS NOT NULL AND usage = 'literal' AND NOT is_anchor AND messages.caveat IS NULL
    AND coalesce(julianday(expires) > julianday('now'), 1);

-- GeoPackage's R-tree extension. The standard has the triggers update3 and update4 on every column. Here they are on
-- `fid` alone, which is all that they act on, so that plain SQLite, which lacks the ST functions, can still edit a text.
CREATE TABLE IF NOT EXISTS gpkg_extensions (
  table_name TEXT, column_name TEXT, extension_name TEXT NOT NULL, definition TEXT NOT NULL, scope TEXT NOT NULL,
  CONSTRAINT ge_tce UNIQUE (table_name, column_name, extension_name));
REPLACE INTO gpkg_extensions VALUES
  ('mentions', 'geom', 'gpkg_rtree_index', 'http://www.geopackage.org/spec120/#extension_rtree', 'write-only'),
  ('messages', 'geom', 'gpkg_rtree_index', 'http://www.geopackage.org/spec120/#extension_rtree', 'write-only');

-- QGIS may have indexed a layer already.
DROP TABLE IF EXISTS rtree_mentions_geom;
DROP TABLE IF EXISTS rtree_messages_geom;

CREATE VIRTUAL TABLE rtree_mentions_geom USING rtree(id, minx, maxx, miny, maxy);
INSERT INTO rtree_mentions_geom SELECT fid, ST_MinX(geom), ST_MaxX(geom), ST_MinY(geom), ST_MaxY(geom)
  FROM mentions WHERE geom NOTNULL AND NOT ST_IsEmpty(geom);
CREATE TRIGGER rtree_mentions_geom_insert AFTER INSERT ON mentions WHEN (NEW.geom NOTNULL AND NOT ST_IsEmpty(NEW.geom)) BEGIN
  INSERT OR REPLACE INTO rtree_mentions_geom
    VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
END;
CREATE TRIGGER rtree_mentions_geom_update1 AFTER UPDATE OF geom ON mentions
  WHEN OLD.fid = NEW.fid AND (NEW.geom NOTNULL AND NOT ST_IsEmpty(NEW.geom)) BEGIN
  INSERT OR REPLACE INTO rtree_mentions_geom
    VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
END;
CREATE TRIGGER rtree_mentions_geom_update2 AFTER UPDATE OF geom ON mentions
  WHEN OLD.fid = NEW.fid AND (NEW.geom ISNULL OR ST_IsEmpty(NEW.geom)) BEGIN
  DELETE FROM rtree_mentions_geom WHERE id = OLD.fid;
END;
CREATE TRIGGER rtree_mentions_geom_update3 AFTER UPDATE OF fid ON mentions
  WHEN OLD.fid != NEW.fid AND (NEW.geom NOTNULL AND NOT ST_IsEmpty(NEW.geom)) BEGIN
  DELETE FROM rtree_mentions_geom WHERE id = OLD.fid;
  INSERT OR REPLACE INTO rtree_mentions_geom
    VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
END;
CREATE TRIGGER rtree_mentions_geom_update4 AFTER UPDATE OF fid ON mentions
  WHEN OLD.fid != NEW.fid AND (NEW.geom ISNULL OR ST_IsEmpty(NEW.geom)) BEGIN
  DELETE FROM rtree_mentions_geom WHERE id IN (OLD.fid, NEW.fid);
END;
CREATE TRIGGER rtree_mentions_geom_delete AFTER DELETE ON mentions WHEN OLD.geom NOT NULL BEGIN
  DELETE FROM rtree_mentions_geom WHERE id = OLD.fid;
END;

CREATE VIRTUAL TABLE rtree_messages_geom USING rtree(id, minx, maxx, miny, maxy);
INSERT INTO rtree_messages_geom SELECT fid, ST_MinX(geom), ST_MaxX(geom), ST_MinY(geom), ST_MaxY(geom)
  FROM messages WHERE geom NOTNULL AND NOT ST_IsEmpty(geom);
CREATE TRIGGER rtree_messages_geom_insert AFTER INSERT ON messages WHEN (NEW.geom NOTNULL AND NOT ST_IsEmpty(NEW.geom)) BEGIN
  INSERT OR REPLACE INTO rtree_messages_geom
    VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
END;
CREATE TRIGGER rtree_messages_geom_update1 AFTER UPDATE OF geom ON messages
  WHEN OLD.fid = NEW.fid AND (NEW.geom NOTNULL AND NOT ST_IsEmpty(NEW.geom)) BEGIN
  INSERT OR REPLACE INTO rtree_messages_geom
    VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
END;
CREATE TRIGGER rtree_messages_geom_update2 AFTER UPDATE OF geom ON messages
  WHEN OLD.fid = NEW.fid AND (NEW.geom ISNULL OR ST_IsEmpty(NEW.geom)) BEGIN
  DELETE FROM rtree_messages_geom WHERE id = OLD.fid;
END;
CREATE TRIGGER rtree_messages_geom_update3 AFTER UPDATE OF fid ON messages
  WHEN OLD.fid != NEW.fid AND (NEW.geom NOTNULL AND NOT ST_IsEmpty(NEW.geom)) BEGIN
  DELETE FROM rtree_messages_geom WHERE id = OLD.fid;
  INSERT OR REPLACE INTO rtree_messages_geom
    VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
END;
CREATE TRIGGER rtree_messages_geom_update4 AFTER UPDATE OF fid ON messages
  WHEN OLD.fid != NEW.fid AND (NEW.geom ISNULL OR ST_IsEmpty(NEW.geom)) BEGIN
  DELETE FROM rtree_messages_geom WHERE id IN (OLD.fid, NEW.fid);
END;
CREATE TRIGGER rtree_messages_geom_delete AFTER DELETE ON messages WHEN OLD.geom NOT NULL BEGIN
  DELETE FROM rtree_messages_geom WHERE id = OLD.fid;
END;
