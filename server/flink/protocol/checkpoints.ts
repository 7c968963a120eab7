import type { Checkpoint, OperatorStats, SubtaskStats } from '../../model/checkpoint.js';
import { FAILURE_MESSAGES } from '../../model/failure-reasons.js';
import type { IncidentOf } from '../../model/incident.js';
import type { Counts } from '../../model/job.js';
import type { Statistics, Summary } from '../../model/queries.js';
import { PERCENTILES, statisticsOf } from '../../model/statistics.js';
import type { Totals } from '../../model/subtasks.js';
import { isSavepoint } from '../../model/vocabulary.js';
import { type FlinkJson, UNKNOWN } from './json.js';

export interface HeldCheckpoints {
  counts: Omit<Counts, 'total'>;
  summary: Summary;
  latest: { completed?: Checkpoint; savepoint?: Checkpoint; failed?: Checkpoint; restored?: IncidentOf<'restore'> };
  /** Newest first. */
  history: Checkpoint[];
}

/** `GET /jobs/:id/checkpoints` */
export function statisticsReply({ counts, summary, latest, history }: HeldCheckpoints): FlinkJson {
  const { restored, inProgress, completed, failed } = counts;
  const spread = (statistics: Statistics): FlinkJson => spreadOf(statistics, summary.counts.completed);
  return {
    counts: { restored, total: inProgress + completed + failed, in_progress: inProgress, completed, failed },
    summary: {
      checkpointed_size: spread(summary.checkpointedSize),
      state_size: spread(summary.stateSize),
      end_to_end_duration: spread(summary.endToEndDuration),
      alignment_buffered: ALWAYS_ZERO,
      processed_data: spread(summary.processedData),
      persisted_data: spread(summary.persistedData),
    },
    latest: {
      completed: latest.completed ? rowOf(latest.completed) : null,
      savepoint: latest.savepoint ? rowOf(latest.savepoint) : null,
      failed: latest.failed ? rowOf(latest.failed) : null,
      restored: latest.restored ? restoreOf(latest.restored) : null,
    },
    history: history.map(rowOf),
  };
}

/** `GET /jobs/:id/checkpoints/details/:checkpoint` */
export function detailsReply(checkpoint: Checkpoint): FlinkJson {
  const tasks = (checkpoint.operators ?? []).map((operator) => [operator.operatorId, totalsOf(checkpoint, operator)]);
  return { ...rowOf(checkpoint), tasks: Object.fromEntries(tasks) };
}

/** `GET /jobs/:id/checkpoints/details/:checkpoint/subtasks/:vertex` */
export function subtasksReply(checkpoint: Checkpoint, operator: OperatorStats): FlinkJson {
  const subtasks = operator.subtasks ?? [];
  // Where only some subtasks are held, a summary of them would pass for the whole operator's.
  const allHeld = operator.subtasks !== undefined && !operator.thinned;
  return {
    ...totalsOf(checkpoint, operator),
    summary: allHeld && subtasks.some(hasReported) ? subtaskSummary(subtasks.filter(hasReported)) : null,
    subtasks: subtasks.map((subtask) => subtaskOf(subtask, checkpoint.triggerTimestamp)),
  };
}

function rowOf(checkpoint: Checkpoint): FlinkJson {
  const { status, type = 'CHECKPOINT', failure } = checkpoint;
  return {
    className: status.toLowerCase(),
    ...totalsOf(checkpoint, checkpoint),
    is_savepoint: isSavepoint(type),
    savepointFormat: checkpoint.savepointFormat ?? null,
    trigger_timestamp: checkpoint.triggerTimestamp,
    checkpoint_type: type,
    tasks: {},
    ...(status === 'COMPLETED' && {
      external_path: checkpoint.externalPath ?? null,
      discarded: checkpoint.discarded ?? null,
    }),
    ...(status === 'FAILED' && {
      failure_timestamp: whole(failure?.timestamp),
      failure_message:
        failure?.message ?? (failure && failure.reason !== 'UNKNOWN' ? FAILURE_MESSAGES[failure.reason] : null),
    }),
  };
}

