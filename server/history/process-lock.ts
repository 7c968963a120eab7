import Database from 'better-sqlite3';

/** Keeps each held lock from the garbage collector, which would release it. */
const held = new Set<Database.Database>();

/**
 * Takes SQLite's exclusive lock on an empty file, and returns how to release it; nothing if another holder has it.
 * The system drops the lock when its process dies, so unlike a pid file it is never stale.
 */
export function tryLock(file: string): (() => void) | undefined {
  const database = new Database(file, { timeout: 0 });
  try {
    database.pragma('journal_mode = MEMORY');
    database.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    database.close();
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
  held.add(database);
  return () => {
    held.delete(database);
    database.close();
  };
}
