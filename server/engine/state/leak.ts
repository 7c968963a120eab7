import { hashKey, ownerOfHash } from './key-groups.js';
import { KeyedTable } from './keyed-table.js';
import { WORD_BYTES } from './rows.js';

const KEY_WORDS = 2;
const VALUE_WORDS = 254;
const ROW_BYTES = (KEY_WORDS + VALUE_WORDS) * WORD_BYTES;

/** The growing-state fault: keyed state that is saved and restored like any other, and never cleared while it is on. */
export class Leak {
  table = new KeyedTable(KEY_WORDS, VALUE_WORDS);
  readonly #key = new Int32Array(KEY_WORDS);
  #wantedRows = 0;
  #updatedAt: number | undefined;

  constructor(
    private readonly owner: number,
    private readonly parallelism: number,
  ) {}

  /** `leak` is for the whole job, and absent while the fault is off. */
  update(leak: { bytesPerSecond: number; maxBytes: number } | undefined, now: number): void {
    const elapsedMs = now - (this.#updatedAt ?? now);
    this.#updatedAt = now;
    if (!leak) {
      // A new table's first increment holds all of its rows and its size, and so replaces the old one in the chain.
      if (this.table.size > 0) this.table = new KeyedTable(KEY_WORDS, VALUE_WORDS);
      this.#wantedRows = 0;
      return;
    }
    const rowsOf = (bytes: number): number => bytes / this.parallelism / ROW_BYTES;
    const grown = Math.max(this.#wantedRows, this.table.size - 1) + rowsOf((leak.bytesPerSecond * elapsedMs) / 1000);
    this.#wantedRows = Math.min(grown, rowsOf(leak.maxBytes));
    while (this.table.size < this.#wantedRows) {
      this.#key[0]! += 1;
      if (ownerOfHash(hashKey(this.#key, 0, KEY_WORDS), this.parallelism) === this.owner)
        this.table.rowOf(this.#key, 0);
    }
  }
}
