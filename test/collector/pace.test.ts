import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { MAX_IN_FLIGHT, RequestBudget, Withdrawn } from '../../server/flink/client/budget.js';
import { DEFAULT_REQUEST_BUDGET } from '../../server/flink/client/client.js';
import { gapBefore } from '../../server/flink/collector/gaps.js';
import { Outbox } from '../../server/flink/collector/outbox.js';
import { pollPauseMs } from '../../server/flink/collector/pace.js';
import { range } from './watching.js';

const SMALL_CLUSTER = { cacheMs: 3000, liveJobs: 50, requestBudget: DEFAULT_REQUEST_BUDGET };

describe('the pace of polls', () => {
  /** The ids that polling sees of Flink's last ten, through a cache that other clients also fill. */
  function idsSeen(cluster, intervalMs, triggers, otherRequests) {
    const rows = triggers.map((triggerTimestamp, place) => ({ id: place + 1, triggerTimestamp }));
    const seen = new Set();
    let cachedAt = Number.NEGATIVE_INFINITY;
    for (let now = 0, before = -1; cachedAt < triggers.at(-1); ) {
      for (const at of [...otherRequests.filter((other) => other > before && other <= now), now]) {
        if (at >= cachedAt + cluster.cacheMs) cachedAt = at;
      }
      const history = rows.filter(({ triggerTimestamp }) => triggerTimestamp <= cachedAt).slice(-10);
      for (const { id } of history) seen.add(id);
      before = now;
      now += pollPauseMs(cluster, { enabled: true, intervalMs }, history) + 50;
    }
    return [...seen];
  }

  const triggersApart = fc
    .array(fc.oneof({ arbitrary: fc.constant(500), weight: 12 }, fc.integer({ min: 500, max: 20_000 })), {
      minLength: 40,
      maxLength: 80,
    })
    .map((spacings) => spacings.map((_, place) => spacings.slice(0, place + 1).reduce((sum, one) => sum + one)));
  const otherRequests = fc
    .array(fc.nat(100_000), { maxLength: 60, size: 'max' })
    .map((times) => times.sort((a, b) => a - b));
  const interval = fc.constantFrom(500, 3000, 600_000);

  test('misses nothing that is 500 ms apart, whatever the interval and whoever shares the cache', () => {
    const missesNothing = (intervalMs, triggers, others) =>
      idsSeen(SMALL_CLUSTER, intervalMs, triggers, others).length === triggers.length;
    fc.assert(fc.property(interval, triggersApart, otherRequests, missesNothing), { seed: 4, numRuns: 300 });
  });

  test('among up to 500 jobs that still holds for periodic checkpoints, and for manual ones where the cache is not shared', () => {
    const clusters = fc.constantFrom(300, 500).map((liveJobs) => ({ ...SMALL_CLUSTER, liveJobs }));
    const missesNothing = (cluster, triggers, others) =>
      idsSeen(cluster, 500, triggers, others).length === triggers.length &&
      idsSeen(cluster, 30_000, triggers, []).length === triggers.length;
    fc.assert(fc.property(clusters, triggersApart, otherRequests, missesNothing), { seed: 4, numRuns: 1000 });
  });

  test('no pace keeps up with 250 ms', () => {
    const triggers = range(1, 100).map((id) => id * 250);
    expect(idsSeen(SMALL_CLUSTER, 250, triggers, []).length).toBeLessThan(100);
  });

  test('follows the job', () => {
    const pauses = [100, 500, 60_000].map((intervalMs) => pollPauseMs(SMALL_CLUSTER, { intervalMs }, []));
    expect(pauses).toEqual([500, 1000, 1900]);
  });
});

