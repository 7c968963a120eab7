import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { simulate } from '../../server/advisor/what-if/simulate.js';
import { DEFAULT_SETTINGS } from '../../server/model/setting-keys.js';
import { commitsOutput, effectiveIntervalMs, subsumes, TriggerPolicy } from '../../server/policy/trigger.js';

const settingsWith = (changes) => ({ ...DEFAULT_SETTINGS, enabled: true, intervalMs: 1000, ...changes });

const starts = (changes, durations) =>
  simulate({
    settings: settingsWith(changes),
    count: durations.length,
    attempt: (index) => ({ durationMs: durations[index] }),
  }).checkpoints.map(({ startMs }) => startMs);

/** A running policy whose first tick is at the minimum pause, and the load that it sees. */
function running(changes = {}) {
  const load = { pending: 0, triggering: false, awaitingDeletion: 0 };
  const policy = new TriggerPolicy(settingsWith(changes), () => load);
  policy.start(0, () => 0);
  return { policy, load };
}

const told = (decisions) => decisions.map((each) => `${each.reason ?? 'start'} ${each.request.kind}`);

describe('start times', () => {
  it('makes up missed ticks in a burst', () => {
    expect(starts({}, [2500, 100, 100, 100, 100])).toEqual([0, 2500, 2600, 3000, 4000]);
  });

  it('waits out the pause after each completion', () => {
    expect(starts({ minPauseMs: 500 }, [800, 800, 800])).toEqual([0, 1300, 2600]);
    expect(starts({ intervalMs: 300, minPauseMs: 100 }, [250, 250])).toEqual([0, 350]);
  });

  it('lets checkpoints overlap in spite of a pause', () => {
    expect(starts({ minPauseMs: 500, maxConcurrent: 2 }, [1800, 1800, 1800])).toEqual([0, 1000, 2300]);
  });

  it('goes on at a fixed rate from a tick that the pause moved', () => {
    expect(starts({ minPauseMs: 500 }, [800, 10, 10])).toEqual([0, 1300, 2300]);
  });

  it('starts no pause after a failure', () => {
    expect(starts({ minPauseMs: 500, timeoutMs: 900, tolerableFailures: 9 }, [5000, 5000])).toEqual([0, 1000]);
  });

  it('never passes the concurrency, nor starts within the pause', () => {
    const shape = fc.record({
      intervalMs: fc.integer({ min: 10, max: 2000 }),
      minPauseMs: fc.nat(2000),
      maxConcurrent: fc.integer({ min: 1, max: 4 }),
    });
    const durations = fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 2, maxLength: 30 });
    const property = fc.property(shape, durations, (changes, lengths) => {
      const attempt = (index) => ({ durationMs: lengths[index] });
      const { checkpoints } = simulate({ settings: settingsWith(changes), count: lengths.length, attempt });
      expect(checkpoints).toHaveLength(lengths.length);
      for (const { startMs } of checkpoints) {
        const open = checkpoints.filter((other) => other.startMs <= startMs && other.endMs > startMs);
        expect(open.length).toBeLessThanOrEqual(changes.maxConcurrent);
        const done = checkpoints.filter((other) => other.outcome === 'completed' && other.endMs < startMs);
        expect(done.filter(({ endMs }) => startMs - endMs < changes.minPauseMs)).toEqual([]);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the timer', () => {
  it('ticks at the longer of interval and pause, the pause capped at 365 days', () => {
    expect(effectiveIntervalMs({ intervalMs: 1000, minPauseMs: 400 })).toBe(1000);
    expect(effectiveIntervalMs({ intervalMs: 1000, minPauseMs: 4000 })).toBe(4000);
    expect(effectiveIntervalMs({ intervalMs: 1000, minPauseMs: 1e15 })).toBe(365 * 86_400_000);
  });

  it.each([
    [0, 5200],
    [0.5, 5600],
    [0.999999, 6000],
  ])('first ticks between the pause and the interval, ends included (random %d)', (random, at) => {
    const { policy } = running({ minPauseMs: 200 });
    policy.start(5000, () => random);
    expect(policy.nextTickAt).toBe(at);
  });

  it('does not run where checkpointing is off, though users may still ask', () => {
    const { policy } = running({ enabled: false });
    expect(policy.nextTickAt).toBeUndefined();
    expect(told(policy.request({ kind: 'savepoint' }, 0))).toEqual(['start savepoint']);
  });

  it('plans each tick from the one before, however late it fired, and fires none early', () => {
    const { policy } = running();
    expect(told(policy.tick(340))).toEqual(['start periodic']);
    expect(policy.tick(999)).toEqual([]);
    expect(policy.nextTickAt).toBe(1000);
  });

  it('stops, and gives up the queue, when the job leaves RUNNING', () => {
    const { policy, load } = running();
    load.pending = 1;
    policy.tick(0);
    policy.request({ kind: 'manual' }, 1);
    expect(told(policy.stop())).toEqual(['suspended manual', 'suspended periodic']);
    load.pending = 0;
    expect([policy.nextTickAt, policy.examine(2), policy.tick(5000)]).toEqual([undefined, [], []]);
  });
});

describe('the queue', () => {
  it('serves savepoints, then manual, then periodic requests, oldest first, one for each look', () => {
    const { policy, load } = running();
    load.triggering = true;
    policy.tick(0);
    const users = ['manual', 'savepoint', 'manual', 'savepoint'].map((kind, order) => ({ kind, order }));
    for (const request of users) expect(policy.request(request, 1)).toEqual([]);
    load.triggering = false;
    const served = [1, 2, 3, 4, 5].map(() => policy.examine(2).map(({ request }) => request.order ?? request.kind));
    expect(served).toEqual([[1], [3], [0], [2], ['periodic']]);
  });

  it('holds 1000, then drops the newest periodic request', () => {
    const { policy, load } = running();
    load.pending = 1;
    for (let tick = 0; tick < 1000; tick++) expect(policy.tick(tick * 1000)).toEqual([]);
    expect(policy.tick(1e6)).toMatchObject([{ reason: 'queue-full', request: { plannedAt: 1e6 } }]);
    expect(policy.request({ kind: 'manual' }, 1e6)).toMatchObject([{ request: { plannedAt: 999_000 } }]);
  });

  it('refuses the newcomer when all 1000 are from users', () => {
    const { policy, load } = running();
    load.triggering = true;
    for (let count = 0; count < 1000; count++) expect(policy.request({ kind: 'manual' }, 0)).toEqual([]);
    expect(told(policy.request({ kind: 'savepoint' }, 0))).toEqual(['queue-full savepoint']);
  });

  it('holds even a savepoint while deletions outnumber the concurrency', () => {
    const { policy, load } = running();
    load.awaitingDeletion = 2;
    expect(policy.request({ kind: 'savepoint' }, 0)).toEqual([]);
    load.awaitingDeletion = 1;
    expect(told(policy.examine(1))).toEqual(['start savepoint']);
  });

  it.each([
    ['savepoint', false, ['start savepoint']],
    ['savepoint', true, []],
    ['manual', false, []],
  ])('with no free slot, a %s (unaligned: %s) gives %j', (kind, unaligned, expected) => {
    const { policy, load } = running({ unaligned });
    load.pending = 1;
    expect(told(policy.request({ kind }, 0))).toEqual(expected);
  });

  it('drops a periodic request within the pause, and lets users through', () => {
    const { policy } = running({ minPauseMs: 500 });
    policy.completed(400);
    expect(told(policy.tick(500))).toEqual(['min-pause periodic']);
    expect(told(policy.request({ kind: 'manual' }, 501))).toEqual(['start manual']);
    expect(told(policy.request({ kind: 'savepoint' }, 502))).toEqual(['start savepoint']);
    expect(policy.nextTickAt).toBe(900);
    expect(told(policy.tick(900))).toEqual(['start periodic']);
  });
});

describe('completion', () => {
  it.each([
    ['CHECKPOINT', 'CHECKPOINT', 4, true],
    ['CHECKPOINT', 'CHECKPOINT', 6, false],
    ['CHECKPOINT', 'SAVEPOINT', 4, false],
    ['SAVEPOINT', 'CHECKPOINT', 4, false],
    ['SYNC_SAVEPOINT', 'CHECKPOINT', 4, true],
  ])('%s 5 subsumes %s %i: %s', (type, pendingType, id, expected) => {
    expect(subsumes({ id: 5, type }, { id, type: pendingType })).toBe(expected);
  });

  it('commits output, unless it is an ordinary savepoint', () => {
    expect(['CHECKPOINT', 'SAVEPOINT', 'SYNC_SAVEPOINT'].map(commitsOutput)).toEqual([true, false, true]);
  });
});
