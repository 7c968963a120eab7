import type { Span, Store } from '../store/store.js';
import { type KindTest, kindsHeld } from './kinds.js';

/** Where a row stands in a sorted list. Rows that lack the figure count as -1, and so come last. */
export type Place = [value: number, triggeredAt: number, id: number];

export interface Ranking {
  by: keyof typeof SORTS;
  test: KindTest;
  span: Span;
  after: Place | undefined;
  limit: number;
}

// The values must be spelt as in the indexes.
const SORTS = {
  duration: { index: 'checkpoints_by_duration', value: 'ifnull(duration, -1)' },
  size: { index: 'checkpoints_by_size', value: 'coalesce(checkpointed_size, state_size, -1)' },
};
const TOP: Place = [Number.MAX_VALUE, 0, 0];

const falling = (a: Place, b: Place): number => b[0] - a[0] || b[1] - a[1] || b[2] - a[2];

/**
 * Merges the sorted shelves. Each first gives only its largest value, so that a shelf is read only while it can still
 * reach the page. Ties go to the newer row.
 */
export function largestFirst(store: Store, job: number, { by, test, span, after = TOP, limit }: Ranking): Place[] {
  const { index, value } = SORTS[by];
  const rows = `FROM checkpoints AS c INDEXED BY ${index} WHERE c.job = @job AND c.kind = @kind`;
  const order = `ORDER BY ${value} DESC, triggered_at DESC, id DESC LIMIT +@limit`;
  const [ceiling, time, id] = after;
  const shared = { job, ...span, ceiling, time, id, limit };
  const heads = kindsHeld(store, job, test).flatMap((kind) =>
    store.tuples<[head: number | null, latest: number, kind: number, shelf: number]>(
      `SELECT (SELECT ${value} ${rows} AND c.shelf = s.shelf AND ${value} <= @ceiling ORDER BY ${value} DESC LIMIT 1),
         latest, kind, shelf
       FROM shelves AS s WHERE job = @job AND kind = @kind AND earliest <= @to AND latest >= @from`,
      { ...shared, kind },
    ),
  );
  let best: Place[] = [];
  for (const [head, latest, kind, shelf] of heads
    .filter(([head]) => head !== null)
    .sort((a, b) => b[0]! - a[0]! || b[1] - a[1])) {
    const last = best[limit - 1];
    if (last && (head! < last[0] || (head === last[0] && latest < last[1]))) break;
    const select = `SELECT ${value}, triggered_at, id ${rows} AND shelf = @shelf`;
    const parameters = {
      ...shared,
      kind,
      shelf,
      floor: last?.[0] ?? -Number.MAX_VALUE,
      tiedTo: Math.min(span.to, time),
    };
    const tied = store.tuples<Place>(
      `${select} AND ${value} = @ceiling AND triggered_at BETWEEN @from AND @tiedTo AND (+triggered_at, id) < (@time, @id)
       ORDER BY triggered_at DESC, id DESC LIMIT +@limit`,
      parameters,
    );
    const smaller =
      tied.length === limit
        ? []
        : store.tuples<Place>(
            `${select} AND ${value} < @ceiling AND ${value} >= @floor AND triggered_at BETWEEN @from AND @to ${order}`,
            parameters,
          );
    best = best.concat(tied, smaller).sort(falling).slice(0, limit);
  }
  return best;
}
