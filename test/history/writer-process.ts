import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { openHistory } from '../../server/history/open.js';
import { openStore } from '../../server/history/store/connect.js';
import { migrationsIn } from '../../server/history/store/migrate.js';
import type { SourceEvent } from '../../server/model/events.js';

// Another process on a history file, for tests to kill, or to give a small disk. Each line of input is a batch of
// events; it answers "ok" once that is stored, or with the error. With --migrations it applies those and ends.

const NOBODY = 65_534;
const options = { migrations: { type: 'string' }, unprivileged: { type: 'boolean' } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const file = positionals[0]!;

if (values.migrations) {
  openStore(file, migrationsIn(values.migrations)).db.close();
} else {
  // Root may write to any file.
  if (values.unprivileged && process.getuid?.() === 0) process.seteuid!(NOBODY);
  const history = await openHistory(file);
  for await (const line of createInterface({ input: process.stdin })) {
    const events: SourceEvent[] = JSON.parse(line);
    console.log(await history.record(events).then(() => 'ok', String));
  }
  await history.close();
}
