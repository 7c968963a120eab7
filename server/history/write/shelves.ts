import { KIND, SHELF, SORT_DURATION, SORT_SIZE, type StoredRow, TRIGGERED_AT } from '../store/rows.js';
import type { Store } from '../store/store.js';

const ROWS_PER_SHELF = 8192;
const NONE = Number.POSITIVE_INFINITY;

interface Shelf {
  job: number;
  kind: number;
  shelf: number;
  rowCount: number;
  earliest: number;
  latest: number;
  minDuration: number;
  maxDuration: number;
  minSize: number;
  maxSize: number;
}

const SELECT = `SELECT job, kind, shelf, row_count AS rowCount, earliest, latest, min_duration AS minDuration,
  max_duration AS maxDuration, min_size AS minSize, max_size AS maxSize FROM shelves WHERE job = ? AND kind = ?`;
const EMPTY = {
  rowCount: 0,
  earliest: NONE,
  latest: -NONE,
  minDuration: NONE,
  maxDuration: -NONE,
  minSize: NONE,
  maxSize: -NONE,
};

/** Keeps one job's shelves in step with its rows, for one transaction. */
export class Shelves {
  readonly #store: Store;
  readonly #job: number;
  readonly #touched: Shelf[] = [];
  readonly #openByKind = new Map<number, Shelf>();

  constructor(store: Store, job: number) {
    this.#store = store;
    this.#job = job;
  }

  /** Counts the row onto its kind's newest shelf, and notes the shelf in it. */
  place(row: StoredRow): void {
    const kind = row[KIND];
    let open = this.#openByKind.get(kind) ?? this.#shelf(kind, this.#newestNumber(kind));
    if (open.rowCount >= ROWS_PER_SHELF) open = this.#shelf(kind, open.shelf + 1);
    this.#openByKind.set(kind, open);
    open.rowCount++;
    widen(open, row);
    row[SHELF] = open.shelf;
  }

  /** For a row that stays on its shelf with new figures. */
  keep(row: StoredRow): void {
    widen(this.#shelf(row[KIND], row[SHELF]), row);
  }

  take(row: StoredRow): void {
    this.#shelf(row[KIND], row[SHELF]).rowCount--;
  }

  flush(): void {
    for (const shelf of this.#touched.splice(0)) {
      this.#store.run(
        shelf.rowCount === 0
          ? 'DELETE FROM shelves WHERE job = @job AND kind = @kind AND shelf = @shelf'
          : `REPLACE INTO shelves
             VALUES (@job, @kind, @shelf, @rowCount, @earliest, @latest, @minDuration, @maxDuration, @minSize, @maxSize)`,
        shelf,
      );
    }
    this.#openByKind.clear();
  }

  #newestNumber(kind: number): number {
    return this.#store.value('SELECT max(shelf) FROM shelves WHERE job = ? AND kind = ?', this.#job, kind) ?? 0;
  }

  #shelf(kind: number, shelf: number): Shelf {
    const touched = this.#touched.findLast((other) => other.kind === kind && other.shelf === shelf);
    if (touched) return touched;
    const job = this.#job;
    const found = this.#store.row<Shelf>(`${SELECT} AND shelf = ?`, job, kind, shelf) ?? { job, kind, shelf, ...EMPTY };
    this.#touched.push(found);
    return found;
  }
}

function widen(shelf: Shelf, row: StoredRow): void {
  shelf.earliest = Math.min(shelf.earliest, row[TRIGGERED_AT]);
  shelf.latest = Math.max(shelf.latest, row[TRIGGERED_AT]);
  shelf.minDuration = Math.min(shelf.minDuration, row[SORT_DURATION]);
  shelf.maxDuration = Math.max(shelf.maxDuration, row[SORT_DURATION]);
  shelf.minSize = Math.min(shelf.minSize, row[SORT_SIZE]);
  shelf.maxSize = Math.max(shelf.maxSize, row[SORT_SIZE]);
}
