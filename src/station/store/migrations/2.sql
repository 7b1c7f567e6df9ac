-- Version 2 keeps one kind of row for every file that has been read, and lists what was refused.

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
DROP VIEW IF EXISTS live;
CREATE VIEW live AS
  SELECT mentions.fid AS fid, mentions.geom AS geom, message, at, id, mentions.text AS mention, name, kind,
    mentions.confidence AS confidence, radius_km, point_source, feature_code, country, admin1, admin2, code, link,
    messages.text AS text, local_confidence, osm_id, cross_street, house_number, event, severity, urgency, instruction
  FROM mentions JOIN messages ON messages.fid = message
  WHERE lat IS NOT NULL AND usage = 'literal' AND NOT is_anchor AND messages.caveat IS NULL
    AND coalesce(julianday(expires) > julianday('now'), 1);
