import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EngineSource } from '../../server/engine/source.js';
import { openHistory } from '../../server/history/open.js';
import type { JobCommand } from '../../server/model/controls.js';
import { SAMPLE_JOBS } from '../../server/samples/index.js';
import { LANGUAGES } from '../../server/text/catalogue.js';
import { sampleStory } from '../../server/text/samples.js';
import { scratchDir } from '../support/server.js';
import { checkLedger } from './ledger-output.js';

const EC = 'execution.checkpointing.';
const QUICK = { [`${EC}interval`]: '100 ms', [`${EC}min-pause`]: '0' };

/** One sample job on real threads, a real disk and a real history. */
async function engine(name: string, { dataDir = scratchDir(), options = QUICK, autoStart = true } = {}) {
  const sample = SAMPLE_JOBS.find((job) => job.name === name)!;
  const history = await openHistory(join(dataDir, 'history.sqlite'));
  const jobs = [{ ...sample, options: { ...sample.options, ...options }, storageBytesPerSecond: undefined }];
  const source = new EngineSource({ dataDir, jobs, autoStart });
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const emit = async (events) => void (await history.record(events));
  await source.start({ emit, known: await history.knownRuns(source.name), log });
  let closing;
  const close = () => (closing ??= source.stop().then(() => history.close()));
  onTestFinished(close);
  const handle = { name, flinkJobId: '' };
  const job = async () => (await history.job((await history.jobs())[0]!.id))!;
  const completed = async (count: number) => {
    await expect.poll(async () => (await job()).run.counts!.completed).toBeGreaterThanOrEqual(count);
    return (await job()).latest.completed!;
  };
  const incidents = async (kind) => (await history.incidents((await job()).id, {})).filter((one) => one.kind === kind);
  const command = (command: JobCommand) => source.command(handle, command);
  return { dataDir, history, job, completed, incidents, command, close, controls: () => source.controls(handle) };
}

function flipLastBit(path: string) {
  const bytes = readFileSync(path);
  bytes[bytes.length - 1]! ^= 1;
  writeFileSync(path, bytes);
}

test('every sample job has a story in each language', () => {
  for (const { name } of SAMPLE_JOBS)
    for (const language of LANGUAGES) expect(sampleStory(name, language)).toMatch(/.{40}/);
  expect(sampleStory('constructor', 'en')).toBeUndefined();
});

test('a checkpoint is recorded down to its subtasks, with the sizes of its real files', async () => {
  const { job, completed, history, dataDir, command, controls } = await engine('ledger');
  await completed(2);
  await expect.poll(() => controls().records).toBeGreaterThan(8000);
  const { checkpointId, path } = await command({ kind: 'savepoint' });
  const { checkpoint, run } = (await history.checkpoint((await job()).id, String(checkpointId)))!;
  expect(run.operators.map(({ name }) => name)).toEqual(['transfers', 'balances', 'statements']);
  expect(checkpoint).toMatchObject({
    status: 'COMPLETED',
    type: 'SAVEPOINT',
    externalPath: path,
    acknowledgedCount: 6,
  });
  const { subtasks } = checkpoint.operators!.find(({ operatorId }) => operatorId === run.operators[1]!.id)!;
  for (const { index, stateSize, startDelay, alignment, sync, async, endToEndDuration } of subtasks!) {
    expect(stateSize).toBe(readFileSync(join(path!, `${checkpointId}-balances-${index}.state`)).length);
    expect(startDelay! + alignment! + sync! + async!).toBeLessThanOrEqual(endToEndDuration! + 3);
  }
  const { loads } = (await history.evidence((await job()).id))!;
  for (const { busyRatio, idleRatio, backpressuredRatio } of loads
    .at(-1)!
    .operators.flatMap(({ subtasks }) => subtasks)) {
    expect(busyRatio! + idleRatio! + backpressuredRatio!).toBeCloseTo(1, 2);
  }
  expect(controls().output).toMatchObject({ sink: 'two-phase-commit', directory: join(dataDir, 'output', 'ledger') });
});

