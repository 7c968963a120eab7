import type { RunRef } from '../../model/events.js';
import type { FlinkOptions, ResolvedSettings } from '../../model/settings.js';
import { type CheckpointType, isSavepoint, type JobState } from '../../model/vocabulary.js';
import type { StoredFile } from './files.js';

export interface SnapshotRef {
  id: number;
  triggerTimestamp: number;
  type: CheckpointType;
  /** Relative to the job's directory, or absolute for a snapshot from elsewhere. */
  directory: string;
  /** The shared state files that it needs. */
  files: string[];
  /** The output that has to be committed when the job goes on from it. */
  transactions: StoredFile[];
  run?: RunRef;
}

/** All that outlives the process, replaced as a whole. A snapshot is complete once this names it. */
export interface JobRecord {
  /** CREATED before the first start; RUNNING also while suspended; or how it ended. */
  state: JobState;
  options: FlinkOptions;
  storageBytesPerSecond?: number;
  /** Of `run`: its --records and its --from. */
  recordLimit?: number;
  startedFrom?: string;
  outputFolder?: string;
  /** The highest id of any snapshot that was ever complete. */
  lastId: number;
  /** Oldest first. Newer ones push them out. */
  checkpoints: SnapshotRef[];
  /** Savepoints, and checkpoints retained when a run ended. Only the user deletes them. */
  kept: SnapshotRef[];
  /** Output is committed up to this snapshot and no further. */
  base?: SnapshotRef;
  /** Savepoints after `base`, oldest first. Their output is still pending, so the job can go on from any of them. */
  savepointsSince: SnapshotRef[];
}

export function withCompleted(record: JobRecord, snapshot: SnapshotRef, numRetained: number): JobRecord {
  const next = { ...record, lastId: Math.max(record.lastId, snapshot.id) };
  if (isSavepoint(snapshot.type)) next.kept = [...record.kept, snapshot];
  else next.checkpoints = [...record.checkpoints, snapshot].slice(-numRetained);
  if (snapshot.type === 'SAVEPOINT') next.savepointsSince = [...record.savepointsSince, snapshot];
  else next.base = snapshot;
  // In the same write, or a crash just now would resume a job that was told to stop.
  if (snapshot.type === 'SYNC_SAVEPOINT') next.state = 'FINISHED';
  next.savepointsSince = next.savepointsSince.filter(({ id }) => id > (next.base?.id ?? 0)).sort((a, b) => a.id - b.id);
  return next;
}

export function recoveryPoint(record: JobRecord, preferCheckpoint: boolean): SnapshotRef | undefined {
  const savepoint = record.savepointsSince.at(-1);
  return preferCheckpoint ? (record.base ?? savepoint) : (savepoint ?? record.base);
}

/** Going on from a snapshot commits its output and drops what is pending beyond it, which later savepoints needed. */
export const restoredFrom = (record: JobRecord, base: SnapshotRef | undefined): JobRecord => ({
  ...record,
  base,
  savepointsSince: [],
  lastId: Math.max(record.lastId, base?.id ?? 0),
});

/** Whether the job can go on from this snapshot in its present output folder, with nothing lost or repeated. */
export const continuesOutput = (record: JobRecord, { directory }: SnapshotRef): boolean =>
  [record.base, ...record.savepointsSince].some((snapshot) => snapshot?.directory === directory);

/** Flink's rule for the checkpoints of a job that has ended. */
export const retainsCheckpoints = (state: JobState, retention: ResolvedSettings['retention']): boolean =>
  (state === 'FAILED' && retention !== 'NO_EXTERNALIZED_CHECKPOINTS') ||
  (state === 'CANCELED' && retention === 'RETAIN_ON_CANCELLATION');

export function ended(record: JobRecord, state: JobState, retain: boolean): JobRecord {
  if (retain) return { ...record, state, checkpoints: [], kept: [...record.kept, ...record.checkpoints] };
  const losesBase = record.checkpoints.some(({ directory }) => directory === record.base?.directory);
  return { ...record, state, checkpoints: [], base: losesBase ? undefined : record.base };
}
