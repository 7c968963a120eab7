import { KIND, SHELF, type StoredRow, TRIGGERED_AT } from '../store/rows.js';
import type { Store } from '../store/store.js';

const ROWS_PER_SHELF = 8192;

interface OpenShelf {
  shelf: number;
  rowCount: number;
  earliest: number;
  latest: number;
}

/** Keeps one job's shelves in step with its rows, for one transaction. */
export class Shelves {
  readonly #store: Store;
  readonly #job: number;
  readonly #openByKind = new Map<number, OpenShelf>();

  constructor(store: Store, job: number) {
    this.#store = store;
    this.#job = job;
  }

  /** Counts the row onto its kind's newest shelf, and notes the shelf in it. */
  place(row: StoredRow): void {
    const kind = row[KIND];
    const time = row[TRIGGERED_AT];
    let open = this.#openByKind.get(kind) ?? this.#newest(kind);
    if (!open || open.rowCount >= ROWS_PER_SHELF) {
      if (open) this.#save(kind, open);
      open = { shelf: open ? open.shelf + 1 : 0, rowCount: 0, earliest: time, latest: time };
    }
    this.#openByKind.set(kind, open);
    open.rowCount++;
    open.earliest = Math.min(open.earliest, time);
    open.latest = Math.max(open.latest, time);
    row[SHELF] = open.shelf;
  }

  take(row: StoredRow): void {
    const kind = row[KIND];
    const open = this.#openByKind.get(kind);
    if (open?.shelf === row[SHELF]) {
      open.rowCount--;
      return;
    }
    const key = [this.#job, kind, row[SHELF]];
    this.#store.run('UPDATE shelves SET row_count = row_count - 1 WHERE job = ? AND kind = ? AND shelf = ?', ...key);
    this.#store.run('DELETE FROM shelves WHERE job = ? AND kind = ? AND shelf = ? AND row_count = 0', ...key);
  }

  flush(): void {
    for (const [kind, open] of this.#openByKind) this.#save(kind, open);
    this.#openByKind.clear();
  }

  #newest(kind: number): OpenShelf | undefined {
    return this.#store.row(
      `SELECT shelf, row_count AS rowCount, earliest, latest FROM shelves
       WHERE job = ? AND kind = ? ORDER BY shelf DESC LIMIT 1`,
      this.#job,
      kind,
    );
  }

  #save(kind: number, { shelf, rowCount, earliest, latest }: OpenShelf): void {
    const key = [this.#job, kind, shelf];
    if (rowCount === 0) this.#store.run('DELETE FROM shelves WHERE job = ? AND kind = ? AND shelf = ?', ...key);
    else this.#store.run('REPLACE INTO shelves VALUES (?, ?, ?, ?, ?, ?)', ...key, rowCount, earliest, latest);
  }
}
