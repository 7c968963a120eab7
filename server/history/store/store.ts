import Database from 'better-sqlite3';
import type { TimeRange } from '../../model/queries.js';
import { Kinds } from './kinds.js';
import { Texts } from './texts.js';

export const LOCK_WAIT_MS = 5000;
const WAL_LIMIT_BYTES = 16 * 2 ** 20;
const PAGE_CACHE_KIB = 4000;

/** Trigger times from and to, both included. */
export interface Span {
  from: number;
  to: number;
}
export const ALL_TIME: Span = { from: -Number.MAX_SAFE_INTEGER, to: Number.MAX_SAFE_INTEGER };
export const spanOf = (range: TimeRange): Span => ({ from: range.from ?? ALL_TIME.from, to: range.to ?? ALL_TIME.to });

/** One connection. Statements are prepared once; each text must always be run through the same method. */
export class Store {
  readonly db: Database.Database;
  readonly kinds = new Kinds(this);
  readonly texts = new Texts(this);
  readonly #statements = new Map<string, Database.Statement>();
  #lockWaitMs = LOCK_WAIT_MS;

  /** An empty name gives a private database that SQLite deletes by itself, even after a crash. */
  constructor(file: string, options: Database.Options = {}) {
    this.db = new Database(file, { timeout: LOCK_WAIT_MS, ...options });
  }

  tune(): this {
    this.db.exec(`
      PRAGMA synchronous = NORMAL;
      PRAGMA journal_size_limit = ${WAL_LIMIT_BYTES};
      PRAGMA cache_size = -${PAGE_CACHE_KIB}`);
    return this;
  }

  waitForLocks(waitMs: number): void {
    if (waitMs !== this.#lockWaitMs) this.db.pragma(`busy_timeout = ${waitMs}`);
    this.#lockWaitMs = waitMs;
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...parameters: unknown[]): number {
    return this.#statement(sql).run(...parameters).changes;
  }

  row<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#statement(sql).get(...parameters) as Row | undefined;
  }

  rows<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#statement(sql).all(...parameters) as Row[];
  }

  /** Rows as arrays, which are several times cheaper to make than objects. */
  tuples<Tuple extends unknown[]>(sql: string, ...parameters: unknown[]): Tuple[] {
    return this.#statement(sql, 'raw').all(...parameters) as Tuple[];
  }

  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined {
    return (this.#statement(sql, 'pluck').get(...parameters) ?? undefined) as Value | undefined;
  }

  values<Value>(sql: string, ...parameters: unknown[]): Value[] {
    return this.#statement(sql, 'pluck').all(...parameters) as Value[];
  }

  /** Runs the work on one snapshot. */
  read<Result>(work: () => Result): Result {
    return this.#transaction('BEGIN', work);
  }

  /** Takes the write lock first, so that a second process waits its turn and never fails half way. */
  write<Result>(work: () => Result): Result {
    return this.#transaction('BEGIN IMMEDIATE', work);
  }

  #transaction<Result>(begin: string, work: () => Result): Result {
    this.run(begin);
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      if (this.db.inTransaction) this.run('ROLLBACK');
      this.kinds.forget();
      throw error;
    } finally {
      this.texts.forget();
    }
  }

  #statement(sql: string, shape?: 'raw' | 'pluck'): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.db.prepare(sql);
      if (shape) statement[shape]();
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
