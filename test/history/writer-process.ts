import { createInterface } from 'node:readline';
import { openHistory } from '../../server/history/open.js';
import { openStore } from '../../server/history/store/connect.js';
import { migrationsIn } from '../../server/history/store/migrate.js';
import type { SourceEvent } from '../../server/model/events.js';

// Another process on a history file, for tests to kill, or to give a small disk.
//   FILE                each line of input is a batch of events; it answers "ok" once that is stored, or with the error
//   FILE MIGRATIONS     applies the migrations in that directory

const [file, migrations] = process.argv.slice(2) as [string, string?];
if (migrations) {
  openStore(file, migrationsIn(migrations)).db.close();
} else {
  const history = await openHistory(file);
  for await (const line of createInterface({ input: process.stdin })) {
    const events: SourceEvent[] = JSON.parse(line);
    console.log(await history.record(events).then(() => 'ok', String));
  }
  await history.close();
}
