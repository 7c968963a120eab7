import { ALL_TIME, type Span, type Store } from '../store/store.js';
import { type KindTest, kindsHeld } from './kinds.js';

/** Where a row stands in a sorted list. Rows that lack the figure count as -1, and so come last. */
export type Place = [value: number, triggeredAt: number, id: number];

export interface Ranking {
  by: 'duration' | 'size';
  test: KindTest;
  span: Span;
  after: Place | undefined;
  limit: number;
}

/** No row of the shelf that lies past the cursor stands before `value` at `time`. */
type Shelf = [value: number, time: number, kind: number, shelf: number];

const TOP: Place = [Number.MAX_VALUE, 0, 0];
const NO_FLOOR = -Number.MAX_VALUE;
/** Sorting up to this many rows beats picking them out of a shelf. */
const FEW_ROWS = 400;

const falling = (a: Place | Shelf, b: Place | Shelf): number => b[0] - a[0] || b[1] - a[1] || b[2] - a[2];

/** Merges the sorted shelves, reading each only while it can still reach the page. Ties go to the newer row. */
export function largestFirst(store: Store, job: number, ranking: Ranking): Place[] {
  const kinds = kindsHeld(store, job, ranking.test);
  const sparse = kinds.filter((kind) => hasFewRows(store, job, kind, ranking.span));
  let best: Place[] = [];
  for (const shelf of shelvesInReach(store, job, ranking)
    .filter(([, , kind]) => kinds.includes(kind))
    .sort(falling)) {
    const [value, time, kind] = shelf;
    const last = best[ranking.limit - 1];
    if (last && (value < last[0] || (value === last[0] && time < last[1]))) break;
    const index = sparse.includes(kind) ? 'kind' : ranking.by;
    const found = readShelf(store, { job, index, shelf, floor: last?.[0] ?? NO_FLOOR }, ranking);
    if (found.length > 0) best = best.concat(found).sort(falling).slice(0, ranking.limit);
  }
  return best;
}

const hasFewRows = (store: Store, job: number, kind: number, { from, to }: Span): boolean =>
  !store.value(
    `SELECT 1 FROM checkpoints INDEXED BY checkpoints_by_kind
     WHERE job = ? AND kind = ? AND triggered_at BETWEEN ? AND ? LIMIT 1 OFFSET ${FEW_ROWS}`,
    [job, kind, from, to],
  );

/** A shelf that is newer than the cursor has already given its rows that tie with it, so it goes behind the others. */
function shelvesInReach(store: Store, job: number, { by, span, after = TOP }: Ranking): Shelf[] {
  const [ceiling, time] = after;
  return store.tuples(
    `SELECT min(max_${by}, @ceiling), iif(max_${by} >= @ceiling AND earliest > @time, @never, latest), kind, shelf
     FROM shelves WHERE job = @job AND earliest <= @to AND latest >= @from AND min_${by} <= @ceiling`,
    { job, ceiling, time, never: ALL_TIME.from, ...span },
  );
}

interface ShelfRead {
  job: number;
  index: Ranking['by'] | 'kind';
  shelf: Shelf;
  /** Smaller values cannot reach the page. */
  floor: number;
}

/** The rows that tie with the cursor are sought apart, since there may be thousands to pass over. */
function readShelf(
  store: Store,
  { job, index, shelf, floor }: ShelfRead,
  { by, span, after = TOP, limit }: Ranking,
): Place[] {
  const [value, shelfTime, kind, shelfNumber] = shelf;
  const [ceiling, time, id] = after;
  const read = (to: number, condition: string, bounds: number[]): Place[] =>
    store.tuples(
      `SELECT sort_${by}, triggered_at, id FROM checkpoints INDEXED BY checkpoints_by_${index}
       WHERE job = ? AND kind = ? AND shelf = ? AND triggered_at BETWEEN ? AND ? AND ${condition}
       ORDER BY sort_${by} DESC, triggered_at DESC, id DESC LIMIT +?`,
      [job, kind, shelfNumber, span.from, to, ...bounds, limit],
    );
  const mayTie = value === ceiling && shelfTime !== ALL_TIME.from;
  const tied = mayTie
    ? read(Math.min(span.to, time), `sort_${by} = ? AND (+triggered_at, id) < (?, ?)`, [ceiling, time, id])
    : [];
  if (tied.length === limit || floor === ceiling) return tied;
  return tied.concat(read(span.to, `sort_${by} >= ? AND sort_${by} < ?`, [floor, ceiling]));
}
