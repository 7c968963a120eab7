import { copyWords } from './rows.js';

/**
 * A table as a state file holds it. A full part has every key and value. An increment has the keys from `firstNewRow`
 * on, and the values of the rows that it lists.
 */
export type TablePart = [head: Int32Array, keys: Int32Array, changedRows: Int32Array, values: Int32Array];
export const SECTIONS_PER_TABLE = 4;

export const partHead = (size: number, firstNewRow: number, isFull: boolean): Int32Array =>
  Int32Array.of(size, firstNewRow, Number(isFull));

export interface TableImage {
  size: number;
  keys: Int32Array;
  values: Int32Array;
}

/** The table that a full part and its increments, oldest first, add up to. It may reuse the full part's memory. */
export function foldParts(parts: TablePart[], keyWords: number, valueWords: number): TableImage {
  const largest = Math.max(...parts.map(([head]) => head[0]!));
  const image: TableImage = { size: 0, keys: new Int32Array(0), values: new Int32Array(0) };
  for (const [[size, firstNewRow, isFull], keys, changedRows, values] of parts) {
    image.size = size!;
    if (isFull) {
      image.keys = padded(keys, largest * keyWords);
      image.values = padded(values, largest * valueWords);
      continue;
    }
    image.keys.set(keys, firstNewRow! * keyWords);
    for (let index = 0; index < changedRows.length; index++) {
      copyWords(values, index * valueWords, image.values, changedRows[index]! * valueWords, valueWords);
    }
  }
  return image;
}

export function padded(words: Int32Array, length: number): Int32Array {
  if (words.length >= length) return words;
  const longer = new Int32Array(length);
  longer.set(words);
  return longer;
}
