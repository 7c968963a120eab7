import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { historyFile } from '../../server/app/data-dir.js';
import { openStore } from '../../server/history/store/connect.js';
import { migrationsIn } from '../../server/history/store/migrate.js';
import { recordEvents } from '../../server/history/write/recording.js';
import type { SourceEvent } from '../../server/model/events.js';
import { packageFile } from '../../server/package-files.js';
import { type FleetJob, fleetCheckpoint, fleetJobs, runOf } from './fleet-data.js';

const MOST_WITH_DETAIL = 100_000;
const ROWS_PER_ROUND = 100_000;
const DETAILED_ROWS_PER_ROUND = 1000;
/** After this the newest rows are no longer recent, and the seed is made again. */
const CACHE_LIFE_MS = 24 * 3600_000;

/** The newest tenth of the rows, and at most 100,000, have subtask detail. */
export const rowsWithDetail = (checkpoints: number): number => Math.min(MOST_WITH_DETAIL, checkpoints / 10);

/** Makes `dataDir` a data directory with 200 jobs and a month of history. The seed is cached in the temp directory. */
export function seedFleet(dataDir: string, checkpoints: number): void {
  mkdirSync(dataDir, { recursive: true });
  copyFileSync(cachedSeed(checkpoints), historyFile(dataDir));
}

export function cachedSeed(checkpoints: number): string {
  const recipe = createHash('sha256');
  for (const source of [...migrationsIn(packageFile('migrations')), packageFile('bench/support/fleet-data.ts')]) {
    recipe.update(readFileSync(source));
  }
  const file = join(tmpdir(), 'checkpoint-lens-seeds', `${checkpoints}-${recipe.digest('hex').slice(0, 12)}.sqlite`);
  if (Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < CACHE_LIFE_MS) return file;
  const partial = `${file}.${process.pid}`;
  try {
    writeSeed(partial, checkpoints);
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
  return file;
}

/** Goes through the product's own recording, with all jobs advancing together, so that pages fill as they do in use. */
function writeSeed(file: string, checkpoints: number): void {
  const store = openStore(file);
  store.db.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000');
  const jobs = fleetJobs(checkpoints, Date.now());
  store.write(() =>
    recordEvents(
      store,
      jobs.flatMap((job) => job.runs.map((run) => run.event)),
    ),
  );
  const plain = checkpoints - rowsWithDetail(checkpoints);
  for (let done = 0, next = 0; done < checkpoints; done = next) {
    next =
      done < plain ? Math.min(plain, done + ROWS_PER_ROUND) : Math.min(checkpoints, done + DETAILED_ROWS_PER_ROUND);
    store.write(() => {
      for (const job of jobs)
        recordEvents(store, eventsBetween(job, done / checkpoints, next / checkpoints, done >= plain));
    });
    if (next % 1_000_000 === 0) console.error(`Seeded ${next / 1_000_000} of ${checkpoints / 1_000_000} million`);
  }
  store.db.pragma('journal_mode = WAL');
  store.db.close();
}

function eventsBetween(job: FleetJob, fromShare: number, toShare: number, withDetail: boolean): SourceEvent[] {
  const events: SourceEvent[] = [];
  for (let row = Math.round(fromShare * job.rows); row < Math.round(toShare * job.rows); row++) {
    events.push({
      kind: 'checkpoint',
      run: runOf(job, row).event.run,
      checkpoint: fleetCheckpoint(job, row, withDetail),
    });
  }
  return events;
}
