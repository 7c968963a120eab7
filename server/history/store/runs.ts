import type { Run } from '../../model/job.js';
import { isLive, type JobState } from '../../model/vocabulary.js';
import type { Span } from './store.js';

/** What places a run in time and among jobs. */
export interface RunHead {
  run: number;
  job: number;
  flinkJobId: string;
  startedAt: number;
  startKnown: number;
  watched: number;
  endedAt: number | null;
  /** The time of its latest checkpoint or incident. */
  lastActiveAt: number;
  observedAt: number;
  state: JobState;
}

/** The last three are JSON. */
export interface StoredRun extends RunHead {
  flinkVersion: string | null;
  counts: string | null;
  settings: string;
  operators: string;
}

export const RUN_HEAD = `run, job, flink_job_id AS flinkJobId, started_at AS startedAt, start_known AS startKnown, watched,
  ended_at AS endedAt, last_active_at AS lastActiveAt, observed_at AS observedAt, state`;
export const SELECT_RUNS = `SELECT ${RUN_HEAD}, flink_version AS flinkVersion, counts, settings, operators FROM runs`;
export const RUN_BY_NUMBER = `${SELECT_RUNS} WHERE run = ?`;
export const NEWEST_RUN_OF_JOB = `${SELECT_RUNS} WHERE job = ? ORDER BY started_at DESC, run DESC LIMIT 1`;

/** A file that ends with the job running says nothing of later times. */
export const isGoing = (run: Pick<RunHead, 'watched' | 'state'>): boolean => run.watched === 1 && isLive(run.state);

/** The times in which a run's checkpoints lie. A cluster's clock may be set back, so a little is allowed for. */
export const activeSpan = (run: RunHead): Span => ({ from: run.startedAt - CLOCK_SLACK_MS, to: run.lastActiveAt });
const CLOCK_SLACK_MS = 3600_000;

export function decodeRun(stored: StoredRun): Run {
  const { flinkJobId, startedAt, state } = stored;
  const settings = JSON.parse(stored.settings);
  const run: Run = { id: stored.run, flinkJobId, startedAt, state, settings, operators: JSON.parse(stored.operators) };
  if (!isGoing(stored) && (stored.endedAt !== null || !isLive(state))) {
    run.endedAt = stored.endedAt ?? stored.lastActiveAt;
  }
  if (stored.flinkVersion !== null) run.flinkVersion = stored.flinkVersion;
  if (stored.counts !== null) run.counts = JSON.parse(stored.counts);
  return run;
}
