import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { History } from '../model/history.js';
import { Exporter } from './read/export.js';
import { SqliteHistory } from './sqlite-history.js';
import { openScratchStore, openStore } from './store/connect.js';
import { namingFaults } from './store/faults.js';
import { inPlace, Thread } from './threads/thread.js';
import { Writer } from './write/writer.js';

const EXPORT_THREAD_IDLE_MS = 10_000;

/** Opens a history file, making or upgrading it where need be. Other processes may have it open too. */
export async function openHistory(path: string): Promise<History> {
  const file = resolve(path);
  return new SqliteHistory(
    namingFaults(file, () => openStore(file)),
    new Thread<Writer>(new URL('./threads/writer-thread.js', import.meta.url), file),
    new Thread<Exporter>(new URL('./threads/export-thread.js', import.meta.url), file, EXPORT_THREAD_IDLE_MS),
  );
}

/** A history for one command, which starts no thread and leaves nothing behind. */
export async function openScratchHistory(): Promise<History> {
  const store = openScratchStore();
  const writer = new Writer({ file: tmpdir(), open: () => store, discard: () => {} });
  return new SqliteHistory(store, inPlace(writer), inPlace(new Exporter(store)));
}
