import { describe, expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../../server/model/setting-keys.js';
import { restartPolicy } from '../../server/policy/restart.js';

const HOUR = 3_600_000;
const settingsWith = (changes) => ({ ...DEFAULT_SETTINGS, enabled: true, ...changes });
const every = (stepMs, count) => Array.from({ length: count }, (_, index) => index * stepMs);

/** A random number of 0.5 gives no jitter. */
function delays(changes, failuresAt, { random = 0.5, server = undefined } = {}) {
  const onFailure = restartPolicy(settingsWith(changes), () => random, server && settingsWith(server));
  return failuresAt.map(onFailure).map((decision) => (decision.restart ? decision.delayMs : 'final'));
}

it('with none, the first failure is final', () => {
  expect(delays({ restartStrategy: 'none' }, [0])).toEqual(['final']);
});

describe('fixed delay', () => {
  const fixed = { restartStrategy: 'fixed-delay' };

  it('restarts once after a second by default, and never with 0 attempts', () => {
    expect(delays(fixed, [0, 5000])).toEqual([1000, 'final']);
    expect(delays({ ...fixed, fixedDelayAttempts: 0 }, [0])).toEqual(['final']);
  });

  it('does not forget failures, however long the job ran well', () => {
    const settings = { ...fixed, fixedDelayAttempts: 3, fixedDelayMs: 10_000 };
    expect(delays(settings, every(1000 * HOUR, 4))).toEqual([10_000, 10_000, 10_000, 'final']);
  });
});

describe('failure rate', () => {
  const rate = { restartStrategy: 'failure-rate', failureRateMaxFailures: 2, failureRateIntervalMs: 60_000 };

  it('gives up when one too many falls within the interval, its end included', () => {
    expect(delays(rate, [0, 30_000, 60_000])).toEqual([1000, 1000, 'final']);
    expect(delays(rate, [0, 30_000, 60_001, 90_000])).toEqual([1000, 1000, 1000, 'final']);
  });

  it('allows 3 in 10 minutes, a minute apart', () => {
    const settings = { ...rate, failureRateMaxFailures: 3, failureRateIntervalMs: 600_000, failureRateDelayMs: 60_000 };
    expect(delays(settings, every(120_000, 4))).toEqual([60_000, 60_000, 60_000, 'final']);
  });
});

describe('exponential delay', () => {
  const backoff = { restartStrategy: 'exponential-delay' };

  it('grows by half each time, up to a minute, and stays there', () => {
    const all = delays(backoff, every(100_000, 3000));
    expect(all.slice(0, 5)).toEqual([1000, 1500, 2250, 3375, 5062]);
    expect(new Set(all.slice(11))).toEqual(new Set([60_000]));
  });

  it('adds jitter of up to a tenth, and never goes below the first delay', () => {
    expect(delays(backoff, every(100_000, 2), { random: 0 })).toEqual([1000, 1350]);
    expect(delays(backoff, every(100_000, 2), { random: 0.999999 })).toEqual([1100, 1650]);
  });

  it('joins a failure to the restart that is already planned', () => {
    expect(delays({ ...backoff, backoffAttempts: 2 }, [0, 400, 1000, 1001])).toEqual([1000, 600, 0, 1500]);
  });

  it('starts again after an hour since the last restart', () => {
    expect(delays(backoff, [0, 999 + HOUR])).toEqual([1000, 1500]);
    expect(delays(backoff, [0, 1000 + HOUR])).toEqual([1000, 1000]);
  });

  it('gives up past the attempt limit', () => {
    expect(delays({ ...backoff, backoffAttempts: 2 }, every(100_000, 3))).toEqual([1000, 1500, 'final']);
  });
});

describe('fallback', () => {
  const fallback = { restartStrategy: 'fallback', backoffInitialMs: 7 };

  it("takes the server's strategy, unless the job has its own", () => {
    const server = { restartStrategy: 'fixed-delay', fixedDelayMs: 42 };
    expect(delays(fallback, [0], { server })).toEqual([42]);
    expect(delays({ restartStrategy: 'none' }, [0], { server })).toEqual(['final']);
  });

  it('otherwise backs off with the built-in values, ignoring configured ones', () => {
    expect(delays(fallback, [0, 5000], { server: fallback })).toEqual([1000, 1500]);
  });

  it('does not restart a job that takes no checkpoints', () => {
    expect(delays({ ...fallback, enabled: false }, [0])).toEqual(['final']);
  });
});
