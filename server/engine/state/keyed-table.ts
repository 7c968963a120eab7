import { ChangeLog } from './change-log.js';
import { hashKey, ownerOfHash } from './key-groups.js';
import { KeyIndex } from './key-index.js';
import { copyWords, Memory, WORD_BYTES } from './rows.js';
import { padded, partHead, type TableImage, type TablePart } from './table-image.js';

/** A state file is read in one piece, and Node reads at most 2 GiB so. */
export const MAX_TABLE_BYTES = 2 ** 30;
/** What is fetched for this many keys is still in the cache when it is used. */
export const LOOKUP_KEYS = 256;

export interface TableSnapshot {
  part: TablePart;
  /** Call once the part has been written, so that the next snapshot can use its memory again. */
  release(): void;
}

/**
 * One subtask's state: keys and values in dense arrays, in order of first sight, under an open-addressed index.
 * A row never moves and its key never changes, so a snapshot shares the keys and copies only the values.
 */
export class KeyedTable {
  size = 0;
  /** Replaced when the table grows. */
  values = new Memory(new Int32Array(0));
  #index: KeyIndex;
  #spare: Int32Array | undefined;
  readonly #changes = new ChangeLog();
  readonly #hashes = new Int32Array(LOOKUP_KEYS);
  readonly #fetched = new Int32Array(LOOKUP_KEYS);

  constructor(
    readonly keyWords: number,
    readonly valueWords: number,
  ) {
    this.#index = new KeyIndex(new Int32Array(keyWords), keyWords, 0);
    this.#reserve(1);
  }

  /** The row of the key at word `at`, added if it is new. The row counts as changed. */
  rowOf(words: Int32Array, at: number, hash = this.#index.hash(words, at)): number {
    let row = this.#index.find(hash, words, at);
    if (row < 0) {
      if (this.size * this.keyWords === this.#index.keys.length) this.#reserve(this.size + 1);
      row = this.size++;
      this.#index.add(hash, row);
      copyWords(words, at, this.#index.keys, row * this.keyWords, this.keyWords);
    }
    this.#changes.touch(row);
    return row;
  }

  /**
   * `rowOf` for up to LOOKUP_KEYS keys, which start at the words in `starts`. A large table costs three cache misses
   * a key: slot, key and value. Fetching each kind in a tight loop lets the processor wait for many at once.
   */
  findRows(words: Int32Array, starts: Int32Array, count: number, rows: Int32Array): void {
    const { keyWords, valueWords } = this;
    const index = this.#index;
    const hashes = this.#hashes;
    const fetched = this.#fetched;
    const values = this.values.words;
    for (let key = 0; key < count; key++) hashes[key] = index.hash(words, starts[key]!);
    for (let key = 0; key < count; key++) fetched[key] = index.peek(hashes[key]!);
    for (let key = 0; key < count; key++) rows[key] = Math.max(0, index.likelyRow(hashes[key]!));
    for (let key = 0; key < count; key++)
      fetched[key] = index.keys[rows[key]! * keyWords]! ^ values[rows[key]! * valueWords]!;
    for (let key = 0; key < count; key++) {
      if (rows[key]! < this.size && this.#index.holds(rows[key]!, words, starts[key]!)) this.#changes.touch(rows[key]!);
      else rows[key] = this.rowOf(words, starts[key]!, hashes[key]);
    }
  }

  /** With a `baseId` of 0 the part is full; otherwise it holds what changed since that snapshot of this table. */
  snapshot(checkpointId: number, baseId: number): TableSnapshot {
    const { size, keyWords, valueWords } = this;
    this.#changes.cut(checkpointId, size);
    const changes = baseId === 0 ? undefined : this.#changes.since(baseId);
    const { firstNewRow, rows } = changes ?? { firstNewRow: 0, rows: new Int32Array(0) };
    const length = (changes ? rows.length : size) * valueWords;
    const buffer = this.#takeBuffer(length);
    if (!changes) buffer.set(this.values.words.subarray(0, length));
    for (let index = 0; index < rows.length; index++) {
      copyWords(this.values.words, rows[index]! * valueWords, buffer, index * valueWords, valueWords);
    }
    const keys = this.#index.keys.subarray(firstNewRow * keyWords, size * keyWords);
    return {
      part: [partHead(size, firstNewRow, !changes), keys, rows, buffer.subarray(0, length)],
      release: () => {
        this.#spare = buffer;
      },
    };
  }

  /** Takes from a stored table the keys that subtask `owner` of `parallelism` owns. */
  adopt({ size, keys, values }: TableImage, owner: number, parallelism: number): void {
    const { keyWords, valueWords } = this;
    const owned = new Int32Array(size);
    let count = 0;
    for (let at = 0; at < size * keyWords; at += keyWords) {
      if (ownerOfHash(hashKey(keys, at, keyWords), parallelism) === owner) owned[count++] = at;
    }
    if ((this.size + count) * keyWords > this.#index.keys.length) this.#reserve(this.size + count);
    const rows = new Int32Array(LOOKUP_KEYS);
    for (let first = 0; first < count; first += LOOKUP_KEYS) {
      const starts = owned.subarray(first, Math.min(count, first + LOOKUP_KEYS));
      this.findRows(keys, starts, starts.length, rows);
      for (let key = 0; key < starts.length; key++) {
        copyWords(
          values,
          ((starts[key]! / keyWords) | 0) * valueWords,
          this.values.words,
          rows[key]! * valueWords,
          valueWords,
        );
      }
    }
  }

  #reserve(rows: number): void {
    const { keyWords, valueWords } = this;
    const maxRows = Math.floor(MAX_TABLE_BYTES / ((keyWords + valueWords) * WORD_BYTES));
    if (rows > maxRows) throw new RangeError('One subtask holds at most 1 GiB of state. Raise the parallelism.');
    const capacity = Math.min(2 ** Math.ceil(Math.log2(rows)), maxRows);
    this.#index = new KeyIndex(padded(this.#index.keys, capacity * keyWords), keyWords, this.size);
    this.values = new Memory(padded(this.values.words, capacity * valueWords));
    this.#changes.reserve(capacity);
  }

  /** Fresh memory costs a page fault for every 4 kB, several times the copy itself. */
  #takeBuffer(length: number): Int32Array {
    const spare = this.#spare;
    this.#spare = undefined;
    return spare && spare.length >= length ? spare : new Int32Array(this.values.words.length);
  }
}
