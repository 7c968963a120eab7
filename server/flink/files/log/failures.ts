import type { Failure } from '../../../model/checkpoint.js';
import { FAILURE_MESSAGES, type FailureReason, reasonOfMessage } from '../../../model/failure-reasons.js';
import { classOf, messageOf, type StackTrace } from './stack-trace.js';

const FAILING_TASK = / for operator (.{1,1000}? \(\d+\/\d+\))/;

export const failureFor = (reason: FailureReason, timestamp?: number): Failure => ({
  reason,
  timestamp,
  message: reason === 'UNKNOWN' ? undefined : FAILURE_MESSAGES[reason],
});

/** The reason is in the outermost message that Flink words itself; the cause is the innermost exception. */
export function failureIn(trace: StackTrace | undefined, otherwise: FailureReason, timestamp?: number): Failure {
  const failure = failureFor(otherwise, timestamp);
  if (!trace) return failure;
  const message = trace.throwables.map(messageOf).find((text) => reasonOfMessage(text) !== 'UNKNOWN');
  if (message) Object.assign(failure, { reason: reasonOfMessage(message), message });
  const root = trace.throwables.at(-1)!;
  if (!classOf(root).endsWith('.CheckpointException')) failure.cause = root;
  failure.task = FAILING_TASK.exec(trace.text)?.[1];
  return failure;
}
