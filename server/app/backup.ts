import { existsSync } from 'node:fs';
import { mkdir, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { History } from '../model/history.js';
import { refusal } from '../text/refusal.js';
import { serverText } from '../text/server.js';

/** Copies the history to `file`, or else to a dated file under the data directory. */
export async function backUp(
  history: History,
  dataDir: string,
  file?: string,
): Promise<{ path: string; sizeBytes: number }> {
  const stamp = new Date().toISOString().replace(/[-:.]/g, '');
  const path = file ? resolve(file) : resolve(dataDir, 'backups', `history-${stamp}.sqlite`);
  if (existsSync(path)) throw refusal('conflict', serverText, (text) => text.backupExists(path));
  await mkdir(dirname(path), { recursive: true });
  await history.backup(path);
  return { path, sizeBytes: (await stat(path)).size };
}
