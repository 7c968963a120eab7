import type { Channel } from '../channels/channel.js';
import { KeyedTable, LOOKUP_KEYS } from '../state/keyed-table.js';
import { Leak } from '../state/leak.js';
import { Cursor, rowWords } from '../state/rows.js';
import { foldParts, SECTIONS_PER_TABLE, type TablePart } from '../state/table-image.js';
import type { StoredSnapshot } from '../storage/metadata.js';
import { readSections } from '../storage/state-file.js';
import { InputTask } from './input-task.js';
import type { Barrier } from './messages.js';
import type { AsyncPhase } from './task.js';

/** Each concurrent snapshot is a copy of the state. Past this, an operator fails new ones rather than the server. */
const MAX_UNWRITTEN_BYTES = 2 ** 30;

/** Runs one of the job's keyed operators over the keys that this subtask owns. */
export class OperatorTask extends InputTask {
  readonly #operator = this.context.job.operators[this.id.vertex - 1]!;
  readonly #table = new KeyedTable(this.keyWords, rowWords(this.#operator.state));
  readonly #leak = new Leak(this.id.index, this.context.plan.parallelism);
  readonly #state = new Cursor(this.#operator.state);
  readonly #starts = new Int32Array(LOOKUP_KEYS);
  readonly #rows = new Int32Array(LOOKUP_KEYS);
  #unwrittenBytes = 0;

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
    for (let done = 0; done < count; done += LOOKUP_KEYS) {
      this.#processRun(channel, (channel.position + done) | 0, Math.min(LOOKUP_KEYS, count - done));
    }
    this.outputs.publish();
    this.#leak.update(this.faults.leak, this.context.clock.monotonic());
  }

  #processRun(channel: Channel, position: number, count: number): void {
    const { record, outputs } = this;
    const { words } = channel.memory;
    const table = this.#table;
    const state = this.#state;
    const starts = this.#starts;
    const rows = this.#rows;
    for (let index = 0; index < count; index++) starts[index] = channel.wordAt(position + index);
    table.findRows(words, starts, count, rows);
    state.memory = table.values;
    for (let index = 0; index < count; index++) {
      record.at = starts[index]!;
      state.at = rows[index]! * table.valueWords;
      if (this.#operator.process(record.fields, state.fields as never)) outputs.send(words, record.at);
    }
  }

  protected snapshot({ id, baseId }: Barrier): AsyncPhase {
    if (this.#unwrittenBytes >= MAX_UNWRITTEN_BYTES / this.context.plan.parallelism) {
      return () =>
        Promise.reject(new Error('Snapshots that are still being written hold too much memory for another.'));
    }
    const snapshots = this.#tables().map((table) => table.snapshot(id, baseId));
    const sections = snapshots.flatMap(({ part }) => part);
    const bytes = sections.reduce((sum, { byteLength }) => sum + byteLength, 0);
    this.#unwrittenBytes += bytes;
    return async (upload) => {
      try {
        return { chain: [await upload.write('state', sections)] };
      } finally {
        this.#unwrittenBytes -= bytes;
        for (const { release } of snapshots) release();
      }
    };
  }

  #tables(): KeyedTable[] {
    return [this.#table, this.#leak.table];
  }
}
