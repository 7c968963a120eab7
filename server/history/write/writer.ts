import type { SourceEvent } from '../../model/events.js';
import type { JobChange } from '../../model/history.js';
import type { Connection } from '../store/connection.js';
import { codeOf, storageFault } from '../store/faults.js';
import { LOCK_WAIT_MS, type Store } from '../store/store.js';
import { recordEvents } from './recording.js';
import { deleteOldRows, deleteUnusedTexts, shrinkFile, thinOldDetail } from './retention.js';

/** Once a lock has outlasted the full wait, writes that queued behind it fail fast instead of piling up. */
const SHORT_LOCK_WAIT_MS = 50;

/** Every change to a history. It keeps nothing between transactions, so other processes may write too. */
export class Writer {
  readonly #connection: Connection;
  #lockedOut = false;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  record(events: readonly SourceEvent[]): JobChange[] {
    return this.#write((store) => recordEvents(store, events));
  }

  writeNote(name: string, json: string | undefined): void {
    this.#write((store) =>
      json === undefined
        ? store.run('DELETE FROM notes WHERE name = ?', name)
        : store.run('REPLACE INTO notes VALUES (?, ?)', name, json),
    );
  }

  deleteOldRows(job: number, before: number): boolean {
    return this.#write((store) => deleteOldRows(store, job, before));
  }

  deleteUnusedTexts(): void {
    this.#write(deleteUnusedTexts);
  }

  thinOldDetail(job: number, before: number): boolean {
    return this.#write((store) => thinOldDetail(store, job, before));
  }

  shrinkFile(): boolean {
    return this.#write(shrinkFile);
  }

  #write<Result>(work: (store: Store) => Result): Result {
    try {
      const store = this.#connection.store();
      store.waitForLocks(this.#lockedOut ? SHORT_LOCK_WAIT_MS : LOCK_WAIT_MS);
      const result = store.write(() => work(store));
      this.#lockedOut = false;
      return result;
    } catch (error) {
      const fault = storageFault(error, this.#connection.file);
      this.#lockedOut = codeOf(error).startsWith('SQLITE_BUSY');
      if (fault && !this.#lockedOut) this.#connection.reset();
      throw fault ?? error;
    }
  }
}
