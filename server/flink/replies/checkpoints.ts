import type { Checkpoint, Failure, OperatorStats, SubtaskStats } from '../../model/checkpoint.js';
import { checkpointKey } from '../../model/checkpoint-key.js';
import { reasonOfMessage } from '../../model/failure-reasons.js';
import type { IncidentOf } from '../../model/incident.js';
import type { Counts } from '../../model/job.js';
import { CHECKPOINT_STATUSES, CHECKPOINT_TYPES, type CheckpointType } from '../../model/vocabulary.js';
import { type Fields, fieldsOf, flagOf, idOf, known, listOf, oneOf, textOf, timeOf, wholeOf } from './json.js';

export interface CheckpointsReply {
  counts?: Counts;
  /** The last few that were triggered, oldest first. */
  history: Checkpoint[];
  /** The latest completed checkpoint, savepoint and failure, where they are older than the history. */
  outlived: Checkpoint[];
  restore?: IncidentOf<'restore'>;
}

/** `/jobs/:id/checkpoints` */
export function readCheckpoints(json: unknown): CheckpointsReply | undefined {
  const reply = fieldsOf(json);
  if (!Array.isArray(reply.history)) return undefined;
  const latest = fieldsOf(reply.latest);
  const history = listOf(reply.history, readCheckpoint).sort(byId);
  const listed = new Set(history.map(checkpointKey));
  const outlived = listOf([latest.completed, latest.savepoint, latest.failed], readCheckpoint)
    .filter((checkpoint) => !listed.has(checkpointKey(checkpoint)))
    .sort(byId);
  return known({
    counts: readCounts(fieldsOf(reply.counts)),
    history,
    outlived,
    restore: readRestore(latest.restored),
  });
}

/** Every checkpoint in the reply, oldest first. */
export const rowsOf = ({ outlived, history }: CheckpointsReply): Checkpoint[] => [...outlived, ...history];

const byId = (one: Checkpoint, other: Checkpoint): number => one.id - other.id;

function readCounts(fields: Fields): Counts | undefined {
  const counts = {
    total: wholeOf(fields.total),
    inProgress: wholeOf(fields.in_progress),
    completed: wholeOf(fields.completed),
    failed: wholeOf(fields.failed),
    restored: wholeOf(fields.restored),
  };
  return Object.values(counts).includes(undefined) ? undefined : (counts as Counts);
}

function readRestore(json: unknown): IncidentOf<'restore'> | undefined {
  const fields = fieldsOf(json);
  const checkpointId = wholeOf(fields.id);
  const timestamp = timeOf(fields.restore_timestamp);
  if (checkpointId === undefined || timestamp === undefined) return undefined;
  const isSavepoint = flagOf(fields.is_savepoint);
  return known({ kind: 'restore', timestamp, checkpointId, isSavepoint, path: pathOf(fields.external_path) });
}

/** A row of the history, or `/checkpoints/details/:id`, which adds the operators without their subtasks. */
export function readCheckpoint(json: unknown): Checkpoint | undefined {
  const fields = fieldsOf(json);
  const id = wholeOf(fields.id);
  const triggerTimestamp = timeOf(fields.trigger_timestamp);
  const status = oneOf(CHECKPOINT_STATUSES, fields.status);
  if (id === undefined || triggerTimestamp === undefined || !status) return undefined;
  const operators = Object.entries(fieldsOf(fields.tasks))
    .map(([operatorId, entry]) => readOperatorStats(operatorId, entry))
    .filter((operator) => operator !== undefined);
  return known<Checkpoint>({
    id,
    triggerTimestamp,
    status,
    origin: 'statistics',
    type: typeOf(fields),
    ...readTotals(fields),
    savepointFormat: oneOf(['CANONICAL', 'NATIVE'], fields.savepointFormat),
    externalPath: pathOf(fields.external_path),
    discarded: flagOf(fields.discarded),
    failure: status === 'FAILED' ? readFailure(fields) : undefined,
    operators: operators.length > 0 ? operators : undefined,
  });
}

function typeOf(fields: Fields): CheckpointType | undefined {
  const stated = oneOf(CHECKPOINT_TYPES, fields.checkpoint_type);
  if (stated || typeof fields.is_savepoint !== 'boolean') return stated;
  return fields.is_savepoint ? 'SAVEPOINT' : 'CHECKPOINT';
}

/** Checkpoints kept in the JobManager's memory have a placeholder, from which nothing can be restored. */
const pathOf = (value: unknown): string | undefined =>
  value === '<checkpoint-not-externally-addressable>' ? undefined : textOf(value);

function readFailure(fields: Fields): Failure {
  const message = textOf(fields.failure_message);
  return known({ reason: reasonOfMessage(message ?? ''), timestamp: timeOf(fields.failure_timestamp), message });
}

/** Before 1.15 the only size was `state_size`, and it held the increment: the full size was not reported. */
function readSizes(fields: Fields): Pick<Checkpoint, 'checkpointedSize' | 'stateSize'> {
  const stateSize = wholeOf(fields.state_size);
  if ('checkpointed_size' in fields) return { checkpointedSize: wholeOf(fields.checkpointed_size), stateSize };
  return { checkpointedSize: stateSize, stateSize: fields.is_savepoint === true ? stateSize : undefined };
}

const readTotals = (fields: Fields): Omit<OperatorStats, 'operatorId'> => ({
  endToEndDuration: wholeOf(fields.end_to_end_duration),
  ...readSizes(fields),
  processedData: wholeOf(fields.processed_data),
  persistedData: wholeOf(fields.persisted_data),
  latestAckTimestamp: timeOf(fields.latest_ack_timestamp),
  subtaskCount: wholeOf(fields.num_subtasks),
  acknowledgedCount: wholeOf(fields.num_acknowledged_subtasks),
});

/** `/checkpoints/details/:id/subtasks/:vertex`. The reply does not name its vertex, so the caller does. */
export function readOperatorStats(operatorId: string, json: unknown): OperatorStats | undefined {
  const fields = fieldsOf(json);
  if (!idOf(operatorId) || wholeOf(fields.num_subtasks) === undefined) return undefined;
  const subtasks = Array.isArray(fields.subtasks) ? listOf(fields.subtasks, readSubtask) : undefined;
  return known({ operatorId, ...readTotals(fields), subtasks });
}

function readSubtask(fields: Fields): SubtaskStats | undefined {
  const index = wholeOf(fields.index);
  if (index === undefined) return undefined;
  if (fields.status !== 'completed') return { index, acknowledged: false };
  const snapshot = fieldsOf(fields.checkpoint);
  const alignment = fieldsOf(fields.alignment);
  return known({
    index,
    // A report that came after the failure also has the status "completed".
    acknowledged: fields.aborted !== true,
    aborted: fields.aborted === true || undefined,
    unaligned: flagOf(fields.unaligned_checkpoint),
    endToEndDuration: wholeOf(fields.end_to_end_duration),
    ...readSizes(fields),
    processedData: wholeOf(alignment.processed),
    persistedData: wholeOf(alignment.persisted),
    startDelay: wholeOf(fields.start_delay),
    alignment: wholeOf(alignment.duration),
    sync: wholeOf(snapshot.sync),
    async: wholeOf(snapshot.async),
  });
}
