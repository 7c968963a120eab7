import type { Checkpoint } from './checkpoint.js';
import type { Incident } from './incident.js';
import type { Counts, Operator } from './job.js';
import type { LoadSample } from './load.js';
import type { Settings } from './settings.js';
import type { JobState } from './vocabulary.js';

/**
 * The run that an event is about. Flink reuses job ids, so a watched run is a job id and a start time.
 * A file may not know the start time: its events then go to the run of that id that was going at their time.
 * An event from files joins a run of that id in any source.
 */
export interface RunRef {
  source: string;
  flinkJobId: string;
  startedAt?: number;
}

/** Opens a run, or adds to what is known of it. It comes before the run's other events. Absent fields stay as they are. */
export interface RunEvent {
  kind: 'run';
  run: RunRef;
  /** When these facts were true. Older facts fill blanks, but replace nothing. */
  observedAt: number;
  name?: string;
  state?: JobState;
  endedAt?: number;
  /** The last time that a file mentions the run. Given when it opens, it keeps apart namesakes that ran at once. */
  lastSeenAt?: number;
  flinkVersion?: string;
  settings?: Settings;
  operators?: Operator[];
  counts?: Counts;
}

/** What a source has learnt. Recording an event twice changes nothing. */
export type SourceEvent =
  | RunEvent
  | { kind: 'checkpoint'; run: RunRef; checkpoint: Checkpoint }
  | { kind: 'incident'; run: RunRef; incident: Incident }
  | { kind: 'load'; run: RunRef; load: LoadSample };