/** Flink's figures are whole numbers; the engine measures more finely. */
const whole = (figure: number | undefined): number => (figure === undefined ? UNKNOWN : Math.round(figure));

const totalsOf = ({ id, status }: Checkpoint, totals: Totals): FlinkJson => ({
  id,
  status,
  latest_ack_timestamp: whole(totals.latestAckTimestamp),
  checkpointed_size: whole(totals.checkpointedSize),
  state_size: whole(totals.stateSize),
  end_to_end_duration: whole(totals.endToEndDuration),
  alignment_buffered: 0,
  processed_data: whole(totals.processedData),
  persisted_data: whole(totals.persistedData),
  num_subtasks: whole(totals.subtaskCount),
  num_acknowledged_subtasks: whole(totals.acknowledgedCount),
});

const restoreOf = (restore: IncidentOf<'restore'>): FlinkJson => ({
  id: restore.checkpointId,
  restore_timestamp: restore.timestamp,
  is_savepoint: restore.isSavepoint ?? false,
  external_path: restore.path ?? null,
});

const hasReported = (subtask: SubtaskStats): boolean => subtask.acknowledged || subtask.aborted === true;

function subtaskOf(subtask: SubtaskStats, triggerTimestamp: number): FlinkJson {
  const { index, endToEndDuration } = subtask;
  if (!hasReported(subtask)) return { className: 'pending', index, status: 'pending_or_failed' };
  return {
    className: 'completed',
    index,
    status: 'completed',
    ack_timestamp: endToEndDuration === undefined ? UNKNOWN : whole(triggerTimestamp + endToEndDuration),
    end_to_end_duration: whole(endToEndDuration),
    checkpointed_size: whole(subtask.checkpointedSize),
    state_size: whole(subtask.stateSize),
    checkpoint: { sync: whole(subtask.sync), async: whole(subtask.async) },
    alignment: {
      buffered: 0,
      processed: whole(subtask.processedData),
      persisted: whole(subtask.persistedData),
      duration: whole(subtask.alignment),
    },
    start_delay: whole(subtask.startDelay),
    unaligned_checkpoint: subtask.unaligned ?? false,
    aborted: subtask.aborted ?? false,
  };
}

function subtaskSummary(subtasks: SubtaskStats[]): FlinkJson {
  const of = (figure: Exclude<keyof SubtaskStats, 'acknowledged' | 'aborted' | 'unaligned'>): FlinkJson =>
    spreadOf(statisticsOf(subtasks.flatMap((subtask) => subtask[figure] ?? [])), subtasks.length);
  return {
    checkpointed_size: of('checkpointedSize'),
    state_size: of('stateSize'),
    end_to_end_duration: of('endToEndDuration'),
    checkpoint_duration: { sync: of('sync'), async: of('async') },
    alignment: {
      buffered: ALWAYS_ZERO,
      processed: of('processedData'),
      persisted: of('persistedData'),
      duration: of('alignment'),
    },
    start_delay: of('startDelay'),
  };
}

const percentiles = (valueOfRank: (name: keyof typeof PERCENTILES) => unknown): FlinkJson =>
  Object.fromEntries(Object.keys(PERCENTILES).map((name) => [name, valueOfRank(name as keyof typeof PERCENTILES)]));

const ALWAYS_ZERO: FlinkJson = { min: 0, max: 0, avg: 0, ...percentiles(() => 0) };

/** With no rows Flink gives zeros. Rows that all lack the figure are another matter. */
function spreadOf(statistics: Statistics, rows: number): FlinkJson {
  const figure = (value: number | null): number => Math.floor(value ?? (rows === 0 ? 0 : UNKNOWN));
  const { min, max, avg } = statistics;
  return { min: figure(min), max: figure(max), avg: figure(avg), ...percentiles((name) => statistics[name] ?? 'NaN') };
}