test('the ledger stays exact through a crash, new settings, rescaling, a suspension and a stop', async () => {
  const first = await engine('ledger');
  await first.completed(2);
  await first.command({ kind: 'fault', fault: 'task-crash', on: true });
  await expect.poll(() => first.incidents('exception')).not.toEqual([]);
  await first.command({ kind: 'fault', fault: 'task-crash', on: false });
  await expect.poll(() => first.incidents('restore')).not.toEqual([]);
  const options = { 'parallelism.default': '16', [`${EC}unaligned.enabled`]: 'true', [`${EC}incremental`]: 'true' };
  await first.command({ kind: 'configure', options });
  await first.command({ kind: 'fault', fault: 'slow-operator', on: true });
  await expect.poll(async () => (await first.completed(1)).persistedData).toBeGreaterThan(0);
  await first.close();

  const second = await engine('ledger', { dataDir: first.dataDir });
  await second.completed(1);
  expect((await second.job()).run.settings).toMatchObject({ parallelism: 16, unaligned: true });
  const { path: from } = await second.command({ kind: 'stop' });
  await second.command({ kind: 'start', from, options: { 'parallelism.default': '3' } });
  await second.completed(2);
  await second.command({ kind: 'stop' });
  const runs = await second.history.runs((await second.job()).id);
  expect(runs.map(({ state }) => state)).toEqual(['FINISHED', 'FINISHED', 'SUSPENDED', 'SUSPENDED']);
  expect(checkLedger(join(first.dataDir, 'output', 'ledger'))).toBeGreaterThan(8000);
});

test('a canceled job stays canceled, and without autoStart nothing starts', async () => {
  const idle = await engine('ledger', { autoStart: false });
  expect(await idle.history.jobs()).toEqual([]);
  await expect(idle.command({ kind: 'savepoint' })).rejects.toMatchObject({ kind: 'conflict' });
  await idle.command({ kind: 'start' });
  await expect(idle.command({ kind: 'start' })).rejects.toThrow('already been started');
  await idle.completed(1);
  await idle.command({ kind: 'cancel' });
  await idle.close();
  const later = await engine('ledger', { dataDir: idle.dataDir });
  expect((await later.job()).state).toBe('CANCELED');
  expect(later.controls()).toMatchObject({
    commands: expect.arrayContaining(['start']),
    snapshots: [{ needsFreshOutput: false }],
  });
});

test('what a killed process left in progress is settled by what is on disk', async () => {
  const first = await engine('ledger', { options: { [`${EC}enabled`]: 'false' }, autoStart: true });
  await expect.poll(async () => (await first.job()).state).toBe('RUNNING');
  await first.command({ kind: 'checkpoint' });
  const { triggerTimestamp } = await first.completed(1);
  await first.close();
  for (const name of readdirSync(first.dataDir)) if (name.startsWith('history')) rmSync(join(first.dataDir, name));
  const history = await openHistory(join(first.dataDir, 'history.sqlite'));
  const run = { source: 'samples', flinkJobId: 'a'.repeat(32), startedAt: triggerTimestamp - 10 };
  const inProgress = (id) => ({
    id,
    triggerTimestamp: triggerTimestamp + id - 1,
    status: 'IN_PROGRESS',
    origin: 'statistics',
  });
  await history.record([
    { kind: 'run', run, observedAt: triggerTimestamp, name: 'ledger', state: 'RUNNING' },
    ...[1, 2].map((id) => ({ kind: 'checkpoint', run, checkpoint: inProgress(id) })),
  ]);
  await history.close();

  const second = await engine('ledger', { dataDir: first.dataDir, autoStart: false });
  const { id, state } = await second.job();
  expect(state).toBe('SUSPENDED');
  expect((await second.history.checkpoints(id, {})).checkpoints).toMatchObject([
    { id: 2, status: 'FAILED', failure: { reason: 'CHECKPOINT_COORDINATOR_SUSPEND' } },
    { id: 1, status: 'COMPLETED' },
  ]);
});

