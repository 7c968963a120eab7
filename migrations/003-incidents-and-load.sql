CREATE TABLE incidents (
  job INTEGER NOT NULL,
  kind TEXT NOT NULL,
  happened_at INTEGER NOT NULL,
  run INTEGER NOT NULL,
  -- Tells apart incidents of one kind and time: the state, the exception's class, the checkpoint restored.
  subject TEXT NOT NULL,
  from_file INTEGER NOT NULL,
  incident TEXT NOT NULL
);
CREATE INDEX incidents_by_time ON incidents (job, kind, happened_at, run);

CREATE TABLE gaps (
  job INTEGER NOT NULL,
  until INTEGER NOT NULL,
  run INTEGER NOT NULL,
  first_id INTEGER NOT NULL,
  last_id INTEGER,
  since INTEGER NOT NULL,
  missing INTEGER,
  cause TEXT NOT NULL,
  PRIMARY KEY (job, until, run, first_id)
) WITHOUT ROWID;

CREATE TABLE loads (
  job INTEGER NOT NULL,
  sampled_at INTEGER NOT NULL,
  run INTEGER NOT NULL,
  -- 1 for a sample that is no longer among the newest, and was kept for a failed or slow checkpoint.
  kept INTEGER NOT NULL,
  -- Deflated JSON.
  sample BLOB NOT NULL,
  UNIQUE (job, sampled_at)
);
CREATE INDEX loads_by_age ON loads (job, kept, sampled_at);
