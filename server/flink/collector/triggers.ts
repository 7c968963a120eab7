import { setTimeout as sleep } from 'node:timers/promises';
import type { CommandResult } from '../../model/controls.js';
import { flinkText } from '../../text/flink.js';
import { refusal } from '../../text/refusal.js';
import type { FlinkClient } from '../client/client.js';
import { rootCauseOf } from '../client/faults.js';
import { fieldsOf, idOf, known, textOf, wholeOf } from '../replies/json.js';

const ASK_AGAIN_MS = { first: 100, longest: 2000 };
/** A longer snapshot goes on without the caller, whose own connection would not last. */
const LONGEST_WAIT_MS = 2 * 60_000;

type Outcome = 'pending' | { failure: string } | CommandResult;

/** Takes a checkpoint, or a savepoint in the cluster's default directory, and waits for Flink's verdict. */
export async function trigger(
  client: FlinkClient,
  flinkJobId: string,
  kind: 'checkpoint' | 'savepoint',
): Promise<CommandResult> {
  const path = `/jobs/${flinkJobId}/${kind}s`;
  const body = kind === 'savepoint' ? { 'cancel-job': false } : {};
  const requestId = await client.request({
    path,
    lane: 'control',
    body,
    read: (json) => idOf(fieldsOf(json)['request-id']),
  });
  const deadline = performance.now() + LONGEST_WAIT_MS;
  for (
    let pauseMs = ASK_AGAIN_MS.first;
    performance.now() < deadline;
    pauseMs = Math.min(pauseMs * 2, ASK_AGAIN_MS.longest)
  ) {
    await sleep(pauseMs);
    const outcome = await client.request({ path: `${path}/${requestId}`, lane: 'control', read: readOutcome });
    if (outcome === 'pending') continue;
    if ('failure' in outcome) throw refusal('conflict', flinkText, (t) => t.triggerFailed(outcome.failure));
    return outcome;
  }
  throw refusal('unavailable', flinkText, (t) => t.triggerPending);
}

/** Flink says COMPLETED for a failure too: only the operation tells them apart. */
function readOutcome(json: unknown): Outcome | undefined {
  const { id: status } = fieldsOf(fieldsOf(json).status);
  if (status !== 'COMPLETED') return status === 'IN_PROGRESS' ? 'pending' : undefined;
  const operation = fieldsOf(fieldsOf(json).operation);
  const cause = operation['failure-cause'] ?? operation.failureCause;
  if (cause) return { failure: rootCauseOf(textOf(fieldsOf(cause)['stack-trace']) ?? '') };
  return known({ checkpointId: wholeOf(operation.checkpointId), path: textOf(operation.location) });
}
