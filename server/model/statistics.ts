import type { Statistics } from './queries.js';

export const PERCENTILES = { p50: 0.5, p90: 0.9, p95: 0.95, p99: 0.99, p999: 0.999 } as const;

/** Flink's method, on at least one value in rising order: position `share * (n + 1)` from 1, interpolated. */
export function percentile(sorted: ArrayLike<number>, share: number): number {
  return percentileOfRanks(sorted.length, (rank) => sorted[rank]!, share);
}

/** The same, for values that are known by their rank from 0 and not held in a list. */
export function percentileOfRanks(count: number, valueAt: (rank: number) => number, share: number): number {
  const position = share * (count + 1);
  if (position < 1) return valueAt(0);
  if (position >= count) return valueAt(count - 1);
  const below = Math.floor(position);
  return valueAt(below - 1) + (position - below) * (valueAt(below) - valueAt(below - 1));
}

export const sorted = (values: ArrayLike<number>): Float64Array => Float64Array.from(values).sort();

export const median = (values: ArrayLike<number>): number | undefined =>
  values.length === 0 ? undefined : percentile(sorted(values), 0.5);

export function statisticsOf(values: ArrayLike<number>): Statistics {
  const rising = sorted(values);
  const count = rising.length;
  const at = (share: number): number | null => (count === 0 ? null : percentile(rising, share));
  return {
    count,
    min: at(0),
    avg: count === 0 ? null : rising.reduce((sum, value) => sum + value, 0) / count,
    max: at(1),
    p50: at(PERCENTILES.p50),
    p90: at(PERCENTILES.p90),
    p95: at(PERCENTILES.p95),
    p99: at(PERCENTILES.p99),
    p999: at(PERCENTILES.p999),
  };
}
