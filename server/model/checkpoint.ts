import Type, { type Static } from 'typebox';
import { FAILURE_REASONS, type FailureReason } from './failure-reasons.js';
import { epochMs, figure, flag, words } from './fields.js';
import { CHECKPOINT_STATUSES, CHECKPOINT_TYPES } from './vocabulary.js';

export const Reason = Type.Unsafe<FailureReason>({ type: 'string', enum: FAILURE_REASONS });

/** The figures that Flink gives for a checkpoint, an operator and a subtask alike. */
const measures = {
  endToEndDuration: figure('Trigger to the last acknowledgement so far, or to the failure, in ms'),
  checkpointedSize: figure('Bytes written for this checkpoint'),
  stateSize: figure('Full size in bytes, reused files included'),
  processedData: figure('Bytes consumed between the first and the last barrier'),
  persistedData: figure('In-flight bytes saved by an unaligned checkpoint'),
};

const progress = {
  latestAckTimestamp: figure('When the latest acknowledgement arrived'),
  subtaskCount: figure('Subtasks that must acknowledge'),
  acknowledgedCount: figure('Subtasks that have'),
};

export const Phases = Type.Object({
  startDelay: figure('Trigger to the first barrier, in ms'),
  alignment: figure('First barrier to the last, in ms'),
  sync: figure('Snapshot on the task thread, in ms'),
  async: figure('Upload, in ms. When unaligned it contains the alignment'),
});
export type Phases = Static<typeof Phases>;

/** A subtask's acknowledgement came at the trigger time plus its end-to-end duration. */
export const SubtaskStats = Type.Object({
  index: Type.Integer(),
  acknowledged: Type.Boolean({ description: 'False for a subtask that was silent, or reported after the failure' }),
  aborted: flag('It reported after the checkpoint had failed'),
  unaligned: flag('It took its snapshot unaligned'),
  ...measures,
  ...Phases.properties,
});
export type SubtaskStats = Static<typeof SubtaskStats>;

export const OperatorStats = Type.Object({
  operatorId: Type.String(),
  ...measures,
  ...progress,
  subtasks: Type.Optional(Type.Array(SubtaskStats)),
  thinned: flag('Retention kept only the slowest subtask'),
});
export type OperatorStats = Static<typeof OperatorStats>;

export const Failure = Type.Object({
  reason: Reason,
  timestamp: figure('When it failed'),
  message: words("Flink's failure message"),
  cause: words('The root exception, where a log or the engine gives it'),
  task: words('The task that declined'),
});
export type Failure = Static<typeof Failure>;

export const Checkpoint = Type.Object({
  id: Type.Integer(),
  triggerTimestamp: epochMs(),
  status: Type.Enum(CHECKPOINT_STATUSES),
  origin: Type.Enum(['statistics', 'log'], {
    description: "Where the figures come from. A log's duration includes writing the metadata",
  }),
  type: Type.Optional(Type.Enum(CHECKPOINT_TYPES)),
  ...measures,
  ...progress,
  savepointFormat: words('CANONICAL or NATIVE'),
  externalPath: words('The path to restore from'),
  discarded: flag('Its files have been deleted'),
  failure: Type.Optional(Failure),
  lateAcks: Type.Optional(
    Type.Object(
      { count: Type.Integer(), firstAfterMs: Type.Number(), lastAfterMs: Type.Number() },
      { description: 'Acknowledgements that came after it had expired, timed from the trigger' },
    ),
  ),
  operators: Type.Optional(Type.Array(OperatorStats)),
});
export type Checkpoint = Static<typeof Checkpoint>;

/** A checkpoint as history holds it. Lists leave out `operators`. */
export const CheckpointRow = Type.Object({
  ...Checkpoint.properties,
  runId: Type.Integer(),
  slowest: Type.Optional(
    Type.Object(
      { operatorId: Type.String(), index: Type.Integer(), unaligned: flag('It was unaligned'), ...Phases.properties },
      { description: 'The subtask that acknowledged last' },
    ),
  ),
  outcomeUnknown: flag('It was in progress when last seen, and nothing more can be learnt from its source'),
});
export type CheckpointRow = Static<typeof CheckpointRow>;
