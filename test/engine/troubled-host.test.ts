import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { BACKLOG_CAPACITY, Backlog } from '../../server/engine/threads/backlog.js';
import { jobEvents } from '../support/events.js';
import { scratchDir, testServer } from '../support/server.js';
import { checkpointFast, FROM_SOURCE, startServerProcess } from '../support/server-process.js';

const HOUR = 3_600_000;

async function serve(dataDir, env = {}) {
  const server = await startServerProcess([], { program: FROM_SOURCE, dataDir, env });
  onTestFinished(() => void server.stop('SIGKILL'));
  const rows = async () => (await server.api('/jobs/ledger/checkpoints?limit=1000')).checkpoints;
  const checkpointsMore = async () => {
    const before = (await rows()).length;
    await expect.poll(async () => (await rows()).length).toBeGreaterThan(before + 3);
  };
  return { ...server, rows, checkpointsMore };
}

test('what jobs do while history is locked is recorded afterwards', async () => {
  const server = await serve(scratchDir());
  await server.api('/jobs/customer-profiles/commands', { kind: 'cancel' });
  const other = new Database(join(server.dataDir, 'history.sqlite'));
  other.exec('BEGIN IMMEDIATE');
  await expect.poll(async () => (await fetch(`${server.url}/healthz`)).status).toBe(503);
  await checkpointFast(server, 'ledger');
  await server.api('/jobs/unique-visitors/commands', { kind: 'cancel' });
  other.close();

  await server.checkpointsMore();
  await expect
    .poll(async () => Object.fromEntries((await server.api('/jobs')).jobs.map(({ id, state }) => [id, state])))
    .toEqual({ ledger: 'RUNNING', 'unique-visitors': 'CANCELED', 'customer-profiles': 'CANCELED' });
  const ids = (await server.rows()).map(({ id }) => id);
  expect(ids).toHaveLength(ids[0]);
});

test('history stays in order when the clock jumps ahead and back, and through a restart', async () => {
  const dataDir = scratchDir();
  const [shiftFile, preload] = [join(dataDir, 'shift'), join(dataDir, 'shifted-clock.cjs')];
  const shift = (ms) => {
    writeFileSync(`${shiftFile}.new`, String(ms));
    renameSync(`${shiftFile}.new`, shiftFile);
  };
  const shifted = `Number(require('node:fs').readFileSync(${JSON.stringify(shiftFile)}, 'utf8'))`;
  writeFileSync(preload, `const { now } = Date; Date.now = () => now() + ${shifted};`);
  const env = { NODE_OPTIONS: `--require ${preload}` };
  shift(0);
  const first = await serve(dataDir, env);
  await first.api('/jobs/customer-profiles/commands', { kind: 'cancel' });
  await checkpointFast(first, 'ledger');
  await first.api('/jobs/ledger/commands', { kind: 'fault', fault: 'slow-flush', on: true });
  await expect.poll(async () => (await first.rows())[0]?.status).toBe('IN_PROGRESS');
  shift(5 * HOUR);
  await first.api('/jobs/ledger/commands', { kind: 'fault', fault: 'slow-flush', on: false });
  await first.checkpointsMore();
  shift(-3 * HOUR);
  await first.checkpointsMore();
  await first.stop();

  const second = await serve(dataDir, env);
  await second.checkpointsMore();
  const rows = await second.rows();
  const ids = rows.map(({ id }) => id);
  expect(ids).toEqual(ids.toSorted((a, b) => b - a));
  expect(rows.filter(({ endToEndDuration }) => endToEndDuration > HOUR)).toEqual([]);
  await second.api('/jobs/ledger/commands', { kind: 'cancel' });
  expect((await second.api('/jobs/ledger')).state).toBe('CANCELED');
});

test('a backlog past its capacity keeps the latest state, and marks what it dropped', async () => {
  const { record, services } = await testServer();
  const job = jobEvents({ source: 'samples' });
  const backlog = new Backlog();
  backlog.add(job.run());
  for (let id = 1; id < BACKLOG_CAPACITY + 10; id++) backlog.add(job.completed(id));
  backlog.add(job.run({ state: 'CANCELED' }));
  for (let batch = backlog.oldest(5000); batch.length > 0; batch = backlog.oldest(5000)) {
    await record(batch);
    backlog.remove(batch.length);
  }
  const { history } = services.lens;
  expect(await history.jobs()).toMatchObject([{ state: 'CANCELED', recorded: { total: BACKLOG_CAPACITY - 1 } }]);
  expect(await history.incidents('orders', {})).toMatchObject([{ firstId: BACKLOG_CAPACITY, missing: 10 }]);
});
