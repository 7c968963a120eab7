import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { importFiles } from '../../server/app/import-files.js';
import { jobConfigReply } from '../../server/flink/protocol/settings.js';
import { readJobConfig } from '../../server/flink/replies.js';
import { testServer } from '../support/server.js';
import { goodCheckpoint, JOB, lastReplies, OTHER_JOB, saved, T0, troubledLog } from './support.js';

async function serving(...contents: string[]) {
  const server = await testServer();
  if (contents.length > 0)
    await importFiles(
      server.record,
      contents.map((content) => saved(content)),
    );
  return { ...server, get: async (path: string) => (await server.api.inject(`/flink${path}`)).json() };
}

/** Each field's path and JSON type. */
const shapeOf = (json: unknown, path = ''): string[] =>
  typeof json === 'object' && json !== null
    ? [
        ...new Set(
          Object.entries(json).flatMap(([key, value]) => shapeOf(value, `${path}.${Array.isArray(json) ? '*' : key}`)),
        ),
      ]
    : [`${path}: ${typeof json}`];

/** What history does not store, or Flink 2 no longer gives. */
const NOT_SERVED =
  /slotSharingGroupId|accumulated-|object-reuse-mode|stream-graph|\.(endpoint|location|taskManagerId|execution-mode)|^\.(root-exception|all-exceptions|timestamp:|truncated)/;

describe.each([
  'crash-loop',
  'healthy-1.19',
  'slow-writer-expiring',
  'slow-writer-unaligned',
  'storage-errors-restart',
  'off',
])("against Flink's own replies for %s", (recording) => {
  const { flinkJobId, bodies, ofCluster, archive } = lastReplies(recording);

  test('the job endpoints have the same fields and types', async () => {
    const { get } = await serving(archive);
    const ofJob = ['', '/config', '/plan', '/exceptions'].map((path) => `/jobs/${flinkJobId}${path}`);
    for (const path of ['/config', '/jobs', '/jobs/overview', ...ofJob]) {
      const served = shapeOf(await get(path));
      const wanted = shapeOf(JSON.parse(ofCluster.get(path)!)).filter((field) => !NOT_SERVED.test(field));
      expect(
        wanted.filter((field) => !served.includes(field)),
        path,
      ).toEqual([]);
    }
  });

  test('the checkpoint endpoints give the same values', async () => {
    const { api, get } = await serving(archive);
    const checkpoints = `/jobs/${flinkJobId}/checkpoints`;
    expect((await api.inject(`/flink${checkpoints}/config`)).body).toBe(bodies.get('/checkpoints/config'));
    const [flink, served] = [JSON.parse(bodies.get('/checkpoints')!), await get(checkpoints)];
    expect(served.history.slice(0, flink.history.length)).toEqual(flink.history);
    expect([served.counts, served.latest]).toEqual([flink.counts, flink.latest]);
    expect(shapeOf(served.summary).map((field) => field.split(':')[0])).toEqual(
      shapeOf(flink.summary).map((field) => field.split(':')[0]),
    );
    if (flink.counts.completed > 0)
      expect(served.summary.end_to_end_duration).toMatchObject({
        ...flink.summary.end_to_end_duration,
        ...ANY_PERCENTILES,
      });

    for (const [path, body] of bodies) {
      const { summary, discarded: _changesLater, ...wanted } = JSON.parse(body);
      if (!path.includes('/details/') || wanted.status === 'IN_PROGRESS') continue;
      const reply = await get(`/jobs/${flinkJobId}${path}`);
      expect(reply, path).toMatchObject(wanted);
      if (summary && wanted.status === 'COMPLETED') expect(extremes(reply.summary), path).toEqual(extremes(summary));
    }
  });
});

const ANY_PERCENTILES = Object.fromEntries(
  ['p50', 'p90', 'p95', 'p99', 'p999'].map((name) => [name, expect.any(Number)]),
);
const extremes = (summary: unknown) => JSON.stringify(summary, (key, value) => (/^p\d/.test(key) ? undefined : value));

test('serves the long history, under /v1 too, and narrows it on request', async () => {
  const { get } = await serving(Array.from({ length: 1200 }, (_, index) => goodCheckpoint(index + 1)).join(''));
  const { counts, history, summary } = await get(`/v1/jobs/${JOB}/checkpoints`);
  expect([counts.completed, history.length, history[0].id, summary.end_to_end_duration.p99]).toEqual([
    1200, 1000, 1200, 300,
  ]);
  const oldest = await get(`/jobs/${JOB}/checkpoints?to=${T0 + 30_000}&limit=2`);
  expect(oldest.history.map(({ id }) => id)).toEqual([3, 2]);
  expect(await get(`/jobs/${JOB}/checkpoints/details/1`)).toMatchObject({ id: 1, end_to_end_duration: 300 });
});

