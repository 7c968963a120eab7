import type { Checkpoint } from '../model/checkpoint.js';
import type { CheckpointIdentity } from '../model/checkpoint-key.js';
import type { SourceEvent } from '../model/events.js';
import { FAILURE_MESSAGES } from '../model/failure-reasons.js';
import type { KnownRun } from '../model/source.js';
import { ENGINE_SOURCE, isLive } from '../model/vocabulary.js';
import type { JobStore } from './storage/job-store.js';

/** Closes a run that history still shows as live because its process was killed, and carries its ids on. */
export function settleRun(known: KnownRun | undefined, store: JobStore, now: number): SourceEvent[] {
  store.lastId = Math.max(store.lastId, known?.lastCheckpoint?.id ?? 0);
  if (!known || !isLive(known.state)) return [];
  const run = { source: ENGINE_SOURCE, flinkJobId: known.flinkJobId, startedAt: known.startedAt };
  const checkpoints = known.inProgress.map((identity) => outcomeOf(identity, store));
  const completed = checkpoints.filter(({ status }) => status === 'COMPLETED').length;
  const counts = known.counts && {
    ...known.counts,
    inProgress: 0,
    completed: known.counts.completed + completed,
    failed: known.counts.total - known.counts.completed - completed,
  };
  // When it died is not known; this is when it was last seen.
  const endedAt = Math.max(known.endedAt ?? known.startedAt, known.lastCheckpoint?.triggerTimestamp ?? 0);
  return [
    ...checkpoints.map((checkpoint) => ({ kind: 'checkpoint' as const, run, checkpoint })),
    { kind: 'run', run, observedAt: now, state: 'SUSPENDED', endedAt, counts },
  ];
}

function outcomeOf({ id, triggerTimestamp }: CheckpointIdentity, store: JobStore): Checkpoint {
  const { checkpoints, kept } = store.record;
  const stored = [...checkpoints, ...kept].find((one) => one.id === id && one.triggerTimestamp === triggerTimestamp);
  const identity = { id, triggerTimestamp, origin: 'statistics' } as const;
  if (stored) return { ...identity, status: 'COMPLETED', type: stored.type, externalPath: store.pathOf(stored) };
  const reason = 'CHECKPOINT_COORDINATOR_SUSPEND';
  return { ...identity, status: 'FAILED', failure: { reason, message: FAILURE_MESSAGES[reason] } };
}
