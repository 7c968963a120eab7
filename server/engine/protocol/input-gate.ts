import { allocateChannel, Channel, distance, type PlacedBarrier } from '../channels/channel.js';
import { WORD_BYTES } from '../state/rows.js';
import type { Barrier } from './messages.js';
import type { Clock } from './ports.js';

/** One checkpoint at one subtask, from its first barrier to its last. */
export interface Alignment {
  barrier: Barrier;
  startDelay: number;
  /** These two are final once `inFlight`, if there is one, has resolved. */
  durationMs: number;
  processedBytes: number;
  /** When unaligned: the records that the barriers overtook, or undefined if the checkpoint was given up. */
  inFlight?: Promise<Int32Array[] | undefined>;
}

interface Tracked extends Alignment {
  startedAt: number;
  arrived: Set<Input>;
  capture?: { records: Int32Array[]; finish(records: Int32Array[] | undefined): void };
}

interface Input {
  channel: Channel;
  /** Sent, but not yet reached. */
  barriers: PlacedBarrier[];
  /** The position up to which records are known to have been written. */
  end: number;
  /** The position up to which an unaligned checkpoint has saved them. */
  capturedTo: number;
}

export interface GateListener {
  snapshot(alignment: Alignment): void;
  /** A newer barrier has come before this checkpoint's last. */
  subsumed(checkpointId: number): void;
}

/**
 * Decides which input a subtask may read, and when it takes its snapshot.
 * - Aligned: a channel is blocked from its barrier on, and the snapshot comes with the last barrier.
 * - At least once: the same, but nothing is blocked.
 * - Unaligned: the snapshot comes at once, and every record that is still ahead of a barrier is saved with it.
 */
export class InputGate {
  readonly #inputs: Input[];
  /** Records that a restored checkpoint had in flight. They come before all that the channels bring. */
  #recovered: Input | undefined;
  /** In exactly-once mode there is one at most. */
  readonly #tracked = new Map<number, Tracked>();
  /** Barriers below this id are of no more use. */
  #floorId = 0;
  #turn = 0;

  constructor(
    channels: Channel[],
    private readonly exactlyOnce: boolean,
    private readonly clock: Clock,
    private readonly listener: GateListener,
  ) {
    this.#inputs = channels.map((channel) => ({ channel, barriers: [], end: 0, capturedTo: 0 }));
  }

  /** How many records the channels hold when all are full. */
  get capacity(): number {
    return this.#inputs.length * this.#inputs[0]!.channel.capacity;
  }

  recover(records: Int32Array): void {
    const { recordWords } = this.#inputs[0]!.channel;
    const count = records.length / recordWords;
    if (count === 0) return;
    const channel = new Channel(allocateChannel(2 ** Math.ceil(Math.log2(count)), recordWords), recordWords);
    channel.memory.words.set(records);
    this.#recovered = { channel, barriers: [], end: count, capturedTo: 0 };
  }

  /** Older checkpoints have ended, so their barriers hold nothing up from the next `poll` on. */
  giveUpBelow(checkpointId: number): void {
    this.#floorId = Math.max(this.#floorId, checkpointId);
  }

