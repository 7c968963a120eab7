import type { Channel } from '../channels/channel.js';
import { KeyedTable } from '../state/keyed-table.js';
import { Leak } from '../state/leak.js';
import { Cursor, rowWords } from '../state/rows.js';
import { foldParts, SECTIONS_PER_TABLE, type TablePart } from '../state/table-image.js';
import type { StoredSnapshot } from '../storage/metadata.js';
import { readSections } from '../storage/state-file.js';
import { InputTask } from './input-task.js';
import type { Barrier } from './messages.js';
import { type AsyncPhase, BATCH_RECORDS } from './task.js';

/** Runs one of the job's keyed operators over the keys that this subtask owns. */
export class OperatorTask extends InputTask {
  readonly #operator = this.context.job.operators[this.id.vertex - 1]!;
  readonly #table = new KeyedTable(this.keyWords, rowWords(this.#operator.state));
  readonly #leak = new Leak(this.id.index, this.context.plan.parallelism);
  readonly #state = new Cursor(this.#operator.state);
  readonly #rows = new Int32Array(BATCH_RECORDS);

  protected override async restore(snapshot: StoredSnapshot): Promise<void> {
    const { disk, plan } = this.context;
    for (const { chain } of this.formerStates(snapshot)) {
      const files = await Promise.all(chain!.map((file) => readSections(disk, snapshot.filesDirectory, file)));
      for (const [place, table] of this.#tables().entries()) {
        const start = place * SECTIONS_PER_TABLE;
        const parts = files.map((sections) => sections.slice(start, start + SECTIONS_PER_TABLE) as TablePart);
        table.adopt(foldParts(parts, table.keyWords, table.valueWords), this.id.index, plan.parallelism);
      }
    }
    await super.restore(snapshot);
  }

  protected process(channel: Channel, count: number): void {
    const { record, outputs } = this;
    const { words } = channel.memory;
    const table = this.#table;
    const state = this.#state;
    const rows = this.#rows;
    // Finding all the rows first lets the processor wait for several cache misses at once.
    for (let index = 0; index < count; index++)
      rows[index] = table.rowOf(words, channel.wordAt(channel.position + index));
    state.memory = table.values;
    for (let index = 0; index < count; index++) {
      record.at = channel.wordAt(channel.position + index);
      state.at = rows[index]! * table.valueWords;
      if (this.#operator.process(record.fields, state.fields as never)) outputs.send(words, record.at);
    }
    outputs.publish();
    this.#leak.update(this.faults.leak, this.context.clock.monotonic());
  }

  protected snapshot({ id, baseId }: Barrier): AsyncPhase {
    const snapshots = this.#tables().map((table) => table.snapshot(id, baseId));
    return async (upload) => {
      const file = await upload.write(
        'state',
        snapshots.flatMap(({ part }) => part),
      );
      for (const { release } of snapshots) release();
      return { chain: [file] };
    };
  }

  #tables(): KeyedTable[] {
    return [this.#table, this.#leak.table];
  }
}