describe('the gap before a reply', () => {
  const replyOf = (ids, counts, restore?) => ({
    history: ids.map((id) => ({ id, triggerTimestamp: 10_000 + id, status: 'COMPLETED' })),
    outlived: [],
    counts: { restored: restore ? 1 : 0, ...counts },
    restore,
  });
  const idsOf = (reply, last?) => {
    const gap = gapBefore(reply, { last, historySize: 10 }, 'too-fast');
    return gap && [gap.firstId, gap.lastId];
  };

  test('triggers that failed without an id are not a gap', () => {
    expect(idsOf(replyOf([31, 32], { total: 6, completed: 2 }, { checkpointId: 30 }))).toBeUndefined();
    expect(idsOf(replyOf(range(34, 43), { total: 17, completed: 13 }, { checkpointId: 30 }))).toEqual([31, 33]);
  });

  test("a restore from the run's own checkpoint does not hide the ones before it", () => {
    expect(idsOf(replyOf(range(34, 43), { total: 43, completed: 43 }, { checkpointId: 30 }))).toEqual([1, 33]);
  });

  test('ids that start again leave the end of the earlier ones open', () => {
    expect(idsOf(replyOf([1, 2], { total: 2, completed: 2 }), { id: 9, triggerTimestamp: 50 })).toEqual([
      10,
      undefined,
    ]);
  });
});

describe('on a fake clock', () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  test.for([1, 7, 250])('a budget of %d is never exceeded in any second, and is nearly used up', async (perSecond) => {
    const budget = new RequestBudget(perSecond);
    const starts = [];
    for (let count = 0; count < 10 * perSecond; count++)
      void budget.spend('poll', async () => starts.push(performance.now()));
    await vi.advanceTimersByTimeAsync(11_000);
    expect(starts).toHaveLength(10 * perSecond);
    expect(starts.filter((at, place) => starts[place + perSecond] - at < 999)).toEqual([]);
  });

  test('rows go before detail, but cannot starve the detail of failures', async () => {
    const budget = new RequestBudget(1);
    const order = [];
    const lanes = ['control', 'backlog', 'load', 'detail', 'notable', 'poll', 'poll', 'poll', 'poll'] as const;
    for (const lane of lanes) void budget.spend(lane, async () => order.push(lane));
    await vi.runAllTimersAsync();
    expect(order).toEqual(['control', 'poll', 'poll', 'notable', 'poll', 'poll', 'detail', 'load', 'backlog']);
  });

  test('requests that hang take no more than their share of connections, and waiting ones can be withdrawn', async () => {
    const budget = new RequestBudget(250);
    const hang = vi.fn(() => new Promise(() => {}));
    for (let count = 0; count < 2 * MAX_IN_FLIGHT; count++) void budget.spend('load', hang);
    await vi.advanceTimersByTimeAsync(5000);
    expect(await budget.spend('poll', async () => 'rows')).toBe('rows');
    for (let count = 0; count < MAX_IN_FLIGHT; count++) void budget.spend('poll', hang);
    const withdrawal = new AbortController();
    const waiting = budget.spend('detail', hang, withdrawal.signal);
    await vi.advanceTimersByTimeAsync(5000);
    expect(hang).toHaveBeenCalledTimes(MAX_IN_FLIGHT);
    withdrawal.abort();
    await expect(waiting).rejects.toThrow(Withdrawn);
  });

  test('the outbox fills at 100,000 rows while nothing can be stored, and then empties in order', async () => {
    const stored = [];
    const emit = vi.fn().mockRejectedValue(new Error('disk full'));
    const outbox = new Outbox({ emit, log: console });
    const put = (id) => outbox.put([{ kind: 'checkpoint', checkpoint: { id } }]);
    range(1, 99_999).forEach(put);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(outbox.isFull).toBe(false);
    put(100_000);
    expect(outbox.isFull).toBe(true);
    emit.mockImplementation(async (events) => stored.push(...events));
    await vi.runAllTimersAsync();
    expect(stored.filter(({ checkpoint }, place) => checkpoint.id === place + 1)).toHaveLength(100_000);
    expect(outbox.isFull).toBe(false);
  });
});
