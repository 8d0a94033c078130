-- The index holds no text of a row or a memory: it says where in the log that is.

CREATE TABLE runs (
  id            TEXT PRIMARY KEY,
  stream        TEXT NOT NULL,
  level         INTEGER NOT NULL,
  query_id      TEXT,
  question_sum  TEXT NOT NULL,
  engine        TEXT NOT NULL,
  key           TEXT NOT NULL,
  erased        INTEGER NOT NULL,
  position      INTEGER NOT NULL, -- the last row of its set; for an ingest, the last row stored
  memory        TEXT NOT NULL,    -- its latest memory
  turns         INTEGER NOT NULL,
  reason        TEXT NOT NULL,    -- empty while it is open
  calls         INTEGER NOT NULL,
  input_tokens  INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cursor_offset INTEGER NOT NULL, -- how much of its log the index has applied
  cursor_lines  INTEGER NOT NULL,
  cursor_sum    TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX runs_by_stream ON runs (stream, id);
CREATE INDEX runs_by_key ON runs (key, id);

-- A span is a stretch of consecutive rows that came from one place.
CREATE TABLE spans (
  first   INTEGER PRIMARY KEY,
  last    INTEGER NOT NULL,
  run     TEXT NOT NULL,
  session TEXT NOT NULL,
  host    TEXT NOT NULL,
  branch  TEXT NOT NULL,
  source  TEXT NOT NULL,
  started INTEGER NOT NULL, -- times are Unix milliseconds, and 0 when unknown
  ended   INTEGER NOT NULL
);
CREATE INDEX spans_by_session ON spans (session);
CREATE INDEX spans_by_end ON spans (ended);

CREATE TABLE rows (
  n      INTEGER PRIMARY KEY, -- from 1, in order of ingest
  sha    TEXT NOT NULL UNIQUE,
  span   INTEGER NOT NULL,
  role   TEXT NOT NULL,
  time   INTEGER NOT NULL,
  line   INTEGER NOT NULL,
  chars  INTEGER NOT NULL,
  flags  INTEGER NOT NULL,    -- 1 closing, 2 failed, 4 subagent, 8 erased
  offset INTEGER NOT NULL,
  size   INTEGER NOT NULL
);

CREATE TABLE memories (
  sha      TEXT PRIMARY KEY,
  level    INTEGER NOT NULL,
  query_id TEXT,
  prev     TEXT,
  erased   INTEGER NOT NULL,
  run      TEXT NOT NULL,
  offset   INTEGER NOT NULL,
  size     INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE edges (
  child  TEXT NOT NULL,
  parent TEXT NOT NULL,
  PRIMARY KEY (child, parent)
) WITHOUT ROWID;

CREATE VIEW nodes (sha, level, query_id, prev) AS
  SELECT sha, 0, NULL, NULL FROM rows
  UNION ALL SELECT sha, level, query_id, prev FROM memories;

-- Caches. They are not in the log, and a rebuild empties them.
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, outcome BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE tallies (query_id TEXT PRIMARY KEY, run TEXT NOT NULL, tally BLOB NOT NULL);
