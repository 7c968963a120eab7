import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { request } from 'undici';
import { historyFile } from '../server/app/data-dir.js';
import { openHistory } from '../server/history/open.js';
import type { CheckpointPage } from '../server/model/queries.js';
import { percentile, sorted } from '../server/model/statistics.js';
import { startServerProcess, usageOf } from '../test/support/server-process.js';
import { fleetCheckpoint, fleetJobs, OPERATORS, runOf, SUBTASKS } from './support/fleet-data.js';
import { historyReads, JOB_PATH } from './support/history-reads.js';
import { cachedSeed, rowsWithDetail, seedFleet } from './support/seed-fleet.js';

const SMALL = 100_000;
const REQUESTS_PER_READ = 200;
const NEW_ROW_EVERY_MS = 50;

interface Measured {
  p95ByRead: Record<string, number>;
  firstReplyMs: number;
  peakMegabytes: number;
  recordP50Ms: number;
  exportMegabytesPerSecond: number;
  logMegabytes: number;
}

async function bodyOf(url: string): Promise<string> {
  const { statusCode, body } = await request(url);
  const text = await body.text();
  if (statusCode !== 200) throw new Error(`${url} answered ${statusCode}: ${text}`);
  return text;
}

/** Every other row goes to the largest job, each with its detail. Returns how long each took to record. */
async function keepRecording(dataDir: string, checkpoints: number, signal: AbortSignal): Promise<number[]> {
  const history = await openHistory(historyFile(dataDir));
  const jobs = fleetJobs(checkpoints, Date.now());
  const known = new Map((await history.knownRuns(jobs[0]!.runs[0]!.event.run.source)).map((run) => [run.name, run]));
  const times: number[] = [];
  for (let turn = 0; !signal.aborted; turn++) {
    const job = jobs[turn % 2 ? 0 : (turn / 2) % jobs.length]!;
    const run = { ...runOf(job, job.rows).event.run, startedAt: known.get(job.name)!.startedAt };
    const row = job.rows + turn;
    const checkpoint = fleetCheckpoint({ ...job, startsAt: Date.now() - row * job.intervalMs }, row, true);
    const startedAt = performance.now();
    await history.record([{ kind: 'checkpoint', run, checkpoint }]);
    times.push(performance.now() - startedAt);
    await sleep(NEW_ROW_EVERY_MS);
  }
  await history.close();
  return times;
}

/** Downloads the largest job again and again. Returns megabytes a second. */
async function keepExporting(url: string, signal: AbortSignal): Promise<number> {
  const startedAt = performance.now();
  let bytes = 0;
  while (!signal.aborted) {
    for await (const chunk of (await request(`${url}${JOB_PATH}/export`)).body) {
      bytes += chunk.length;
      if (signal.aborted) break;
    }
  }
  return bytes / 1000 / (performance.now() - startedAt);
}

async function timeReads(url: string, newest: CheckpointPage['checkpoints'][number]): Promise<Record<string, number>> {
  const get = async <Reply>(path: string): Promise<Reply> => JSON.parse(await bodyOf(url + path));
  const reads = Object.entries(historyReads({ endsAt: newest.triggerTimestamp, lastId: newest.id, get }));
  const times = reads.map((): number[] => []);
  for (let n = 0; n < REQUESTS_PER_READ; n++) {
    for (const [index, [, pathOf]] of reads.entries()) {
      const path = await pathOf(n);
      const startedAt = performance.now();
      await bodyOf(url + path);
      times[index]!.push(performance.now() - startedAt);
    }
  }
  return Object.fromEntries(reads.map(([name], index) => [name, percentile(sorted(times[index]!), 0.95)]));
}

async function measure(checkpoints: number): Promise<Measured> {
  const dataDir = mkdtempSync(join(tmpdir(), 'lens-bench-'));
  try {
    seedFleet(dataDir, checkpoints);
    const startedAt = performance.now();
    const { url, pid, stop } = await startServerProcess(['--no-samples'], { dataDir });
    const background = new AbortController();
    let measured: Omit<Measured, 'peakMegabytes'>;
    let peakMegabytes: number;
    try {
      await bodyOf(`${url}/api/jobs`);
      const firstReplyMs = performance.now() - startedAt;
      const [newest] = JSON.parse(await bodyOf(`${url}${JOB_PATH}/checkpoints?limit=1`)).checkpoints;
      const [recordTimes, exportMegabytesPerSecond, p95ByRead] = await Promise.all([
        keepRecording(dataDir, checkpoints, background.signal),
        keepExporting(url, background.signal),
        timeReads(url, newest).finally(() => background.abort()),
      ]);
      const logMegabytes = statSync(`${historyFile(dataDir)}-wal`).size / 1e6;
      const recordP50Ms = percentile(sorted(recordTimes), 0.5);
      measured = { p95ByRead, firstReplyMs, recordP50Ms, exportMegabytesPerSecond, logMegabytes };
    } finally {
      background.abort();
      peakMegabytes = usageOf(pid).peakMb;
      await stop();
    }
    return { ...measured, peakMegabytes };
  } finally {
    rmSync(dataDir, { recursive: true, force: true });
  }
}

/** Every page of the file that is not subtask detail counts against the checkpoints. */
function storage(checkpoints: number): { perCheckpoint: number; perSubtask: number } {
  const file = cachedSeed(checkpoints);
  const db = new Database(file);
  const detailBytes = db
    .prepare(
      `SELECT sum((SELECT pgsize FROM dbstat WHERE dbstat.name = s.name AND aggregate = 1))
       FROM sqlite_schema AS s WHERE tbl_name = 'details'`,
    )
    .pluck()
    .get() as number;
  db.close();
  return {
    perCheckpoint: (statSync(file).size - detailBytes) / checkpoints,
    perSubtask: detailBytes / (rowsWithDetail(checkpoints) * OPERATORS * SUBTASKS),
  };
}

const round = (value: number): number => Number(value.toFixed(1));
const against = (measured: number, target: number): object => ({
  measured: round(measured),
  target: round(target),
  met: measured <= target,
});

const checkpoints = Number(process.argv[2] ?? 10_000_000);
for (const size of [SMALL, checkpoints]) cachedSeed(size);
const small = await measure(SMALL);
const large = await measure(checkpoints);
const { perCheckpoint, perSubtask } = storage(checkpoints);

console.log(`Milliseconds at p95 on ${checkpoints.toLocaleString('en')} checkpoints`);
console.table(
  Object.fromEntries(
    Object.entries(large.p95ByRead).map(([name, p95]) => {
      const onSmall = small.p95ByRead[name]!;
      return [name, { 'on 100,000': round(onSmall), ...against(p95, Math.min(50, Math.max(10, 2 * onSmall))) }];
    }),
  ),
);
console.table({
  'bytes a checkpoint': against(perCheckpoint, 200),
  'bytes a subtask': against(perSubtask, 40),
  'start to first reply, ms': against(large.firstReplyMs, 1000),
  'peak server memory, MB': against(large.peakMegabytes, 200),
  'one row with detail recorded, median ms': { measured: round(large.recordP50Ms) },
  'export, MB a second': { measured: round(large.exportMegabytesPerSecond) },
  'write-ahead log, MB': { measured: round(large.logMegabytes) },
});