test.each([
  ['a changed state file', (root, id) => join(root, `checkpoints/shared/${id}-balances-1.state`), flipLastBit],
  ['changed metadata', (root, id) => join(root, `checkpoints/chk-${id}/_metadata`), flipLastBit],
  ['missing metadata', (root, id) => join(root, `checkpoints/chk-${id}/_metadata`), rmSync],
  ['a missing record', (root) => join(root, '_job'), rmSync],
])('%s is named, and the job starts neither empty nor from an older checkpoint', async (_, pathOf, damage) => {
  const first = await engine('ledger', { options: { ...QUICK, [`${EC}num-retained`]: '3' } });
  await first.completed(3);
  await first.close();
  const path = pathOf(join(first.dataDir, 'state', 'ledger'), first.controls().snapshots![0]!.checkpointId);
  const output = readdirSync(first.controls().output!.directory!);
  damage(path);
  const second = await engine('ledger', { dataDir: first.dataDir });
  await expect.poll(async () => (await second.job()).state).toBe('FAILED');
  expect(await second.incidents('exception')).toMatchObject([{ stackTrace: expect.stringContaining(path) }]);
  const from = first.controls().snapshots![0]!.path;
  await expect(second.command({ kind: 'start', from })).rejects.toThrow(path);
  expect(readdirSync(first.controls().output!.directory!)).toEqual(output);
  expect(existsSync(first.controls().snapshots![2]!.path)).toBe(true);
});

test.runIf(existsSync('/dev/full'))('a full disk fails the checkpoint, and the next one succeeds', async () => {
  const { job, command, dataDir } = await engine('ledger', { options: { [`${EC}enabled`]: 'false' }, autoStart: true });
  await expect.poll(async () => (await job()).state).toBe('RUNNING');
  await command({ kind: 'checkpoint' });
  symlinkSync('/dev/full', join(dataDir, 'state/ledger/_job.pending'));
  await expect(command({ kind: 'checkpoint' })).rejects.toThrow(/Failure to finalize.*ENOSPC/);
  expect(await job()).toMatchObject({
    state: 'RUNNING',
    latest: { failed: { failure: { reason: 'FINALIZE_CHECKPOINT_FAILURE' } } },
  });
  rmSync(join(dataDir, 'state/ledger/_job.pending'));
  expect(await command({ kind: 'checkpoint' })).toMatchObject({ checkpointId: 3 });
});

test('the storage speed limit bounds how fast state is written, and can be removed', async () => {
  const { job, command, controls, completed } = await engine('ledger');
  await completed(1);
  await expect.poll(() => controls().records).toBeGreaterThan(8000);
  await command({ kind: 'storage-limit', bytesPerSecond: 30_000 });
  expect(controls().storageBytesPerSecond).toBe(30_000);
  await command({ kind: 'savepoint' });
  const { endToEndDuration, stateSize } = (await job()).latest.savepoint!;
  expect(endToEndDuration).toBeGreaterThan((0.9 * 1000 * stateSize!) / 2 / 30_000);
  await command({ kind: 'storage-limit' });
  expect(controls().storageBytesPerSecond).toBeUndefined();
});

test('concurrent snapshots that would fill the memory fail, and the job goes on', async () => {
  const { job, command, controls } = await engine('customer-profiles', { options: { [`${EC}enabled`]: 'false' } });
  await expect.poll(() => controls().records).toBeGreaterThan(60_000);
  await command({ kind: 'storage-limit', bytesPerSecond: 1 });
  // Eight copies of 140 MB pass 1 GiB.
  const held = Array.from({ length: 8 }, () => command({ kind: 'savepoint' }).catch(({ message }) => message));
  await expect(command({ kind: 'savepoint' })).rejects.toThrow('too much memory');
  expect(await job()).toMatchObject({ state: 'RUNNING', run: { counts: { inProgress: 8, failed: 1 } } });
  await command({ kind: 'cancel' });
  expect(await Promise.all(held)).toEqual(Array(8).fill(expect.stringContaining('suspending')));
});
