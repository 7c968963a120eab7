-- Times are milliseconds since 1970, durations milliseconds, sizes bytes. NULL is "not known".

CREATE TABLE jobs (
  job INTEGER PRIMARY KEY AUTOINCREMENT,
  slug TEXT NOT NULL UNIQUE,
  source TEXT NOT NULL,
  name TEXT,
  -- Rises with every change, so that readers can keep what they have worked out.
  revision INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX jobs_by_name ON jobs (source, name);

CREATE TABLE runs (
  run INTEGER PRIMARY KEY AUTOINCREMENT,
  job INTEGER NOT NULL,
  flink_job_id TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  -- 0 where started_at is only the earliest time that a file mentions.
  start_known INTEGER NOT NULL,
  -- 1 once a cluster or the engine has reported the run; files then only fill blanks.
  watched INTEGER NOT NULL,
  ended_at INTEGER,
  last_active_at INTEGER NOT NULL,
  observed_at INTEGER NOT NULL,
  state TEXT NOT NULL,
  flink_version TEXT,
  counts TEXT,
  settings TEXT NOT NULL,
  operators TEXT NOT NULL
);
CREATE INDEX runs_by_job ON runs (job, started_at);
CREATE INDEX runs_by_flink_job_id ON runs (flink_job_id, started_at);

CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
