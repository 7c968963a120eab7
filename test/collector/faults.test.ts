import { describe, test } from 'vitest';
import { MISBEHAVIOURS, StandInFlink } from '../support/flink-stand-in.js';
import { POLLS, range, twiceMore, watching } from './watching.js';

const FAULTS = [
  ['hangs', /no whole reply within/],
  ['drips', /no whole reply within/],
  ['cutConnection', /failed before the reply ended/],
  ['cutJson', /cut short/],
  ['otherJson', /not what Flink sends/],
  ['signInPage', /web page/],
  ['gatewayPage', /HTTP 502/],
  ['electing', /electing a leader/],
  ['denies', /refused access \(HTTP 401\)/],
  ['redirectsForEver', /redirects too often/],
] as const;

describe.concurrent('a Flink that misbehaves', () => {
  test.for(FAULTS)('%s: the cause is named, and history carries on after it', async ([fault, cause], context) => {
    const { expect } = context;
    const { flink, watch, ids, gaps, runs } = await watching(context);
    const job = flink.submit();
    job.checkpoint(2);
    const source = await watch({ timeoutMs: 2000 });
    await expect.poll(ids).toEqual([1, 2]);
    flink.misbehave = () => MISBEHAVIOURS[fault];
    await expect.poll(() => source.status().problem?.en).toMatch(cause);
    expect(source.status()).toMatchObject({
      lastContactAt: expect.any(Number),
      problem: { zh: expect.stringMatching(/\p{Script=Han}/u) },
    });
    await expect.poll(() => source.status().state).toBe('unreachable');
    job.checkpoint(3);
    flink.misbehave = () => undefined;
    await expect.poll(ids).toEqual(range(1, 5));
    await expect.poll(() => source.status()).not.toHaveProperty('problem');
    expect([await gaps(), await runs()]).toMatchObject([[], [{ state: 'RUNNING' }]]);
  });

  test('an endless reply about one job is cut off and reported, and the other job is still read', async (context) => {
    const { expect } = context;
    const { flink, watch, ids } = await watching(context);
    const [bad, good] = [flink.submit({ name: 'bad' }), flink.submit()];
    flink.misbehave = (path) => (path === `/jobs/${bad.id}/checkpoints` ? MISBEHAVIOURS.endless : undefined);
    const source = await watch({ timeoutMs: 60_000 });
    await expect
      .poll(() => source.status())
      .toMatchObject({ state: 'ok', problem: { en: expect.stringMatching(/limit of 32 MB/) } });
    good.checkpoint();
    await expect.poll(ids).toEqual([1]);
  });

  test('a cluster that hangs holds up neither another cluster nor stopping', async (context) => {
    const { flink, watch, ids } = await watching(context);
    const hung = await StandInFlink.start();
    context.onTestFinished(() => hung.close());
    hung.misbehave = () => MISBEHAVIOURS.hangs;
    const stuck = await watch({ name: 'stuck', url: hung.url, timeoutMs: 600_000 });
    flink.submit().checkpoint();
    await watch();
    await context.expect.poll(ids).toEqual([1]);
    context.expect(stuck.status().state).toBe('connecting');
    await stuck.stop();
  });

  test('a gateway that forbids the configuration and the vertices costs only those', async (context) => {
    const { flink, watch, subtasksOf, runs } = await watching(context);
    flink.submit().checkpoint();
    flink.misbehave = (path) => (/jobmanager|vertices|exceptions/.test(path) ? MISBEHAVIOURS.denies : undefined);
    await watch();
    await context.expect.poll(() => subtasksOf(1)).toHaveLength(4);
    await context.expect.poll(runs).toMatchObject([{ flinkVersion: '1.20.1', settings: { intervalMs: 100 } }]);
  });

  test('a job id that would lead to another path is never requested', async (context) => {
    const { flink, watch } = await watching(context);
    const job = flink.submit();
    flink.submit({ id: `${job.id}/yarn-cancel?` });
    await watch();
    await twiceMore(flink, POLLS);
    context.expect(flink.count(/yarn-cancel/)).toBe(0);
  });

  test('short of budget, failed and slow checkpoints get their detail first', async (context) => {
    const { expect } = context;
    const { flink, watch, subtasksOf } = await watching(context);
    const job = flink.submit({ intervalMs: 30_000 });
    job.checkpoint(4);
    job.checkpoint(1, { status: 'FAILED' });
    job.checkpoint(1, { durationMs: 9000 });
    job.checkpoint(4);
    await watch({ requestBudget: 6 });
    await expect.poll(() => subtasksOf(10)).toHaveLength(4);
    const asked = flink.requests.flatMap(({ path }) => /details\/(\d+)$/.exec(path)?.[1] ?? []);
    // The first request may find the budget unspent, and go at once.
    expect(asked.slice(0, 3)).toEqual(expect.arrayContaining(['5', '6']));
  });
});

