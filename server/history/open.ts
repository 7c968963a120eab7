import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { History } from '../model/history.js';
import { Copier } from './read/copier.js';
import { SqliteHistory } from './sqlite-history.js';
import { joinStore, openScratchStore, openStore } from './store/connect.js';
import { reopening } from './store/connection.js';
import { namingFaults } from './store/faults.js';
import { inPlace, Thread, type ThreadOptions } from './threads/thread.js';
import { Writer } from './write/writer.js';

const WRITER_THREAD: ThreadOptions = {
  script: new URL('./threads/writer-thread.js', import.meta.url),
  resourceLimits: { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 },
};
const COPIER_THREAD: ThreadOptions = {
  script: new URL('./threads/copier-thread.js', import.meta.url),
  resourceLimits: { maxYoungGenerationSizeMb: 3, maxOldGenerationSizeMb: 128 },
  idleLimitMs: 10_000,
};

/** Opens a history file, making or upgrading it where need be. Other processes may have it open too. */
export async function openHistory(path: string): Promise<History> {
  const file = resolve(path);
  const store = namingFaults(file, () => openStore(file));
  return new SqliteHistory(reopening(file, joinStore, store), {
    writes: new Thread<Writer>(file, WRITER_THREAD),
    exports: new Thread<Copier>(file, COPIER_THREAD),
    backups: new Thread<Copier>(file, COPIER_THREAD),
  });
}

/** A history for one command, which starts no thread and leaves nothing behind. */
export async function openScratchHistory(): Promise<History> {
  const store = openScratchStore();
  // Closing deletes it, so the writer must never do that.
  const writes = inPlace(new Writer({ file: tmpdir(), store: () => store, reset: () => {} }));
  const copier = inPlace(new Copier(store));
  return new SqliteHistory(reopening(tmpdir(), openScratchStore, store), { writes, exports: copier, backups: copier });
}