test('gives what a log does not know as -1 or null, never 0', async () => {
  const { get } = await serving(troubledLog());
  const { latest, summary } = await get(`/jobs/${JOB}/checkpoints`);
  expect(latest.completed).toMatchObject({
    state_size: 5000,
    checkpointed_size: -1,
    num_subtasks: -1,
    discarded: null,
  });
  expect(summary.processed_data).toMatchObject({ max: -1, p50: 'NaN' });
  expect(await get(`/jobs/${JOB}/checkpoints/config`)).toMatchObject({ interval: 10_000, timeout: null });
  expect(await get(`/jobs/${JOB}/status`)).toEqual({ status: 'SUSPENDED' });
});

test("keeps each run to its own Flink job id, though ids repeat, and gives them all under the job's id", async () => {
  const { record, get } = await serving();
  for (const [index, flinkJobId] of [JOB, OTHER_JOB].entries()) {
    const run = { source: 'prod', flinkJobId, startedAt: T0 + index * 1e6 };
    const rows = Array.from({ length: 50 + index }, (_, at) => ({
      id: at + 1,
      triggerTimestamp: run.startedAt + 1000 * (at + 1),
    }));
    await record([
      {
        kind: 'run',
        run,
        observedAt: run.startedAt + 9e5,
        name: 'orders',
        state: 'CANCELED',
        endedAt: run.startedAt + 9e5,
      },
      ...rows.map((row) => ({
        kind: 'checkpoint' as const,
        run,
        checkpoint: { ...row, status: 'COMPLETED' as const, origin: 'statistics' as const },
      })),
    ]);
  }
  expect((await get('/jobs')).jobs.map(({ id }) => id)).toEqual([OTHER_JOB, JOB]);
  for (const [id, total] of [
    [JOB, 50],
    [OTHER_JOB, 51],
    ['orders', 101],
  ]) {
    expect((await get(`/jobs/${id}/checkpoints`)).counts.total).toBe(total);
  }
  for (const id of [1, 17, 50]) {
    expect((await get(`/jobs/${JOB}/checkpoints/details/${id}`)).trigger_timestamp).toBe(T0 + 1000 * id);
  }
  expect(await get(`/jobs/${JOB}/checkpoints/details/51`)).toHaveProperty('errors');
});

test.each([
  { restartStrategy: 'none' },
  { restartStrategy: 'fixed-delay', fixedDelayAttempts: 3, fixedDelayMs: 1500 },
  {
    restartStrategy: 'failure-rate',
    failureRateMaxFailures: 3,
    failureRateIntervalMs: 600_000,
    failureRateDelayMs: 10,
  },
  {
    restartStrategy: 'exponential-delay',
    backoffInitialMs: 1000,
    backoffMultiplier: 1.5,
    backoffMaxMs: 60_000,
    backoffResetMs: 3_600_000,
    backoffJitter: 0.1,
  },
])("words the strategy $restartStrategy so that a reader of Flink's prose gets it back", (settings) => {
  expect(readJobConfig(jobConfigReply({ flinkJobId: JOB, name: 'orders', settings } as never))).toEqual(settings);
});

test.each([
  ['GET', `/jobs/${OTHER_JOB}/checkpoints`, 404, `Job ${OTHER_JOB} not found`],
  ['GET', `/jobs/${JOB}/checkpoints/details/99`, 404, 'Could not find checkpointing statistics for checkpoint 99.'],
  ['GET', `/jobs/${JOB}/checkpoints/details/1/subtasks/abc`, 404, 'no checkpoint statistics for task abc'],
  ['GET', `/jobs/${JOB}/checkpoints?limit=1001`, 400, 'limit'],
  ['GET', '/taskmanagers', 404, 'Not found: /taskmanagers'],
  ['POST', `/jobs/${JOB}/savepoints`, 404, 'Not found'],
])("answers %s %s with an error in Flink's shape", async (method, path, status, words) => {
  const { api } = await serving(troubledLog());
  const reply = await api.inject({ method: method as 'GET', url: `/flink${path}` });
  expect([reply.statusCode, reply.json()]).toEqual([status, { errors: [expect.stringContaining(words)] }]);
});

test('needs the token like any other route', async () => {
  const { api } = await testServer({ access: { token: 'a-long-enough-token' } });
  const reply = await api.inject('/flink/jobs');
  expect([reply.statusCode, Object.keys(reply.json())]).toEqual([401, ['errors']]);
});

test('gives a reply or a clear refusal for any path', async () => {
  const { api } = await serving(troubledLog());
  const part = fc.oneof(fc.constantFrom('1', '-1', '1e99', 'config', '__proto__'), fc.string().map(encodeURIComponent));
  const paths = fc
    .tuple(fc.oneof(fc.constant(JOB), part), part, part)
    .chain(([job, one, other]) =>
      fc.constantFrom(
        `${job}/${one}`,
        `${job}/checkpoints?from=${one}&to=${other}`,
        `${job}/checkpoints/details/${one}/subtasks/${other}`,
      ),
    );
  await fc.assert(
    fc.asyncProperty(paths, async (path) => {
      expect([200, 400, 404]).toContain((await api.inject(`/flink/jobs/${path}`)).statusCode);
    }),
    { seed: 7, numRuns: 200 },
  );
});