  /** Looks at the channels and handles one barrier, if one is due. Call it until it returns false, then `next`. */
  poll(): boolean {
    for (const input of this.#inputs) this.#collect(input);
    if (this.#tracked.size === 0 && this.#inputs.every(({ barriers }) => barriers.length === 0)) return false;
    this.#dropBelowFloor();
    const [current] = this.#tracked.values();
    if (current?.capture) return this.#capture(current);
    const overdue = this.#waiting().find(({ unalignAt }) => unalignAt <= this.clock.now());
    if (overdue) return this.#unalign(overdue);
    const input = this.#recovered ? undefined : this.#inputs.find((input) => this.#isAtBarrier(input));
    return input ? this.#arrive(input) : false;
  }

  /** When `poll` has to be called again even if nothing comes, as a timestamp. */
  unalignAt(): number {
    return Math.min(...this.#waiting().map(({ unalignAt }) => unalignAt));
  }

  /** The next channel with records that may be read, and how many. Channels take turns. */
  next(): { channel: Channel; count: number } | undefined {
    for (let tried = 0; tried < this.#inputs.length; tried++) {
      const input = this.#recovered ?? this.#inputs[(this.#turn + tried) % this.#inputs.length]!;
      const count = this.#isBlocked(input) ? 0 : distance(input.channel.position, this.#limit(input));
      if (count > 0) return { channel: input.channel, count };
    }
    return undefined;
  }

  consumed(channel: Channel, count: number): void {
    channel.release(count);
    this.#turn = this.#inputs.findIndex((input) => input.channel === channel) + 1;
    if (this.#recovered?.end === channel.position) this.#recovered = undefined;
    for (const tracked of this.#tracked.values()) tracked.processedBytes += count * channel.recordWords * WORD_BYTES;
  }

  #collect(input: Input): void {
    input.end = input.channel.written();
    for (let barrier = input.channel.takeBarrier(); barrier; barrier = input.channel.takeBarrier()) {
      input.barriers.push(barrier);
      if (distance(input.end, barrier.position) > 0) input.end = barrier.position;
      this.giveUpBelow(barrier.oldestPendingId);
    }
  }

  #dropBelowFloor(): void {
    for (const { barriers } of this.#inputs) while (barriers[0] && barriers[0].id < this.#floorId) barriers.shift();
    for (const [id, tracked] of this.#tracked) {
      if (id >= this.#floorId) continue;
      this.#tracked.delete(id);
      if (tracked.capture) tracked.capture.finish(undefined);
      else this.listener.subsumed(id);
    }
  }

  /** Barriers whose snapshot is still to be taken. */
  #waiting(): Barrier[] {
    const tracked = [...this.#tracked.values()];
    if (tracked[0]?.capture) return [];
    return [...tracked.map(({ barrier }) => barrier), ...this.#inputs.flatMap(({ barriers }) => barriers)];
  }

  #limit(input: Input): number {
    return input.barriers[0]?.position ?? input.end;
  }

  #isBlocked(input: Input): boolean {
    if (!this.exactlyOnce || this.#tracked.size === 0) return false;
    const [current] = this.#tracked.values();
    return !current!.capture && current!.arrived.has(input);
  }

  #isAtBarrier(input: Input): boolean {
    return input.barriers[0]?.position === input.channel.position && !this.#isBlocked(input);
  }

  #track(barrier: Barrier): Tracked {
    const known = this.#tracked.get(barrier.id);
    if (known) return known;
    if (this.exactlyOnce) {
      this.#floorId = barrier.id;
      this.#dropBelowFloor();
    }
    const tracked: Tracked = {
      barrier,
      startDelay: Math.max(0, this.clock.now() - barrier.triggerTimestamp),
      durationMs: 0,
      processedBytes: 0,
      startedAt: this.clock.monotonic(),
      arrived: new Set(),
    };
    this.#tracked.set(barrier.id, tracked);
    return tracked;
  }

  #arrive(input: Input): true {
    const tracked = this.#track(input.barriers.shift()!);
    tracked.arrived.add(input);
    if (this.#endIfComplete(tracked)) this.listener.snapshot(tracked);
    return true;
  }

  #unalign(barrier: Barrier): true {
    const tracked = this.#track(barrier);
    const records = this.#recovered?.channel.copy(this.#recovered.channel.position, this.#recovered.end) ?? [];
    tracked.inFlight = new Promise((finish) => {
      tracked.capture = { records, finish };
    });
    for (const input of this.#inputs) input.capturedTo = input.channel.position;
    this.listener.snapshot(tracked);
    this.#capture(tracked);
    return true;
  }

  /** Saves records as they show up ahead of a barrier, which is before the subtask can read and change them. */
  #capture(tracked: Tracked): boolean {
    const { records, finish } = tracked.capture!;
    for (const input of this.#inputs.filter((input) => !tracked.arrived.has(input))) {
      const [barrier] = input.barriers;
      if (barrier && barrier.id > tracked.barrier.id) {
        this.#floorId = barrier.id;
        return true;
      }
      records.push(...input.channel.copy(input.capturedTo, this.#limit(input)));
      input.capturedTo = this.#limit(input);
      if (input.barriers.shift()) tracked.arrived.add(input);
    }
    if (!this.#endIfComplete(tracked)) return false;
    finish(records);
    return true;
  }

  #endIfComplete(tracked: Tracked): boolean {
    if (tracked.arrived.size < this.#inputs.length) return false;
    tracked.durationMs = this.clock.monotonic() - tracked.startedAt;
    this.#tracked.delete(tracked.barrier.id);
    this.giveUpBelow(tracked.barrier.id + 1);
    return true;
  }
}
