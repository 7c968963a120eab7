import type { Channel } from '../channels/channel.js';
import { IdempotentWriter } from './idempotent-writer.js';
import { InputTask } from './input-task.js';
import type { Barrier, Command, Measurement } from './messages.js';
import type { OutputWriter, WriterContext } from './output-writer.js';
import type { AsyncPhase } from './task.js';
import { TwoPhaseWriter } from './two-phase-writer.js';

export class SinkTask extends InputTask {
  readonly #sink = this.context.job.sink!;
  readonly #writer = this.#openWriter();

  override receive(command: Command): void {
    super.receive(command);
    if (command.kind === 'completed' && !this.faults.hangs) this.#writer.commit(command.checkpointId);
  }

  protected override room(): number {
    return this.#writer.congested ? 0 : super.room();
  }

  protected process(channel: Channel, count: number): void {
    const { record } = this;
    for (let index = 0; index < count; index++) {
      record.at = channel.wordAt(channel.position + index);
      this.#writer.write(`${JSON.stringify(this.#sink.format(record.fields))}\n`, record.fields);
    }
  }

  protected snapshot({ id }: Barrier): AsyncPhase {
    const prepared = this.#writer.prepare(id);
    return async () => ({ transactions: await prepared() });
  }

  protected override measure(now: number): Measurement {
    return { ...super.measure(now), lastWaitMs: this.#writer.lastWaitMs, waitingSince: this.#writer.waitingSince };
  }

  #openWriter(): OutputWriter {
    const { clock, disk, plan, wake } = this.context;
    const directory = plan.outputDirectory;
    const context: WriterContext = { clock, disk, directory, wake, fail: (error) => this.fail(error) };
    return this.#sink.kind === 'idempotent'
      ? new IdempotentWriter(context)
      : new TwoPhaseWriter(context, this.id.index, plan.firstCheckpointId);
  }
}
