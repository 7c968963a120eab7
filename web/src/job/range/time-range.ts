import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../../server/model/duration.js';
import type { TimeRange } from '../../../../server/model/queries.js';

/** Ranges that end now and move with it, by their names in the URL. */
export const ROLLING_SPANS_MS = new Map([
  ['15m', 15 * MINUTE_MS],
  ['1h', HOUR_MS],
  ['6h', 6 * HOUR_MS],
  ['24h', DAY_MS],
  ['7d', 7 * DAY_MS],
  ['30d', 30 * DAY_MS],
]);

export interface RangeChoice {
  /** A rolling span's name, `all`, `custom`, or `default` where the URL holds no range. */
  name: string;
  range: TimeRange;
}

const LAST_TIMESTAMP = 8.64e15;

const timestampOf = (text = ''): number | undefined =>
  /^\d{1,16}$/.test(text) && Number(text) <= LAST_TIMESTAMP ? Number(text) : undefined;

/** The range in a URL: `last=1h`, `last=all`, or `from` and `to` in ms. What makes no sense is passed over. */
export function readRange(url: Record<string, string | undefined>, now: () => number): RangeChoice {
  const [from, to] = [timestampOf(url.from), timestampOf(url.to)];
  if (from !== undefined && to !== undefined && from > to) return { name: 'custom', range: { from: to, to: from } };
  if (from !== undefined || to !== undefined) return { name: 'custom', range: { from, to } };
  const spanMs = ROLLING_SPANS_MS.get(url.last ?? '');
  if (spanMs !== undefined) return { name: url.last!, range: { from: now() - spanMs } };
  return { name: url.last === 'all' ? 'all' : 'default', range: {} };
}
