import { PARTITIONS } from '../job.js';
import { Cursor, copyWords } from '../state/rows.js';
import type { StoredSnapshot } from '../storage/metadata.js';
import type { Activity } from './load-meter.js';
import type { Command, Measurement } from './messages.js';
import { type AsyncPhase, BATCH_RECORDS, Task } from './task.js';

/** A paced source wakes this often, and its thread sleeps in between. */
const TICK_MS = 100;
/** Time lost to backpressure is not made up beyond this. */
const MAX_CREDIT_MS = 250;

/** Reads its share of the partitions, and starts each checkpoint. Its state is the next `seq` of each partition. */
export class SourceTask extends Task {
  #offsets = this.#ownOffsets(Array.from({ length: PARTITIONS }, (_, partition) => partition));
  #turn = 0;
  readonly #record = new Cursor(this.context.job.record);
  readonly #hotRecord = new Cursor(this.context.job.record);
  readonly #commands: Command[] = [];
  #halted = false;
  #exhausted = false;
  #credit = 0;
  #creditedAt = 0;

  override receive(command: Command): void {
    super.receive(command);
    if (command.kind === 'trigger' || command.kind === 'resume-sources') this.#commands.push(command);
  }

  protected async restore({ metadata }: StoredSnapshot): Promise<void> {
    this.#offsets = this.#ownOffsets(metadata.vertices[0]!.flatMap(({ offsets }) => offsets!));
  }

  protected work(now: number): Activity {
    const command = this.#commands.shift();
    if (command) return this.#obey(command);
    if (this.#halted || this.#exhausted) return 'idle';
    const room = this.outputs.room();
    if (room === 0) return 'backpressured';
    const count = this.#takeCredit(Math.min(room, BATCH_RECORDS), now);
    if (count === 0) return 'idle';
    this.#read(count);
    return 'busy';
  }

  protected snapshot(): AsyncPhase {
    const offsets = [...this.#offsets];
    return async () => ({ offsets });
  }

  protected override measure(now: number): Measurement {
    const position = this.#offsets.reduce((records, seq) => records + Math.floor(seq / PARTITIONS), 0);
    return { ...super.measure(now), position };
  }

  #ownOffsets(offsets: number[]): Float64Array {
    const isOwn = (seq: number): boolean => (seq % PARTITIONS) % this.context.plan.parallelism === this.id.index;
    return Float64Array.from(offsets.filter(isOwn)).sort();
  }

  #obey(command: Command): Activity {
    if (command.kind !== 'trigger') this.#halted = false;
    else {
      const { barrier, haltSources } = command;
      this.#halted ||= haltSources;
      const startDelay = Math.max(0, this.context.clock.now() - barrier.triggerTimestamp);
      this.checkpoint({ barrier, startDelay, durationMs: 0, processedBytes: 0 });
    }
    return 'busy';
  }

  /** How many of the `wanted` records the pace allows now. */
  #takeCredit(wanted: number, now: number): number {
    const { recordsPerSecond, backlog = 0 } = this.context.job.source;
    if (!this.context.plan.paced || !recordsPerSecond || this.#offsets[this.#turn]! < backlog) return wanted;
    if (now >= this.#creditedAt + TICK_MS) {
      const perMs = (recordsPerSecond / 1000) * (this.#offsets.length / PARTITIONS);
      this.#credit = Math.min(this.#credit + (now - this.#creditedAt) * perMs, MAX_CREDIT_MS * perMs + 1);
      this.#creditedAt = now;
    }
    const count = Math.min(wanted, Math.floor(this.#credit));
    this.#credit -= count;
    this.wakeBy(this.#creditedAt + TICK_MS);
    return count;
  }

  #read(count: number): void {
    const { source } = this.context.job;
    const { recordLimit } = this.context.plan;
    const { hotPercent } = this.faults;
    const { fields, memory } = this.#record;
    const offsets = this.#offsets;
    if (hotPercent > 0) source.read(0, this.#hotRecord.fields);
    let turn = this.#turn;
    for (let index = 0; index < count; index++, turn = turn + 1 === offsets.length ? 0 : turn + 1) {
      const seq = offsets[turn]!;
      if (seq >= recordLimit) continue;
      offsets[turn] = seq + PARTITIONS;
      source.read(seq, fields);
      if (hotPercent > 0 && this.outputs.records % 100 < hotPercent) {
        copyWords(this.#hotRecord.memory.words, 0, memory.words, 0, this.keyWords);
      }
      this.outputs.send(memory.words, 0);
    }
    this.#turn = turn;
    this.outputs.publish();
    this.#exhausted = offsets.every((seq) => seq >= recordLimit);
    if (this.#exhausted) this.report({ kind: 'exhausted' });
  }
}
