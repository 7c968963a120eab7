import { refreshBlocks } from '../rollup/refresh.js';
import { ID, INSERTED_COLUMNS, KIND, SHELF, type StoredRow, TRIGGERED_AT } from '../store/rows.js';
import type { Store } from '../store/store.js';
import { Shelves } from './shelves.js';

/** One statement for many rows takes little over half the time. */
const ROWS_PER_INSERT = 32;

const repeated = (text: string, times: number): string => new Array(times).fill(text).join();
const ROW = `(${repeated('?', INSERTED_COLUMNS)})`;
// OR FAIL spares SQLite a journal for the statement; an error rolls the whole transaction back anyway.
const INSERT_MANY = `INSERT OR FAIL INTO checkpoints VALUES ${repeated(ROW, ROWS_PER_INSERT)}`;
const INSERT = `INSERT INTO checkpoints VALUES ${ROW}`;
const REPLACE = `REPLACE INTO checkpoints VALUES ${ROW}`;
const BY_KEY = 'WHERE job = ? AND triggered_at = ? AND id = ?';

/** The one way that a job's checkpoint rows are changed, so that shelves and roll-ups follow. Flush before committing. */
export class JobRows {
  readonly job: number;
  readonly #store: Store;
  readonly #shelves: Shelves;
  #changedTimes: number[] = [];
  #unwritten: StoredRow[] = [];

  constructor(store: Store, job: number) {
    this.job = job;
    this.#store = store;
    this.#shelves = new Shelves(store, job);
  }

  insert(row: StoredRow): void {
    this.#shelves.place(row);
    this.#changedTimes.push(row[TRIGGERED_AT]);
    if (this.#unwritten.push(row) < ROWS_PER_INSERT) return;
    this.#store.run(INSERT_MANY, ...([] as unknown[]).concat(...this.#unwritten));
    this.#unwritten = [];
  }

  /** Lets queries see every row inserted so far. */
  reveal(): void {
    for (const row of this.#unwritten.splice(0)) this.#store.run(INSERT, ...row);
  }

  /** Both have the same key. Returns whether they differ. */
  update(held: StoredRow, row: StoredRow): boolean {
    row[SHELF] = held[SHELF];
    if (row.every((value, column) => value === held[column])) return false;
    if (row[KIND] !== held[KIND]) {
      this.#shelves.take(held);
      this.#shelves.place(row);
    }
    this.#store.run(REPLACE, ...row);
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
    this.reveal();
    this.#shelves.flush();
    refreshBlocks(this.#store, this.job, this.#changedTimes);
    this.#changedTimes = [];
  }
}

export function markChanged(store: Store, job: number): void {
  store.run('UPDATE jobs SET revision = revision + 1 WHERE job = ?', job);
}
