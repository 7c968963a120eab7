import type { Span, Store } from '../store/store.js';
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

/** `head` is its largest value past the cursor. */
type Shelf = [head: number, latest: number, kind: number, shelf: number];

type Index = Ranking['by'] | 'kind';

const TOP: Place = [Number.MAX_VALUE, 0, 0];
const NO_FLOOR = -Number.MAX_VALUE;
/** Sorting up to this many rows beats picking them out of a shelf. */
const FEW_ROWS = 400;

const falling = (a: Place, b: Place): number => b[0] - a[0] || b[1] - a[1] || b[2] - a[2];

const rowsOfKind = (index: Index): string =>
  `FROM checkpoints AS c INDEXED BY checkpoints_by_${index} WHERE c.job = @job AND c.kind = @kind`;

/** Merges the sorted shelves, reading each only while it can still reach the page. Ties go to the newer row. */
export function largestFirst(store: Store, job: number, ranking: Ranking): Place[] {
  const sparse = kindsHeld(store, job, ranking.test).filter((kind) => hasFewRows(store, job, kind, ranking.span));
  let best: Place[] = [];
  for (const shelf of shelvesByHead(store, job, ranking)) {
    const [head, latest, kind] = shelf;
    const last = best[ranking.limit - 1];
    if (last && (head < last[0] || (head === last[0] && latest < last[1]))) break;
    const found = readShelf(
      store,
      job,
      ranking,
      shelf,
      sparse.includes(kind) ? 'kind' : ranking.by,
      last?.[0] ?? NO_FLOOR,
    );
    best = best.concat(found).sort(falling).slice(0, ranking.limit);
  }
  return best;
}

const hasFewRows = (store: Store, job: number, kind: number, span: Span): boolean =>
  !store.value(`SELECT 1 ${rowsOfKind('kind')} AND triggered_at BETWEEN @from AND @to LIMIT 1 OFFSET ${FEW_ROWS}`, {
    job,
    kind,
    ...span,
  });

function shelvesByHead(store: Store, job: number, { by, test, span, after = TOP }: Ranking): Shelf[] {
  const largest = (comparison: string): string =>
    `(SELECT max(sort_${by}) ${rowsOfKind(by)} AND c.shelf = s.shelf AND sort_${by} ${comparison} @ceiling)`;
  // A shelf that is newer than the cursor has already given its rows that tie with it.
  const sql = `SELECT iif(earliest > @time, ${largest('<')}, ${largest('<=')}), latest, kind, shelf
               FROM shelves AS s WHERE job = @job AND kind = @kind AND earliest <= @to AND latest >= @from`;
  const [ceiling, time] = after;
  return kindsHeld(store, job, test)
    .flatMap((kind) => store.tuples<Shelf>(sql, { job, kind, ceiling, time, ...span }))
    .filter(([head]) => head !== null)
    .sort((a, b) => b[0] - a[0] || b[1] - a[1]);
}

/** The rows that tie with the cursor are sought apart, since there may be thousands to pass over. */
function readShelf(store: Store, job: number, ranking: Ranking, source: Shelf, index: Index, floor: number): Place[] {
  const { by, span, after = TOP, limit } = ranking;
  const [head, , kind, shelf] = source;
  const [ceiling, time, id] = after;
  const read = (condition: string, to: number): Place[] =>
    store.tuples(
      `SELECT sort_${by}, triggered_at, id ${rowsOfKind(index)} AND shelf = @shelf AND triggered_at BETWEEN @from AND @to
       AND ${condition} ORDER BY sort_${by} DESC, triggered_at DESC, id DESC LIMIT +@limit`,
      { job, kind, shelf, from: span.from, to, ceiling, floor, time, id, limit },
    );
  const tied =
    head < ceiling ? [] : read(`sort_${by} = @ceiling AND (+triggered_at, id) < (@time, @id)`, Math.min(span.to, time));
  if (tied.length === limit || floor === ceiling) return tied;
  return tied.concat(read(`sort_${by} < @ceiling AND sort_${by} >= @floor`, span.to));
}
