import type { CheckpointIdentity } from '../../model/checkpoint-key.js';
import type { IncidentOf } from '../../model/incident.js';

/** The ids between two checkpoints that follow each other in the files, if there are any. */
export function gapBetween(before: CheckpointIdentity, after: CheckpointIdentity): IncidentOf<'gap'> | undefined {
  if (after.id <= before.id + 1 || after.triggerTimestamp < before.triggerTimestamp) return undefined;
  return {
    kind: 'gap',
    cause: 'not-in-file',
    timestamp: before.triggerTimestamp,
    until: after.triggerTimestamp,
    firstId: before.id + 1,
    lastId: after.id - 1,
  };
}
