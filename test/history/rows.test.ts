import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Checkpoint } from '../../server/model/checkpoint.js';
import { checkpointKey } from '../../server/model/checkpoint-key.js';
import { FAILURE_REASONS } from '../../server/model/failure-reasons.js';
import { CHECKPOINT_STATUSES, CHECKPOINT_TYPES } from '../../server/model/vocabulary.js';
import { allPages, completed, failed, open, opened, RUN, seen, series, T0 } from './support.js';

const figure = fc.oneof(
  fc.nat(300),
  fc.maxSafeNat(),
  fc.integer({ min: -9, max: 9999 }).map((n) => n / 8),
);
const text = fc.string({ unit: 'grapheme' });
const time = fc.nat(1e7).map((after) => T0 + after);
const measures = {
  endToEndDuration: figure,
  checkpointedSize: figure,
  stateSize: figure,
  processedData: figure,
  persistedData: figure,
};
const progress = { latestAckTimestamp: time, subtaskCount: fc.nat(), acknowledgedCount: fc.nat() };
const partial = <Shape extends object>(shape: Shape, ...requiredKeys: (keyof Shape)[]) =>
  fc.record(shape as never, { requiredKeys: requiredKeys as never, noNullPrototype: true });
const subtask = partial(
  {
    index: fc.nat(),
    acknowledged: fc.boolean(),
    aborted: fc.boolean(),
    unaligned: fc.boolean(),
    ...measures,
    startDelay: figure,
    alignment: figure,
    sync: figure,
    async: figure,
  },
  'index',
  'acknowledged',
);
const operator = partial(
  { operatorId: text, ...measures, ...progress, thinned: fc.boolean(), subtasks: fc.array(subtask, { maxLength: 4 }) },
  'operatorId',
);
const anyCheckpoint = partial(
  {
    triggerTimestamp: time,
    status: fc.constantFrom(...CHECKPOINT_STATUSES),
    origin: fc.constantFrom('statistics', 'log'),
    type: fc.constantFrom(...CHECKPOINT_TYPES),
    ...measures,
    ...progress,
    savepointFormat: text,
    externalPath: text,
    discarded: fc.boolean(),
    failure: partial(
      { reason: fc.constantFrom(...FAILURE_REASONS), timestamp: time, message: text, cause: text, task: text },
      'reason',
    ),
    lateAcks: fc.record({ count: fc.nat(), firstAfterMs: figure, lastAfterMs: figure }, { noNullPrototype: true }),
    operators: fc.uniqueArray(operator, {
      minLength: 1,
      maxLength: 3,
      selector: (one) => (one as { operatorId: string }).operatorId,
    }),
  },
  'triggerTimestamp',
  'status',
  'origin',
) as fc.Arbitrary<Checkpoint>;

const detail = (durations: number[]) => [
  {
    operatorId: 'count',
    subtaskCount: durations.length,
    acknowledgedCount: durations.length,
    subtasks: durations.map((endToEndDuration, index) => ({
      index,
      acknowledged: true,
      endToEndDuration,
      sync: index,
    })),
  },
];

describe('recording', () => {
  test('any checkpoint reads back as it was given, and recording it again changes nothing', async () => {
    const history = await open();
    await history.record([opened()]);
    let id = 0;
    const property = fc.asyncProperty(anyCheckpoint, fc.boolean(), async (fields, usualPath) => {
      const checkpoint = { ...fields, id: ++id };
      if (usualPath) checkpoint.externalPath = `${fields.externalPath}/chk-${id}`;
      expect(await history.record(seen([checkpoint]))).toMatchObject([{ added: 1 }]);
      const { runId, slowest, outcomeUnknown, ...stored } = (await history.checkpoint(
        'orders',
        checkpointKey(checkpoint),
      ))!.checkpoint;
      expect(stored).toStrictEqual(checkpoint);
      expect(await history.record(seen([checkpoint]))).toEqual([]);
    });
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });

  test('a change lists the newest 100 rows, each once and as it now is', async () => {
    const history = await open();
    const events = [opened(), ...seen([completed(150, { status: 'IN_PROGRESS' })]), ...series(1, 150)];
    const [change] = await history.record(events);
    expect(change).toMatchObject({ jobId: 'orders', added: 150, updated: 1, described: true });
    expect(change!.checkpoints).toEqual((await history.checkpoints('orders', {})).checkpoints);
  });

  test('new counters are a change, but do not describe the job anew', async () => {
    const history = await open();
    await history.record([opened()]);
    const counts = { total: 1, inProgress: 0, completed: 1, failed: 0, restored: 0 };
    expect(await history.record([opened(RUN, { counts })])).toMatchObject([{ described: false, added: 0 }]);
    expect(await history.record([opened(RUN, { counts, observedAt: T0 + 5 })])).toEqual([]);
  });

  test('detail that comes later names the slowest subtask in the list', async () => {
    const history = await open();
    await history.record([opened(), ...series(1, 1)]);
    expect(await history.record(seen([completed(1, { operators: detail([5, 90, 7]) })]))).toMatchObject([
      { updated: 1 },
    ]);
    const [row] = await allPages(history, 'orders');
    expect(row!.slowest).toEqual({ operatorId: 'count', index: 1, sync: 1 });
    expect(row!.operators).toBeUndefined();
  });

  test("a log's estimate of the trigger time gives way to Flink's own, in either order", async () => {
    const logged = completed(1, { origin: 'log', triggerTimestamp: T0 + 1012, endToEndDuration: 130 });
    for (const rows of [
      [logged, completed(1)],
      [completed(1), logged],
    ]) {
      const history = await open();
      await history.record([opened(), ...seen(rows)]);
      expect(await allPages(history, 'orders')).toMatchObject([completed(1)]);
    }
  });

  test('a bad event records nothing of its batch, and the next batch is unharmed', async () => {
    const history = await open();
    const bad = [opened(), ...seen([failed(1), completed(2, { triggerTimestamp: Number.NaN })])];
    await expect(history.record(bad)).rejects.toMatchObject({ kind: 'invalid' });
    expect(await history.jobs()).toEqual([]);
    await history.record([opened(), ...seen([completed(1), failed(2)])]);
    expect(await allPages(history, 'orders')).toMatchObject([failed(2), completed(1)]);
  });
});

