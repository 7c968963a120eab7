-- Each combination of status, type and failure reason that has occurred.
CREATE TABLE kinds (kind INTEGER PRIMARY KEY, status TEXT NOT NULL, type TEXT, reason TEXT);

-- Text that many rows share: checkpoint directories, failure messages, operator ids.
CREATE TABLE texts (id INTEGER PRIMARY KEY AUTOINCREMENT, needed_until INTEGER NOT NULL, text TEXT NOT NULL UNIQUE);

CREATE TABLE checkpoints (
  job INTEGER NOT NULL,
  triggered_at INTEGER NOT NULL,
  id INTEGER NOT NULL,
  run INTEGER NOT NULL,
  kind INTEGER NOT NULL,
  shelf INTEGER NOT NULL,
  from_log INTEGER NOT NULL,
  duration INTEGER,
  checkpointed_size INTEGER,
  state_size INTEGER,
  processed_data INTEGER,
  persisted_data INTEGER,
  latest_ack_after INTEGER,
  subtask_count INTEGER,
  acknowledged_count INTEGER,
  discarded INTEGER,
  -- The external path is this text, then "chk-" and the id.
  directory INTEGER,
  failed_after INTEGER,
  failure INTEGER,
  -- JSON of what few rows have: other paths, the savepoint format, late acknowledgements.
  rare TEXT,
  slowest_operator INTEGER,
  slowest_index INTEGER,
  slowest_unaligned INTEGER,
  start_delay INTEGER,
  alignment INTEGER,
  sync INTEGER,
  async INTEGER,
  -- What pages are sorted by, -1 where unknown. These are plain columns, because SQLite visits the table for each
  -- entry of an index on an expression or a generated column.
  sort_duration INTEGER NOT NULL,
  sort_size INTEGER NOT NULL,
  PRIMARY KEY (job, triggered_at, id)
) WITHOUT ROWID;

CREATE INDEX checkpoints_by_kind ON checkpoints (job, kind);
CREATE INDEX checkpoints_by_duration ON checkpoints (job, kind, shelf, sort_duration);
CREATE INDEX checkpoints_by_size ON checkpoints (job, kind, shelf, sort_size);

-- A shelf is a few thousand rows of one job and kind that arrived together. Sorting each shelf apart keeps
-- inserts local, and lets a sorted page pass over shelves by their bounds, which only ever widen.
CREATE TABLE shelves (
  job INTEGER NOT NULL,
  kind INTEGER NOT NULL,
  shelf INTEGER NOT NULL,
  row_count INTEGER NOT NULL,
  earliest INTEGER NOT NULL,
  latest INTEGER NOT NULL,
  min_duration INTEGER NOT NULL,
  max_duration INTEGER NOT NULL,
  min_size INTEGER NOT NULL,
  max_size INTEGER NOT NULL,
  PRIMARY KEY (job, kind, shelf)
) WITHOUT ROWID;

-- Operators and subtasks, packed.
CREATE TABLE details (
  job INTEGER NOT NULL,
  triggered_at INTEGER NOT NULL,
  id INTEGER NOT NULL,
  -- 1 once retention has thinned it, or has chosen to keep it whole.
  reviewed INTEGER NOT NULL,
  operators BLOB NOT NULL,
  UNIQUE (job, triggered_at, id)
);
CREATE INDEX details_to_review ON details (job, triggered_at, id) WHERE reviewed = 0;

-- Roll-ups. A block of level 0 sums up consecutive rows, and a higher one consecutive blocks of the level below.
CREATE TABLE blocks (
  job INTEGER NOT NULL,
  level INTEGER NOT NULL,
  earliest INTEGER NOT NULL,
  figures BLOB NOT NULL,
  PRIMARY KEY (job, level, earliest)
) WITHOUT ROWID;

-- Counts by kind, and the distribution of each figure, for the blocks of the higher levels.
CREATE TABLE digests (
  job INTEGER NOT NULL,
  level INTEGER NOT NULL,
  earliest INTEGER NOT NULL,
  digest BLOB NOT NULL,
  UNIQUE (job, level, earliest)
);
