import { refreshBlocks } from '../rollup/refresh.js';
import { ID, INSERTED_COLUMNS, KIND, SHELF, type StoredRow, TRIGGERED_AT } from '../store/rows.js';
import type { Store } from '../store/store.js';
import { Shelves } from './shelves.js';

const VALUES = `VALUES (${new Array(INSERTED_COLUMNS).fill('?').join()})`;
const INSERT = `INSERT INTO checkpoints ${VALUES}`;
const REPLACE = `REPLACE INTO checkpoints ${VALUES}`;
const BY_KEY = 'WHERE job = ? AND triggered_at = ? AND id = ?';

/** The one way that a job's checkpoint rows are changed, so that shelves and roll-ups follow. Flush before committing. */
export class JobRows {
  readonly job: number;
  readonly #store: Store;
  readonly #shelves: Shelves;
  #changedTimes: number[] = [];

  constructor(store: Store, job: number) {
    this.job = job;
    this.#store = store;
    this.#shelves = new Shelves(store, job);
  }

  insert(row: StoredRow): void {
    this.#shelves.place(row);
    this.#store.run(INSERT, row);
    this.#changedTimes.push(row[TRIGGERED_AT]);
  }

  /** Both have the same key. Returns whether they differ. */
  update(held: StoredRow, row: StoredRow): boolean {
    row[SHELF] = held[SHELF];
    if (row.every((value, column) => value === held[column])) return false;
    if (row[KIND] !== held[KIND]) {
      this.#shelves.take(held);
      this.#shelves.place(row);
    }
    this.#store.run(REPLACE, row);
    this.#changedTimes.push(row[TRIGGERED_AT]);
    return true;
  }

  /** Its detail goes with it. */
  delete(held: StoredRow): void {
    this.#shelves.take(held);
    this.#store.run(`DELETE FROM checkpoints ${BY_KEY}`, this.job, held[TRIGGERED_AT], held[ID]);
    this.deleteDetail(held);
    this.#changedTimes.push(held[TRIGGERED_AT]);
  }

  deleteDetail(held: StoredRow): void {
    this.#store.run(`DELETE FROM details ${BY_KEY}`, this.job, held[TRIGGERED_AT], held[ID]);
  }

  flush(): void {
    this.#shelves.flush();
    refreshBlocks(this.#store, this.job, this.#changedTimes);
    this.#changedTimes = [];
  }
}

export function markChanged(store: Store, job: number): void {
  store.run('UPDATE jobs SET revision = revision + 1 WHERE job = ?', job);
}
