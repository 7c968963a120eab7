// Records and state are rows of fixed width in flat memory, so that sending or saving them is a plain copy.

/** A field is a double, or UTF-8 text of at most `textBytes` bytes with no NUL in it. */
export type Shape = Record<string, 'number' | { textBytes: number }>;
export type Row<Of extends Shape> = { -readonly [Name in keyof Of]: Of[Name] extends 'number' ? number : string };
export type Fields = Record<string, number | string>;

export const WORD_BYTES = Int32Array.BYTES_PER_ELEMENT;

/** Whole pairs of words, so that every double is aligned. */
export const fieldWords = (type: Shape[string]): number => (type === 'number' ? 2 : 2 * Math.ceil(type.textBytes / 8));

export const rowWords = (shape: Shape): number =>
  Object.values(shape).reduce((words, type) => words + fieldWords(type), 0);

export const bytesOf = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

export const wordsOf = (bytes: Uint8Array): Int32Array =>
  new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / WORD_BYTES);

export function copyWords(from: Int32Array, fromAt: number, to: Int32Array, toAt: number, count: number): void {
  for (let word = 0; word < count; word++) to[toAt + word] = from[fromAt + word]!;
}

/** One stretch of memory, seen in the three ways that fields need. */
export class Memory {
  readonly numbers: Float64Array;
  readonly bytes: Buffer;

  constructor(readonly words: Int32Array) {
    this.numbers = new Float64Array(words.buffer, words.byteOffset, words.length / 2);
    this.bytes = bytesOf(words);
  }
}

/** Shows the row that starts at word `at` of `memory` as an object. Moving it allocates nothing. */
export class Cursor {
  at = 0;
  readonly fields: Fields;

  /** A field named `key` comes first in the row. */
  constructor(
    shape: Shape,
    public memory = new Memory(new Int32Array(rowWords(shape))),
  ) {
    // V8 inlines accessors on a prototype, but not those on the object itself.
    const accessors = {};
    let offset = 0;
    for (const [name, type] of Object.entries(shape.key ? { key: shape.key, ...shape } : shape)) {
      const field = type === 'number' ? numberField(this, offset) : textField(this, offset, name, type.textBytes);
      Object.defineProperty(accessors, name, field);
      offset += fieldWords(type);
    }
    this.fields = Object.create(accessors);
  }
}

const numberField = (cursor: Cursor, offset: number): PropertyDescriptor => ({
  get: (): number => cursor.memory.numbers[(cursor.at + offset) >> 1]!,
  set(value: number): void {
    // Keys are compared by their bits. Adding 0 turns -0 into 0.
    cursor.memory.numbers[(cursor.at + offset) >> 1] = value + 0;
  },
});

function textField(cursor: Cursor, offset: number, name: string, maxBytes: number): PropertyDescriptor {
  const width = fieldWords({ textBytes: maxBytes });
  return {
    get(): string {
      const { bytes } = cursor.memory;
      const start = (cursor.at + offset) * WORD_BYTES;
      let end = start;
      while (end < start + maxBytes && bytes[end] !== 0) end++;
      return bytes.toString('utf8', start, end);
    },
    set(text: string): void {
      const { words, bytes } = cursor.memory;
      const at = cursor.at + offset;
      for (let word = 0; word < width; word++) words[at + word] = 0;
      if (text.length <= maxBytes && writeAscii(text, bytes, at * WORD_BYTES)) return;
      if (Buffer.byteLength(text) > maxBytes || text.includes('\0')) {
        throw new RangeError(`The field "${name}" holds at most ${maxBytes} bytes of text, with no NUL.`);
      }
      bytes.write(text, at * WORD_BYTES, maxBytes);
    },
  };
}

/** For short text this loop is several times quicker than a call to Buffer.write. */
function writeAscii(text: string, bytes: Buffer, start: number): boolean {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === 0 || code > 127) return false;
    bytes[start + index] = code;
  }
  return true;
}
