import { Channel } from '../channels/channel.js';
import { formerOwners, hashKey, ownerOfHash } from '../state/key-groups.js';
import { Cursor, copyWords } from '../state/rows.js';
import type { StoredSnapshot, SubtaskState } from '../storage/metadata.js';
import { readSections } from '../storage/state-file.js';
import { InputGate } from './input-gate.js';
import type { Activity } from './load-meter.js';
import type { Command, Measurement } from './messages.js';
import { BATCH_RECORDS, Task } from './task.js';

/** A slowed subtask looks for barriers about this often. */
const SLOW_BATCH_MS = 20;

/** A subtask that reads from the step before it: a keyed operator or a sink. */
export abstract class InputTask extends Task {
  protected readonly record = new Cursor(this.context.job.record);
  #recordsIn = 0;
  readonly #gate = new InputGate(
    this.context.network[this.id.vertex - 1]!.map((sender) => new Channel(sender[this.id.index]!, this.recordWords)),
    this.context.plan.exactlyOnce,
    this.context.clock,
    { snapshot: (alignment) => this.checkpoint(alignment), subsumed: (id) => this.declineAsSubsumed(id) },
  );

  override receive(command: Command): void {
    super.receive(command);
    // Barriers say this too, but a newer one may be stuck behind the very channel that an ended checkpoint blocks.
    if (command.kind === 'trigger') this.#gate.giveUpBelow(command.barrier.oldestPendingId);
  }

  /** Handles `count` records from the channel's position on. `record` already looks at the channel's memory. */
  protected abstract process(channel: Channel, count: number): void;

  /** How many records there is room for, downstream. */
  protected room(): number {
    return this.outputs.room();
  }

  /** The stored subtasks that hold some of this one's keys: just one, unless the parallelism has changed. */
  protected formerStates({ metadata }: StoredSnapshot): SubtaskState[] {
    const stored = metadata.vertices[this.id.vertex]!;
    return formerOwners(this.id.index, this.context.plan.parallelism, stored.length).map((index) => stored[index]!);
  }

  protected async restore(snapshot: StoredSnapshot): Promise<void> {
    const files = this.formerStates(snapshot).flatMap(({ inFlight }) => inFlight ?? []);
    const read = files.map((file) => readSections(this.context.disk, snapshot.filesDirectory, file));
    this.#gate.recover(this.#ownRecords((await Promise.all(read)).flat()));
  }

  protected work(now: number): Activity {
    if (this.#gate.poll()) return 'busy';
    const room = this.room();
    const input = room > 0 ? this.#gate.next() : undefined;
    if (!input) {
      this.wakeBy(now + this.#gate.unalignAt() - this.context.clock.now());
      return room > 0 ? 'idle' : 'backpressured';
    }
    const recordCostMs = this.faults.drainMs / this.#gate.capacity;
    const count = Math.min(input.count, room, BATCH_RECORDS, Math.ceil(SLOW_BATCH_MS / recordCostMs));
    this.record.memory = input.channel.memory;
    this.process(input.channel, count);
    this.#gate.consumed(input.channel, count);
    this.#recordsIn += count;
    if (recordCostMs > 0) this.occupy(count * recordCostMs);
    return 'busy';
  }

  protected override measure(now: number): Measurement {
    const measurement = super.measure(now);
    measurement.load.recordsIn = this.#recordsIn;
    return measurement;
  }

  #ownRecords(runs: Int32Array[]): Int32Array {
    const own = new Int32Array(runs.reduce((words, run) => words + run.length, 0));
    let end = 0;
    for (const run of runs) {
      for (let at = 0; at < run.length; at += this.recordWords) {
        if (ownerOfHash(hashKey(run, at, this.keyWords), this.context.plan.parallelism) !== this.id.index) continue;
        copyWords(run, at, own, end, this.recordWords);
        end += this.recordWords;
      }
    }
    return own.subarray(0, end);
  }
}
