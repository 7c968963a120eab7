import type { Barrier } from '../protocol/messages.js';
import { Memory, WORD_BYTES } from '../state/rows.js';

/** A barrier, and how many records had been written to its channel before it. */
export type PlacedBarrier = Barrier & { position: number };

const BARRIER_FIELDS = [
  'id',
  'triggerTimestamp',
  'baseId',
  'oldestPendingId',
  'unalignAt',
  'isSavepoint',
  'position',
] as const satisfies (keyof PlacedBarrier)[];
const BARRIER_SLOTS = 64;

// The writer's counters and the reader's lie on different cache lines.
const WRITTEN = 0;
const BARRIERS_WRITTEN = 1;
const READ = 16;
const BARRIERS_READ = 17;
const COUNTER_WORDS = 32;
const BARRIERS_START = COUNTER_WORDS * WORD_BYTES;
const RECORDS_START = BARRIERS_START + BARRIER_SLOTS * BARRIER_FIELDS.length * Float64Array.BYTES_PER_ELEMENT;

/** Positions are 32-bit counters that wrap around, so they are only ever compared through this. */
export const distance = (from: number, to: number): number => (to - from) | 0;

/** `capacity` is in records, and is a power of two. */
export const allocateChannel = (capacity: number, recordWords: number): SharedArrayBuffer =>
  new SharedArrayBuffer(RECORDS_START + capacity * recordWords * WORD_BYTES);

/**
 * A bounded queue of records from one subtask to another, in shared memory, with no lock. Barriers travel beside the
 * records and name their place among them. So a full channel never holds one up, and a reader can let one overtake.
 */
export class Channel {
  readonly memory: Memory;
  readonly capacity: number;
  /** Where this end stands: ahead of the shared counter until `publish` or `release`. */
  position = 0;
  readonly #counters: Int32Array;
  readonly #barriers: Float64Array;

  constructor(
    buffer: SharedArrayBuffer,
    readonly recordWords: number,
  ) {
    this.#counters = new Int32Array(buffer, 0, COUNTER_WORDS);
    this.#barriers = new Float64Array(buffer, BARRIERS_START, BARRIER_SLOTS * BARRIER_FIELDS.length);
    this.memory = new Memory(new Int32Array(buffer, RECORDS_START));
    this.capacity = this.memory.words.length / recordWords;
  }

  /** The word at which the record at this position starts. */
  wordAt(position: number): number {
    return (position & (this.capacity - 1)) * this.recordWords;
  }

  room(): number {
    return this.capacity - distance(Atomics.load(this.#counters, READ), this.position);
  }

  publish(): void {
    Atomics.store(this.#counters, WRITTEN, this.position);
  }

  /** Only a reader that hangs lets the slots fill. The barrier is then lost, and its checkpoint expires. */
  sendBarrier(barrier: Barrier): void {
    const sent = this.#counters[BARRIERS_WRITTEN]!;
    if (distance(Atomics.load(this.#counters, BARRIERS_READ), sent) === BARRIER_SLOTS) return;
    const placed = { ...barrier, position: this.position };
    this.#barriers.set(
      BARRIER_FIELDS.map((field) => placed[field]),
      (sent & (BARRIER_SLOTS - 1)) * BARRIER_FIELDS.length,
    );
    Atomics.store(this.#counters, BARRIERS_WRITTEN, sent + 1);
  }

  /** Read this before taking barriers: then no record up to it lies behind a barrier that has not been seen. */
  written(): number {
    return Atomics.load(this.#counters, WRITTEN);
  }

  takeBarrier(): PlacedBarrier | undefined {
    const taken = this.#counters[BARRIERS_READ]!;
    if (Atomics.load(this.#counters, BARRIERS_WRITTEN) === taken) return undefined;
    const start = (taken & (BARRIER_SLOTS - 1)) * BARRIER_FIELDS.length;
    const entries = BARRIER_FIELDS.map((field, offset) => [field, this.#barriers[start + offset]]);
    Atomics.store(this.#counters, BARRIERS_READ, taken + 1);
    return Object.fromEntries(entries);
  }

  /** Gives the writer the room of `count` records that have been read. */
  release(count: number): void {
    this.position = (this.position + count) | 0;
    Atomics.store(this.#counters, READ, this.position);
  }

  /** A copy of the records between two positions, in one piece or, where they wrap around, two. */
  copy(from: number, to: number): Int32Array[] {
    const { words } = this.memory;
    const start = this.wordAt(from);
    const end = start + distance(from, to) * this.recordWords;
    return [words.slice(start, end), words.slice(0, Math.max(0, end - words.length))].filter(
      ({ length }) => length > 0,
    );
  }
}
