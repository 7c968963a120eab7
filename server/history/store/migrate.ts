import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { historyText } from '../../text/history.js';
import { refusal } from '../../text/refusal.js';
import { codeOf } from './faults.js';
import type { Store } from './store.js';

/** "CkLn", in the header field that SQLite keeps for telling whose file this is. */
const APPLICATION_ID = 0x436b4c6e;

/** Migration N, counted from 1, takes the format from N - 1 to N. */
export const migrationsIn = (directory: string): string[] =>
  readdirSync(directory)
    .filter((name) => /^\d{3}-.*\.sql$/.test(name))
    .sort()
    .map((name) => join(directory, name));

/** The format of our own database, 0 for an empty one. Anything else is refused. It only reads. */
export function formatOf(store: Store, newestFormat: number): number {
  const file = store.db.name;
  const header = readHeader(store);
  if (header?.owner === 0 && header.tables === 0) return 0;
  if (header?.owner !== APPLICATION_ID) throw refusal('conflict', historyText, (text) => text.foreign(file));
  if (header.format > newestFormat) {
    throw refusal('conflict', historyText, (text) => text.newer(file, header.format, newestFormat));
  }
  return header.format;
}

function readHeader(store: Store): { owner: number; format: number; tables: number } | undefined {
  try {
    return store.row(
      `SELECT application_id AS owner, user_version AS format, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    );
  } catch (error) {
    if (codeOf(error) === 'SQLITE_NOTADB') return undefined;
    throw error;
  }
}

export function migrate(store: Store, migrations: string[]): void {
  let format = formatOf(store, migrations.length);
  // Both are fixed by the first write. Pages of 8 kB waste less around packed detail than pages of 4 kB.
  if (format === 0) store.db.exec('PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL');
  while (format < migrations.length) format = store.write(() => applyNext(store, migrations));
}

function applyNext(store: Store, migrations: string[]): number {
  // Asked again under the lock, because another process may be migrating too.
  const format = formatOf(store, migrations.length);
  if (format === migrations.length) return format;
  store.db.exec(readFileSync(migrations[format]!, 'utf8'));
  store.db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${format + 1}`);
  return format + 1;
}