test("a fast job's detail does not wait behind the old checkpoints of slow jobs", async (context) => {
  const { flink, watch, subtasksOf } = await watching(context);
  const slow = { intervalMs: 30_000, firstAfterMs: 0, ageMs: 300_000, operators: 8 };
  for (let count = 0; count < 10; count++) flink.submit({ ...slow, name: `slow-${count}` });
  const fast = flink.submit();
  await watch({ requestBudget: 30 });
  await context.expect.poll(() => flink.count(/details/)).toBeGreaterThan(0);
  fast.checkpoint();
  await context.expect.poll(() => subtasksOf(1)).toHaveLength(4);
  context.expect(flink.count(/details\/\d+$/)).toBeLessThan(50);
});

describe.concurrent('triggers', () => {
  const answering = (json) => (path) =>
    path.endsWith('/f00d') ? (response) => response.end(JSON.stringify(json)) : undefined;

  async function running(context, config, standIn?) {
    const { flink, watch } = await watching(context, standIn);
    const handle = { name: 'orders', flinkJobId: flink.submit().id };
    const source = await watch(config);
    await context.expect.poll(() => source.status().state).toBe('ok');
    return { flink, source, handle };
  }

  test('are refused without the flag, and nothing is sent', async (context) => {
    const { flink, source, handle } = await running(context, {});
    context.expect(source.controls(handle).commands).toEqual([]);
    await context.expect(source.command(handle, { kind: 'savepoint' })).rejects.toMatchObject({ kind: 'forbidden' });
    context.expect(flink.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  test('the flag allows snapshots of a running job, and nothing else', async (context) => {
    const { expect } = context;
    const { flink, source, handle } = await running(context, { allowTriggers: true }, { version: '1.16.3' });
    expect(source.controls(handle).commands).toEqual(['savepoint']);
    flink.misbehave = answering({
      status: { id: 'COMPLETED' },
      operation: { location: 's3://k:s@bucket/savepoint-1' },
    });
    expect(await source.command(handle, { kind: 'savepoint' })).toEqual({ path: 's3://bucket/savepoint-1' });
    await expect(source.command(handle, { kind: 'checkpoint' })).rejects.toThrow(/1\.17 or later/);
    await expect(source.command(handle, { kind: 'cancel' })).rejects.toMatchObject({ kind: 'invalid' });
    await expect(source.command({ ...handle, flinkJobId: 'f' }, { kind: 'savepoint' })).rejects.toThrow(/not running/);
  });

  test('a failure that Flink calls COMPLETED is a failure', async (context) => {
    const { flink, source, handle } = await running(context, { allowTriggers: true });
    const trace = 'java.lang.Exception: wrapped\n\tat A.b(A.java:1)\nCaused by: java.io.IOException: No space left\n';
    flink.misbehave = answering({ status: { id: 'COMPLETED' }, operation: { failureCause: { 'stack-trace': trace } } });
    await context.expect(source.command(handle, { kind: 'checkpoint' })).rejects.toThrow(/snapshot: No space left$/);
  });
});
