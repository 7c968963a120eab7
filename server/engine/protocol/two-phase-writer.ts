import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { StoredFile } from '../storage/files.js';
import { committedName, pendingName } from '../storage/output-folder.js';
import { OutputWriter, type WriterContext } from './output-writer.js';

const FLUSH_CHARACTERS = 2 ** 18;
const MAX_UNWRITTEN_BYTES = 2 ** 22;
const MAX_FILE_BYTES = 2 ** 26;

interface Transaction {
  file: StoredFile;
  openedAt: number;
  /** The checkpoint whose barrier closed it. That one, or any later one, commits it. */
  checkpointId: number;
}

/**
 * Writes lines to a pending file, syncs it at the barrier and renames it when the checkpoint has completed. Each
 * snapshot lists every file not yet committed, so a lost notice or a crash only puts the rename off.
 */
export class TwoPhaseWriter extends OutputWriter {
  #transactions: Transaction[] = [];
  #open: Transaction | undefined;
  #text = '';
  #unwrittenBytes = 0;
  #filesSinceBarrier = 0;

  constructor(
    context: WriterContext,
    private readonly subtask: number,
    private nextCheckpointId: number,
  ) {
    super(context);
  }

  get congested(): boolean {
    return this.#unwrittenBytes > MAX_UNWRITTEN_BYTES;
  }

  get waitingSince(): number | undefined {
    return this.#transactions[0]?.openedAt;
  }

  write(line: string): void {
    this.#open ??= this.#begin();
    this.#text += line;
    if (this.#text.length < FLUSH_CHARACTERS) return;
    this.#flush(this.#open.file);
    if (this.#open.file.bytes >= MAX_FILE_BYTES) this.#close();
  }

  prepare(checkpointId: number): () => Promise<StoredFile[]> {
    this.#close();
    this.nextCheckpointId = checkpointId + 1;
    this.#filesSinceBarrier = 0;
    for (const transaction of this.#transactions) {
      transaction.checkpointId = Math.min(transaction.checkpointId, checkpointId);
    }
    const files = this.#transactions.map(({ file }) => file);
    const durable = this.enqueue(() => this.context.disk.syncDirectory(this.context.directory));
    return () => durable.then(() => files);
  }

  commit(checkpointId: number): void {
    const { clock, disk, directory } = this.context;
    this.enqueue(async () => {
      const due = this.#transactions.filter((transaction) => transaction.checkpointId <= checkpointId);
      if (due.length === 0) return;
      for (const { file } of due) await disk.rename(join(directory, file.name), join(directory, committedName(file)));
      this.lastWaitMs = Math.max(0, clock.now() - due[0]!.openedAt);
      // A snapshot may leave a file out only once its new name is sure to last.
      await disk.syncDirectory(directory);
      this.#transactions = this.#transactions.slice(due.length);
    });
  }

  #begin(): Transaction {
    const file = {
      name: pendingName(this.nextCheckpointId, this.subtask, this.#filesSinceBarrier++),
      bytes: 0,
      crc: 0,
    };
    const transaction = { file, openedAt: this.context.clock.now(), checkpointId: Number.POSITIVE_INFINITY };
    this.#transactions.push(transaction);
    return transaction;
  }

  #flush(file: StoredFile): void {
    if (this.#text === '') return;
    const bytes = Buffer.from(this.#text);
    this.#text = '';
    file.bytes += bytes.length;
    file.crc = crc32(bytes, file.crc);
    this.#unwrittenBytes += bytes.length;
    this.enqueue(async () => {
      await this.context.disk.append(join(this.context.directory, file.name), bytes);
      this.#unwrittenBytes -= bytes.length;
    });
  }

  #close(): void {
    if (!this.#open) return;
    const { file } = this.#open;
    this.#open = undefined;
    this.#flush(file);
    this.enqueue(() => this.context.disk.syncFile(join(this.context.directory, file.name)));
  }
}
