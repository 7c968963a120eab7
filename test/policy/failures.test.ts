import { expect, it } from 'vitest';
import { FAILURE_REASONS } from '../../server/model/failure-reasons.js';
import { FailurePolicy, UNLIMITED_FAILURES } from '../../server/policy/failures.js';

const expired = (id) => ({ id, reason: 'CHECKPOINT_EXPIRED' });

it('fails the job at the first counted failure when none is tolerated', () => {
  expect(new FailurePolicy(0).failed(expired(1))).toBe('fail-job');
});

it('with 2 tolerated, fails the job at the third in a row and counts again from 0', () => {
  const policy = new FailurePolicy(2);
  expect([1, 2, 3, 4].map((id) => policy.failed(expired(id)))).toEqual([
    'tolerated',
    'tolerated',
    'fail-job',
    'tolerated',
  ]);
});

it('counts five reasons', () => {
  expect(FAILURE_REASONS.filter((reason) => new FailurePolicy(0).failed({ id: 1, reason }) === 'fail-job')).toEqual([
    'CHECKPOINT_EXPIRED',
    'CHECKPOINT_DECLINED',
    'CHECKPOINT_ASYNC_EXCEPTION',
    'IO_EXCEPTION',
    'FINALIZE_CHECKPOINT_FAILURE',
  ]);
});

it('counts an id once, and a failure with no id each time', () => {
  const policy = new FailurePolicy(9);
  for (const failure of [expired(1), expired(1), { reason: 'IO_EXCEPTION' }, { reason: 'IO_EXCEPTION' }]) {
    policy.failed(failure);
  }
  expect(policy.count).toBe(3);
});

it('ignores failures that are not newer than the last success', () => {
  const policy = new FailurePolicy(0);
  policy.succeeded(5);
  expect([4, 5, 6].map((id) => policy.failed(expired(id)))).toEqual(['ignored', 'ignored', 'fail-job']);
});

it('returns to 0 only on a success newer than any before', () => {
  const policy = new FailurePolicy(9);
  policy.succeeded(5);
  policy.failed(expired(6));
  policy.succeeded(4);
  policy.failed({ id: 7, reason: 'CHECKPOINT_COORDINATOR_SUSPEND' });
  expect(policy.count).toBe(1);
  policy.succeeded(8);
  expect(policy.count).toBe(0);
});

it("counts a savepoint's failure only where a task declined it", () => {
  const policy = new FailurePolicy(9);
  expect(policy.failed({ ...expired(1), type: 'SAVEPOINT' })).toBe('ignored');
  expect(policy.failed({ ...expired(2), type: 'SYNC_SAVEPOINT' })).toBe('ignored');
  expect(policy.failed({ id: 3, reason: 'CHECKPOINT_DECLINED', type: 'SAVEPOINT', declinedByTask: true })).toBe(
    'tolerated',
  );
});

it('always fails the job when a task declines stop-with-savepoint', () => {
  const failure = { id: 1, reason: 'CHECKPOINT_DECLINED_TASK_CLOSING', type: 'SYNC_SAVEPOINT', declinedByTask: true };
  expect(new FailurePolicy(UNLIMITED_FAILURES).failed(failure)).toBe('fail-job');
});

it('does not count at the largest tolerance', () => {
  expect(new FailurePolicy(UNLIMITED_FAILURES).failed(expired(1))).toBe('ignored');
});
