import { ChangeLog } from './change-log.js';
import { hashKey, ownerOfHash } from './key-groups.js';
import { copyWords, Memory, WORD_BYTES } from './rows.js';
import { padded, partHead, type TableImage, type TablePart } from './table-image.js';

/** A state file is read in one piece, and Node reads at most 2 GiB so. */
export const MAX_TABLE_BYTES = 2 ** 30;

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
  #keys: Int32Array = new Int32Array(0);
  #capacity = 0;
  /** Each slot holds a row plus 1, or 0. It is at most half full. */
  #index = new Int32Array(0);
  #slotShift = 0;
  #spare: Int32Array | undefined;
  readonly #changes = new ChangeLog();

  constructor(
    readonly keyWords: number,
    readonly valueWords: number,
  ) {
    this.#reserve(1);
  }

  /** The row of the key at word `at`, added if it is new. The row counts as changed. */
  rowOf(words: Int32Array, at: number, hash = hashKey(words, at, this.keyWords)): number {
    const slot = this.#slotOf(words, at, hash);
    const entry = this.#index[slot]!;
    const row = entry === 0 ? this.#add(words, at, hash, slot) : entry - 1;
    this.#changes.touch(row);
    return row;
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
    const keys = this.#keys.subarray(firstNewRow * keyWords, size * keyWords);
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
    for (let from = 0; from < size; from++) {
      const hash = hashKey(keys, from * keyWords, keyWords);
      if (ownerOfHash(hash, parallelism) !== owner) continue;
      const row = this.rowOf(keys, from * keyWords, hash);
      copyWords(values, from * valueWords, this.values.words, row * valueWords, valueWords);
    }
  }

  #add(words: Int32Array, at: number, hash: number, slot: number): number {
    const isFull = this.size === this.#capacity;
    if (isFull) this.#reserve(this.size + 1);
    this.#index[isFull ? this.#slotOf(words, at, hash) : slot] = this.size + 1;
    copyWords(words, at, this.#keys, this.size * this.keyWords, this.keyWords);
    return this.size++;
  }

  /** The slot that holds this key, or the empty one where it belongs. */
  #slotOf(words: Int32Array, at: number, hash: number): number {
    const index = this.#index;
    const keys = this.#keys;
    const { keyWords } = this;
    for (let slot = this.#homeSlot(hash); ; slot = (slot + 1) & (index.length - 1)) {
      const entry = index[slot]!;
      if (entry === 0) return slot;
      const start = (entry - 1) * keyWords;
      let word = 0;
      while (word < keyWords && keys[start + word] === words[at + word]) word++;
      if (word === keyWords) return slot;
    }
  }

  /** All of a subtask's keys share their top bits, which chose the subtask, so the hash is mixed once more. */
  #homeSlot(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.#slotShift;
  }

  #reserve(rows: number): void {
    const { keyWords, valueWords } = this;
    const maxRows = Math.floor(MAX_TABLE_BYTES / ((keyWords + valueWords) * WORD_BYTES));
    if (rows > maxRows) throw new RangeError('One subtask holds at most 1 GiB of state. Raise the parallelism.');
    const capacityBits = Math.ceil(Math.log2(rows));
    this.#capacity = Math.min(2 ** capacityBits, maxRows);
    this.#keys = padded(this.#keys, this.#capacity * keyWords);
    this.values = new Memory(padded(this.values.words, this.#capacity * valueWords));
    this.#changes.reserve(this.#capacity);
    const index = new Int32Array(2 << capacityBits);
    this.#index = index;
    this.#slotShift = 31 - capacityBits;
    for (let row = 0; row < this.size; row++) {
      let slot = this.#homeSlot(hashKey(this.#keys, row * keyWords, keyWords));
      while (index[slot] !== 0) slot = (slot + 1) & (index.length - 1);
      index[slot] = row + 1;
    }
  }

  /** Fresh memory costs a page fault for every 4 kB, several times the copy itself. */
  #takeBuffer(length: number): Int32Array {
    const spare = this.#spare;
    this.#spare = undefined;
    return spare && spare.length >= length ? spare : new Int32Array(this.values.words.length);
  }
}
