import { RowFigures } from '../rollup/figures.js';
import { refreshBlocks } from '../rollup/refresh.js';
import { COLUMN_COUNT, ID, KIND, newestTriggerTime, SHELF, type StoredRow, TRIGGERED_AT } from '../store/rows.js';
import type { Store } from '../store/store.js';
import { Shelves } from './shelves.js';

/** One statement for many rows takes little over half the time. */
const ROWS_PER_INSERT = 32;

const repeated = (text: string, times: number): string => new Array(times).fill(text).join();
const ROW = `(${repeated('?', COLUMN_COUNT)})`;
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
  /** All of the job's rows from the first of these on, in order. Any change other than adding to the end empties it. */
  #appended: StoredRow[] = [];
  #newestAt: number;

  constructor(store: Store, job: number) {
    this.job = job;
    this.#store = store;
    this.#shelves = new Shelves(store, job);
    this.#newestAt = newestTriggerTime(store, job) ?? Number.NEGATIVE_INFINITY;
  }

  insert(row: StoredRow): void {
    this.#shelves.place(row);
    this.#noteChange(row);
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
    if (row[KIND] === held[KIND]) {
      this.#shelves.keep(row);
    } else {
      this.#shelves.take(held);
      this.#shelves.place(row);
    }
    this.#store.run(REPLACE, ...row);
    this.#noteChange(row);
    return true;
  }

  /** Its detail goes with it. */
  delete(held: StoredRow): void {
    this.#shelves.take(held);
    this.#store.run(`DELETE FROM checkpoints ${BY_KEY}`, this.job, held[TRIGGERED_AT], held[ID]);
    this.deleteDetail(held);
    this.#noteChange(held);
  }

  deleteDetail(held: StoredRow): void {
    this.#store.run(`DELETE FROM details ${BY_KEY}`, this.job, held[TRIGGERED_AT], held[ID]);
  }

  flush(): void {
    this.reveal();
    this.#shelves.flush();
    refreshBlocks(new RowFigures(this.#store, this.job, this.#appended), this.#changedTimes);
    this.#changedTimes = [];
    this.#appended = [];
  }

  #noteChange(row: StoredRow): void {
    const time = row[TRIGGERED_AT];
    this.#changedTimes.push(time);
    if (time > this.#newestAt) this.#appended.push(row);
    else if (this.#appended.length > 0) this.#appended = [];
    this.#newestAt = Math.max(this.#newestAt, time);
  }
}

export function markChanged(store: Store, job: number): void {
  store.run('UPDATE jobs SET revision = revision + 1 WHERE job = ?', job);
}
