import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { History } from '../model/history.js';

/** Copies the history to `file`, or else to a dated file under the data directory. */
export async function backUp(
  history: History,
  dataDir: string,
  file?: string,
): Promise<{ path: string; sizeBytes: number }> {
  const stamp = new Date().toISOString().replace(/[-:.]/g, '');
  const path = file ? resolve(file) : resolve(dataDir, 'backups', `history-${stamp}.sqlite`);
  await history.backup(path);
  return { path, sizeBytes: (await stat(path)).size };
}
