import type { Packer, Unpacker } from '../store/packing.js';

// Values are counted in bins that each reach 1.6% further than the last, so a bin's middle is within 0.8% of them all.
const GROWTH = 1.016;
const BINS_PER_E = 1 / Math.log(GROWTH);
// Bin 0 holds zero; the others reach from 1e-7 up.
const BIN_OF_ONE = 1024;

const binOf = (value: number): number =>
  value > 0 ? Math.max(1, Math.ceil(Math.log(value) * BINS_PER_E) + BIN_OF_ONE) : 0;
const middleOf = (bin: number): number => (bin === 0 ? 0 : (2 * GROWTH ** (bin - BIN_OF_ONE)) / (GROWTH + 1));

/** Many values of one figure: exact in count, sum, min and max, and to 0.8% at any rank. */
export class Distribution {
  count = 0;
  sum = 0;
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;
  readonly #bins = new Map<number, number>();

  add(value: number): void {
    this.#include(1, value, value, value);
    this.#countIn(binOf(value), 1);
  }

  addPacked(packed: Unpacker): void {
    const count = packed.number();
    if (count === 0) return;
    this.#include(count, packed.number(), packed.number(), packed.number());
    for (let left = packed.number(), bin = 0; left > 0; left--) {
      bin += packed.number();
      this.#countIn(bin, packed.number());
    }
  }

  pack(packer: Packer): void {
    packer.put(this.count);
    if (this.count === 0) return;
    for (const figure of [this.sum, this.min, this.max, this.#bins.size]) packer.put(figure);
    let previous = 0;
    for (const bin of this.#sortedBins()) {
      packer.put(bin - previous);
      packer.put(this.#bins.get(bin));
      previous = bin;
    }
  }

  /** Gives the value at each place of the sorted values, counted from 0. */
  ranking(): (rank: number) => number {
    const bins = this.#sortedBins();
    return (rank) => {
      if (rank <= 0) return this.min;
      if (rank >= this.count - 1) return this.max;
      let passed = 0;
      const bin = bins.find((candidate) => {
        passed += this.#bins.get(candidate)!;
        return passed > rank;
      })!;
      return Math.min(this.max, Math.max(this.min, middleOf(bin)));
    };
  }

  #sortedBins(): Uint32Array {
    return new Uint32Array(this.#bins.keys()).sort();
  }

  #include(count: number, sum: number, min: number, max: number): void {
    this.count += count;
    this.sum += sum;
    if (min < this.min) this.min = min;
    if (max > this.max) this.max = max;
  }

  #countIn(bin: number, count: number): void {
    this.#bins.set(bin, (this.#bins.get(bin) ?? 0) + count);
  }
}
