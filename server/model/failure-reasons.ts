/** Flink's reasons for a failed checkpoint, each with the message that Flink gives for it. */
export const FAILURE_MESSAGES = {
  CHECKPOINT_EXPIRED: 'Checkpoint expired before completing.',
  CHECKPOINT_DECLINED: 'Checkpoint was declined.',
  CHECKPOINT_ASYNC_EXCEPTION: 'Asynchronous task checkpoint failed.',
  IO_EXCEPTION: 'An Exception occurred while triggering the checkpoint. IO-problem detected.',
  FINALIZE_CHECKPOINT_FAILURE: 'Failure to finalize checkpoint.',
  TRIGGER_CHECKPOINT_FAILURE: 'Trigger checkpoint failure.',
  CHECKPOINT_SUBSUMED: 'Checkpoint has been subsumed.',
  CHECKPOINT_COORDINATOR_SUSPEND: 'Checkpoint Coordinator is suspending.',
  CHECKPOINT_COORDINATOR_SHUTDOWN: 'CheckpointCoordinator shutdown.',
  JOB_FAILURE: 'The job has failed.',
  JOB_FAILOVER_REGION: 'FailoverRegion is restarting.',
  TASK_FAILURE: 'Task has failed.',
  TASK_CHECKPOINT_FAILURE: 'Task local checkpoint failure.',
  CHECKPOINT_DECLINED_TASK_NOT_READY: 'Checkpoint was declined (tasks not ready)',
  CHECKPOINT_DECLINED_TASK_CLOSING: 'Checkpoint was declined (task is closing)',
  CHECKPOINT_DECLINED_SUBSUMED: 'Checkpoint was canceled because a barrier from newer checkpoint was received.',
  CHECKPOINT_DECLINED_ON_CANCELLATION_BARRIER: 'Task received cancellation from one of its inputs',
  CHECKPOINT_DECLINED_INPUT_END_OF_STREAM: 'Checkpoint was declined because one input stream is finished',
  CHANNEL_STATE_SHARED_STREAM_EXCEPTION:
    'The checkpoint was aborted due to exception of other subtasks sharing the ChannelState file.',
  UNKNOWN_TASK_CHECKPOINT_NOTIFICATION_FAILURE: 'Unknown task for the checkpoint to notify.',
  NOT_ALL_REQUIRED_TASKS_RUNNING: 'Not all required tasks are currently running.',
  BLOCKING_OUTPUT_EXIST: 'Blocking output edge exists in running tasks.',
  PERIODIC_SCHEDULER_SHUTDOWN: 'Periodic checkpoint scheduler is shut down.',
} as const;

export type FailureReason = keyof typeof FAILURE_MESSAGES | 'UNKNOWN';

export const FAILURE_REASONS = [...Object.keys(FAILURE_MESSAGES), 'UNKNOWN'] as FailureReason[];

const COUNTED: ReadonlySet<FailureReason> = new Set([
  'CHECKPOINT_EXPIRED',
  'CHECKPOINT_DECLINED',
  'CHECKPOINT_ASYNC_EXCEPTION',
  'IO_EXCEPTION',
  'FINALIZE_CHECKPOINT_FAILURE',
]);

/** Whether a failure for this reason counts toward the tolerated failures. */
export const isCountedReason = (reason: FailureReason): boolean => COUNTED.has(reason);

/** Flink reports no reason code, and may put detail before its message, so the reason is told by the ending. */
export function reasonOfMessage(message: string): FailureReason {
  const text = message.trimEnd();
  return FAILURE_REASONS.find((reason) => reason !== 'UNKNOWN' && text.endsWith(FAILURE_MESSAGES[reason])) ?? 'UNKNOWN';
}
