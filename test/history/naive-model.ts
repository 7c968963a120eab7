import { expect } from 'vitest';
import type { Checkpoint } from '../../server/model/checkpoint.js';
import { checkpointKey } from '../../server/model/checkpoint-key.js';
import type { History } from '../../server/model/history.js';
import { mergeCheckpoint } from '../../server/model/merge.js';
import type { CheckpointQuery, TimeRange } from '../../server/model/queries.js';
import { PERCENTILES, statisticsOf } from '../../server/model/statistics.js';
import { allPages } from './support.js';

const MEASURES = ['endToEndDuration', 'checkpointedSize', 'stateSize', 'processedData', 'persistedData'] as const;
const byTime = (a: Checkpoint, b: Checkpoint) => a.triggerTimestamp - b.triggerTimestamp || a.id - b.id;
const withStatus = (rows: Checkpoint[], status: string) => rows.filter((row) => row.status === status);
const figures = (rows: Checkpoint[], measure: (typeof MEASURES)[number]) => rows.flatMap((row) => row[measure] ?? []);
const largest = (values: number[]) => statisticsOf(values).max ?? undefined;

/** One job's rows in a plain map, with every answer worked out the slow way and compared with history's. */
export class NaiveModel {
  readonly rows = new Map<string, Checkpoint>();

  constructor(
    readonly history: History,
    readonly jobId: string,
  ) {}

  learn(checkpoints: Checkpoint[]) {
    for (const learnt of checkpoints) {
      const held = this.rows.get(checkpointKey(learnt));
      this.rows.set(checkpointKey(learnt), held ? mergeCheckpoint(held, learnt) : learnt);
    }
  }

  deleteBefore(time: number) {
    for (const [key, row] of this.rows) if (row.triggerTimestamp < time) this.rows.delete(key);
  }

  within({ from = 0, to = Number.POSITIVE_INFINITY }: TimeRange) {
    return [...this.rows.values()]
      .filter((row) => row.triggerTimestamp >= from && row.triggerTimestamp <= to)
      .sort(byTime);
  }

  async checkPages(query: CheckpointQuery) {
    const { status, type, reason, sort } = query;
    const rows = this.within(query).filter(
      (row) =>
        (!status || row.status === status) &&
        (!type || row.type === type) &&
        (!reason || row.failure?.reason === reason),
    );
    const value = (row: Checkpoint) =>
      (sort === 'duration' ? row.endToEndDuration : (row.checkpointedSize ?? row.stateSize)) ?? -1;
    if (sort !== 'oldest') rows.reverse();
    if (sort === 'duration' || sort === 'size') rows.sort((a, b) => value(b) - value(a));
    const found = await allPages(this.history, this.jobId, query);
    expect(found.map(checkpointKey).join()).toBe(rows.map(checkpointKey).join());
  }

  async checkSummary(range: TimeRange) {
    const rows = this.within(range);
    const good = withStatus(rows, 'COMPLETED');
    const bad = withStatus(rows, 'FAILED');
    const summary = await this.history.summary(this.jobId, range);
    expect(summary.counts).toMatchObject({ total: rows.length, completed: good.length, failed: bad.length });
    expect(summary.exactPercentiles).toBe(good.length <= 10_000);
    for (const measure of MEASURES) {
      const expected = statisticsOf(figures(good, measure));
      if (summary.exactPercentiles || expected.count === 0) {
        expect(summary[measure]).toEqual(expected);
        continue;
      }
      const { count, min, avg, max } = expected;
      expect(summary[measure]).toMatchObject({ count, min, avg, max });
      for (const name of Object.keys(PERCENTILES) as (keyof typeof PERCENTILES)[]) {
        expect(Math.abs(summary[measure][name]! - expected[name]!)).toBeLessThanOrEqual(expected[name]! / 100);
      }
    }
    expect(summary.failures.reduce((sum, failure) => sum + failure.count, 0)).toBe(bad.length);
    for (const failure of summary.failures) {
      const alike = bad.filter((row) => row.failure?.reason === failure.reason);
      expect(failure).toMatchObject({ count: alike.length, maxDuration: largest(figures(alike, 'endToEndDuration')) });
    }
  }

  /** The buckets part the finished rows, each tells the truth of its own, and none spans a pause that would show. */
  async checkSeries(range: TimeRange, wanted: number) {
    const all = this.within(range);
    const rows = all.filter((row) => row.status !== 'IN_PROGRESS');
    const widthMs = all.length === 0 ? 0 : (all.at(-1)!.triggerTimestamp - all[0]!.triggerTimestamp) / wanted;
    const buckets = await this.history.series(this.jobId, range, wanted);
    if (all.length <= wanted) expect(buckets).toHaveLength(rows.length);
    expect(buckets.length).toBeLessThanOrEqual(2 * wanted + 1);
    let taken = 0;
    for (const bucket of buckets) {
      const own = rows.slice(taken, taken + bucket.completed + bucket.failed);
      taken += own.length;
      const good = withStatus(own, 'COMPLETED');
      const durations = statisticsOf(figures(good, 'endToEndDuration'));
      expect(bucket).toMatchObject({
        completed: good.length,
        minDuration: durations.min ?? undefined,
        avgDuration: durations.avg ?? undefined,
        maxDuration: durations.max ?? undefined,
        maxStateSize: largest(figures(good, 'stateSize')),
        maxCheckpointedSize: largest(figures(good, 'checkpointedSize')),
        maxFailedDuration: largest(figures(withStatus(own, 'FAILED'), 'endToEndDuration')),
      });
      expect(bucket.from <= own[0]!.triggerTimestamp && bucket.to >= own.at(-1)!.triggerTimestamp).toBe(true);
      expect(this.rows.get(bucket.key!)!.endToEndDuration).toBe(
        good.length ? bucket.maxDuration : bucket.maxFailedDuration,
      );
    }
    expect(taken).toBe(rows.length);
    const pauses = all.slice(1).map((row, at) => [all[at]!.triggerTimestamp, row.triggerTimestamp] as const);
    for (const [before, after] of pauses.filter(([before, after]) => after - before > widthMs)) {
      expect(buckets.filter((bucket) => bucket.from <= before && bucket.to >= after)).toEqual([]);
    }
  }

  async checkLookUp(id: number) {
    const newest = this.within({}).findLast((row) => row.id === id);
    const found = await this.history.checkpoint(this.jobId, String(id));
    expect(found?.checkpoint.triggerTimestamp).toBe(newest?.triggerTimestamp);
  }

  async checkCounts() {
    const rows = [...this.rows.values()];
    expect((await this.history.jobs())[0]!.recorded).toEqual({
      total: rows.length,
      completed: withStatus(rows, 'COMPLETED').length,
      failed: withStatus(rows, 'FAILED').length,
    });
  }
}