describe('reading', () => {
  test('an unknown job gives nothing', async () => {
    const history = await open();
    expect(await history.job('nobody')).toBeUndefined();
    expect(await history.evidence('nobody')).toBeUndefined();
    expect(await history.checkpoint('nobody', '1')).toBeUndefined();
    expect(await history.checkpoints('nobody', { sort: 'size' })).toEqual({ checkpoints: [] });
    expect(await history.summary('nobody', {})).toMatchObject({ counts: { total: 0 }, stateSize: { max: null } });
    expect([
      await history.series('nobody', {}, 9),
      await history.incidents('nobody', {}),
      await history.runs('nobody'),
    ]).toEqual([[], [], []]);
  });

  test('new rows do not move the next page', async () => {
    const history = await open();
    await history.record([opened(), ...series(1, 6)]);
    const { nextCursor } = await history.checkpoints('orders', { limit: 3 });
    await history.record(series(7, 9));
    const next = await history.checkpoints('orders', { limit: 3, cursor: nextCursor });
    expect(next).toEqual({ checkpoints: [3, 2, 1].map((id) => expect.objectContaining({ id })) });
  });

  test("a cursor that is made up, or another order's, is refused", async () => {
    const history = await open();
    await history.record([opened(), ...series(1, 3)]);
    const { nextCursor } = await history.checkpoints('orders', { limit: 1, sort: 'size' });
    const made = fc.sample(fc.string(), { seed: 1, numRuns: 50 }).flatMap((junk) => [junk, `newest_${junk}`]);
    for (const cursor of [nextCursor, 'newest_0__1', 'newest_0_Infinity_1', ...made]) {
      await expect(history.checkpoints('orders', { cursor })).rejects.toMatchObject({ kind: 'invalid' });
    }
  });

  test('the overview follows the rows, and a savepoint is not the last good checkpoint', async () => {
    const history = await open();
    await history.record([opened(), ...series(1, 40)]);
    expect((await history.jobs())[0]!.recent).toHaveLength(30);
    const savepoint = completed(42, { type: 'SAVEPOINT', endToEndDuration: 900 });
    await history.record(seen([failed(41), savepoint, completed(43, { status: 'IN_PROGRESS' })]));
    const [overview] = await history.jobs();
    expect(overview).toMatchObject({ lastCompletedAt: T0 + 40_100, lastStateSize: 1040, sourceKind: 'flink' });
    expect(overview!.recent.slice(-3)).toEqual([100, null, 900]);
    expect((await history.job('orders'))!.latest).toMatchObject({
      completed: { id: 40 },
      failed: { id: 41 },
      savepoint,
    });
    expect(await history.knownRuns('prod')).toMatchObject([
      { name: 'orders', lastCheckpoint: { id: 43 }, inProgress: [{ id: 43 }] },
    ]);
  });

  test('a checkpoint in progress has an unknown outcome once it is overtaken, or its run is over', async () => {
    const history = await open();
    const unknown = async () =>
      (await allPages(history, 'orders')).filter((row) => row.outcomeUnknown).map((row) => row.id);
    await history.record([opened(), ...series(1, 3, RUN, { status: 'IN_PROGRESS' }), ...series(2, 2)]);
    expect(await unknown()).toEqual([1]);
    await history.record([opened(RUN, { state: 'UNKNOWN' })]);
    expect(await unknown()).toEqual([3, 1]);
  });

  test('evidence is bounded, and is about one run', async () => {
    const history = await open();
    const later = { ...RUN, startedAt: T0 + 1_000_500 };
    await history.record([
      opened(),
      ...series(1, 1000, RUN, { operators: detail([1, 2]) }),
      opened(later),
      ...series(1001, 1005, later),
    ]);
    const newest = (await history.evidence('orders'))!;
    expect([newest.checkpoints.length, newest.trend.length]).toEqual([5, 5]);
    const first = (await history.evidence('orders', (await history.runs('orders'))[1]!.id))!;
    expect(first.checkpoints.map((row) => row.id)).toEqual(Array.from({ length: 60 }, (_, at) => 941 + at));
    expect(first.checkpoints.filter((row) => row.operators)).toEqual(first.checkpoints.slice(-12));
    expect(first.trend).toHaveLength(120);
    expect([first.trend[0]!.stateSize, first.trend.at(-1)!.stateSize]).toEqual([1009, 2000]);
    expect(await history.evidence('orders', 99)).toBeUndefined();
  });
});
