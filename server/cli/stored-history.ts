import { existsSync } from 'node:fs';
import { historyFile } from '../app/data-dir.js';
import type { History } from '../model/history.js';
import { refusal } from '../text/refusal.js';
import { serverText } from '../text/server.js';
import { type DataDirFlags, dataDirOf } from './options.js';

/** Lends out the history that a data directory already holds, beside any server that is using it. */
export async function withStoredHistory(
  flags: DataDirFlags,
  use: (history: History, dataDir: string) => Promise<void>,
): Promise<void> {
  const dataDir = await dataDirOf(flags);
  if (!existsSync(historyFile(dataDir))) throw refusal('not-found', serverText, (text) => text.noHistory(dataDir));
  const { openHistory } = await import('../history/open.js');
  const history = await openHistory(historyFile(dataDir));
  await use(history, dataDir).finally(() => history.close());
}
