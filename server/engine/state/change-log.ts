/** Past this, the two oldest periods are joined. An increment may then hold more rows than it must, but never fewer. */
const MAX_PERIODS = 8;

interface Period {
  /** The checkpoint whose snapshot ended it. */
  checkpointId: number;
  /** The table's size when it began. */
  firstNewRow: number;
  bits: Int32Array;
}

/** Which rows of a table have been touched, between each snapshot and the next: one bit for each row. */
export class ChangeLog {
  #bits: Int32Array = new Int32Array(0);
  #firstNewRow = 0;
  #periods: Period[] = [];

  reserve(rows: number): void {
    this.#bits = union(new Int32Array(Math.ceil(rows / 32)), this.#bits);
  }

  touch(row: number): void {
    this.#bits[row >>> 5]! |= 1 << row;
  }

  /** Ends the current period. The table now holds `size` rows. */
  cut(checkpointId: number, size: number): void {
    this.#periods.push({ checkpointId, firstNewRow: this.#firstNewRow, bits: this.#bits });
    this.#bits = new Int32Array(this.#bits.length);
    this.#firstNewRow = size;
    if (this.#periods.length <= MAX_PERIODS) return;
    const oldest = this.#periods.shift()!;
    this.#periods[0]!.firstNewRow = oldest.firstNewRow;
    union(this.#periods[0]!.bits, oldest.bits);
  }

  /** What changed from snapshot `baseId` to the last cut. Bases never go back, so what came before is forgotten. */
  since(baseId: number): { firstNewRow: number; rows: Int32Array } {
    this.#periods = this.#periods.filter((period) => period.checkpointId > baseId);
    const bits = this.#periods.reduce<Int32Array>(
      (all, { bits }) => union(all, bits),
      new Int32Array(this.#bits.length),
    );
    return { firstNewRow: this.#periods[0]!.firstNewRow, rows: setBits(bits) };
  }
}

/** Tables only grow, so `into`, the later of the two, is never the shorter. */
function union(into: Int32Array, bits: Int32Array): Int32Array {
  for (let word = 0; word < bits.length; word++) into[word]! |= bits[word]!;
  return into;
}

function setBits(bits: Int32Array): Int32Array {
  let count = 0;
  for (let word = 0; word < bits.length; word++) for (let rest = bits[word]!; rest !== 0; rest &= rest - 1) count++;
  const positions = new Int32Array(count);
  for (let word = 0, next = 0; next < count; word++) {
    for (let rest = bits[word]!; rest !== 0; rest &= rest - 1) {
      positions[next++] = word * 32 + 31 - Math.clz32(rest & -rest);
    }
  }
  return positions;
}
