import { stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import type { History } from '../model/history.js';

/** Copies the history to `file`. A folder, by default one in the data directory, gets a dated file. */
export async function backUp(
  history: History,
  dataDir: string,
  file?: string,
): Promise<{ path: string; sizeBytes: number }> {
  const stamp = new Date().toISOString().replace(/[-:.]/g, '');
  const target = file || join(dataDir, 'backups', sep);
  const isFolder = /[\\/]$/.test(target) || (await stat(target).catch(() => undefined))?.isDirectory();
  const path = isFolder ? resolve(target, `history-${stamp}.sqlite`) : resolve(target);
  await history.backup(path);
  return { path, sizeBytes: (await stat(path)).size };
}
