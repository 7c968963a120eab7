import type { JobDetail } from './job.js';

export interface RestorePoint {
  path: string;
  /** Where a newer checkpoint would be, had one completed unseen. */
  parent: string;
  checkpointId: number;
  triggerTimestamp: number;
  isSavepoint: boolean;
  /** What the job's retention does with it. */
  fate: 'kept' | 'deleted' | 'deleted-on-cancel' | 'deleted-on-end' | 'unknown';
}

function fateOf({ state, run }: Pick<JobDetail, 'state' | 'run'>): RestorePoint['fate'] {
  const { retention } = run.settings;
  // Flink deletes a finished job's checkpoints under every retention.
  if (state === 'FINISHED') return 'deleted';
  if (retention === undefined) return 'unknown';
  if (retention === 'RETAIN_ON_CANCELLATION') return 'kept';
  if (state === 'CANCELED') return 'deleted';
  if (retention === 'DELETE_ON_CANCELLATION') return state === 'FAILED' ? 'kept' : 'deleted-on-cancel';
  return state === 'FAILED' ? 'deleted' : 'deleted-on-end';
}

/** The newest checkpoint and the newest savepoint that have a path, newest first. */
export function restorePoints(job: Pick<JobDetail, 'state' | 'run' | 'latest'>): RestorePoint[] {
  const { completed, savepoint } = job.latest;
  return [completed, savepoint]
    .filter((row) => row !== undefined)
    .sort((a, b) => b.triggerTimestamp - a.triggerTimestamp)
    .flatMap((row) => {
      const path = row.externalPath;
      // Flink writes <checkpoint-not-externally-addressable> for one that the JobManager held in memory.
      if (!path?.includes('/')) return [];
      const folder = path.replace(/\/(_metadata)?$/, '');
      const isSavepoint = row === savepoint;
      // The retention at hand is the newest run's, and says nothing of an earlier run's files.
      const retained = row.runId === job.run.id ? fateOf(job) : 'unknown';
      const fate = isSavepoint ? 'kept' : row.discarded ? 'deleted' : retained;
      const parent = folder.slice(0, folder.lastIndexOf('/'));
      return [{ path, parent, checkpointId: row.id, triggerTimestamp: row.triggerTimestamp, isSavepoint, fate }];
    });
}
