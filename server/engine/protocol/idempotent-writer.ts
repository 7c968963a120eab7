import { join } from 'node:path';
import type { Fields } from '../state/rows.js';
import { replaceFile, type StoredFile } from '../storage/files.js';
import { OutputWriter } from './output-writer.js';

const FLUSH_AFTER_MS = 500;

/**
 * Keeps one file for each key, holding its latest line. A replay writes the same values again, so the result is right
 * with no transaction, and output never waits for a checkpoint. Readers may see a value go back after a failure.
 */
export class IdempotentWriter extends OutputWriter {
  /** Only the latest line of a key is held, so a slow disk makes nothing pile up. */
  readonly congested = false;
  waitingSince: number | undefined;
  #latest = new Map<string | number, string>();

  write(line: string, record: Fields): void {
    if (this.waitingSince === undefined) {
      this.waitingSince = this.context.clock.now();
      this.context.clock.after(FLUSH_AFTER_MS, () => this.enqueue(() => this.#flush()));
    }
    this.#latest.set(record.key!, line);
  }

  prepare(): () => Promise<StoredFile[]> {
    const { disk, directory } = this.context;
    const durable = this.enqueue(() => this.#flush().then(() => disk.syncDirectory(directory)));
    return () => durable.then(() => []);
  }

  commit(): void {}

  async #flush(): Promise<void> {
    const { clock, disk, directory } = this.context;
    const { waitingSince } = this;
    if (waitingSince === undefined) return;
    const lines = [...this.#latest];
    this.#latest = new Map();
    this.waitingSince = undefined;
    for (const [key, line] of lines) await replaceFile(disk, join(directory, `${encodeURIComponent(key)}.json`), line);
    this.lastWaitMs = Math.max(0, clock.now() - waitingSince);
  }
}
