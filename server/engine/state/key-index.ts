import { hashKey } from './key-groups.js';

/**
 * Finds a key's row by open addressing, and is at most half full. A slot holds 0, or the row plus 1 in its low bits
 * and more of the key's hash in the rest, so that a probe past another key seldom has to read that key.
 */
export class KeyIndex {
  readonly #slots: Int32Array;
  readonly #bits: number;

  /** Indexes the first `size` of `keys`, and has room for all that the array can hold. */
  constructor(
    readonly keys: Int32Array,
    private readonly keyWords: number,
    size: number,
  ) {
    this.#bits = Math.ceil(Math.log2(keys.length / keyWords)) + 1;
    this.#slots = new Int32Array(2 ** this.#bits);
    for (let row = 0; row < size; row++) this.add(this.hash(keys, row * keyWords), row);
  }

  /** All of a subtask's keys share the top bits of `hashKey`, which chose the subtask, so it is mixed once more. */
  hash(words: Int32Array, at: number): number {
    const hash = hashKey(words, at, this.keyWords);
    return Math.imul(hash ^ (hash >>> 16), 0x9e3779b1);
  }

  /** The row of the first key that is likely to be this one, or -1. No key is read. */
  likelyRow(hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const tag = hash << this.#bits;
    for (let slot = hash >>> (32 - this.#bits); ; slot = (slot + 1) & mask) {
      const entry = slots[slot]!;
      if (entry === 0 || (entry & ~mask) === tag) return (entry & mask) - 1;
    }
  }

  /** What lies in the first slot that a search for this hash looks at. */
  peek(hash: number): number {
    return this.#slots[hash >>> (32 - this.#bits)]!;
  }

  /** The row of the key at word `at`, or -1. */
  find(hash: number, words: Int32Array, at: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    const tag = hash << this.#bits;
    for (let slot = hash >>> (32 - this.#bits); slots[slot] !== 0; slot = (slot + 1) & mask) {
      const entry = slots[slot]!;
      if ((entry & ~mask) === tag && this.holds((entry & mask) - 1, words, at)) return (entry & mask) - 1;
    }
    return -1;
  }

  holds(row: number, words: Int32Array, at: number): boolean {
    const { keys, keyWords } = this;
    let differs = 0;
    for (let word = 0; word < keyWords; word++) differs |= keys[row * keyWords + word]! ^ words[at + word]!;
    return differs === 0;
  }

  add(hash: number, row: number): void {
    const slots = this.#slots;
    let slot = hash >>> (32 - this.#bits);
    while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = (hash << this.#bits) | (row + 1);
  }
}
