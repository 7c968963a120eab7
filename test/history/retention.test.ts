import { statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { allPages, completed, failed, ids, open, opened, RUN, scratchFile, seen, series, T0 } from './support.js';

const operators = ['source', 'sink'].map((operatorId, depth) => ({
  operatorId,
  stateSize: 4000,
  subtaskCount: 16,
  acknowledgedCount: 16,
  subtasks: ids(0, 15).map((index) => ({
    index,
    acknowledged: true,
    endToEndDuration: index === 3 + depth ? 90 + depth : 10,
  })),
}));

test('with no rules nothing goes', async () => {
  const history = await open();
  await history.record([opened(), ...series(1, 3, RUN, { operators })]);
  await history.applyRetention({}, T0 + 1e12);
  expect((await history.checkpoint('orders', '1'))!.checkpoint.operators).toEqual(operators);
});

test("old ordinary checkpoints keep each operator's slowest subtask; failed, slow and recent ones keep all", async () => {
  const history = await open();
  await history.record([opened(), ...series(1, 400, RUN, { operators })]);
  const slowSpell = series(201, 300, RUN, { endToEndDuration: 5000 });
  await history.record([
    ...seen([
      failed(7, { operators }),
      completed(9, { endToEndDuration: 201 }),
      completed(11, { endToEndDuration: 200 }),
    ]),
    ...slowSpell,
  ]);
  const listed = await allPages(history, 'orders');
  await history.applyRetention({ keepDetailMs: 30_000 }, T0 + 400_000);

  const views = await Promise.all(ids(1, 400).map((id) => history.checkpoint('orders', String(id))));
  const whole = views.filter((view) => view!.checkpoint.operators![0]!.subtasks!.length === 16);
  expect(whole.map((view) => view!.checkpoint.id)).toEqual([7, 9, ...ids(201, 300), ...ids(370, 400)]);
  expect(views[0]!.checkpoint.operators).toMatchObject([
    { thinned: true, stateSize: 4000, subtaskCount: 16, subtasks: [{ index: 3 }] },
    { thinned: true, subtasks: [{ index: 4 }] },
  ]);
  expect(await allPages(history, 'orders')).toEqual(listed);
});

test("a job's newest 20 keep their detail at any age, so that it can still be diagnosed", async () => {
  const history = await open();
  await history.record([opened(), ...series(1, 21, RUN, { operators })]);
  await history.applyRetention({ keepDetailMs: 1 }, T0 + 1e12);
  const isThinned = async (id: string) => (await history.checkpoint('orders', id))!.checkpoint.operators![0]!.thinned;
  expect([await isThinned('1'), await isThinned('2')]).toEqual([true, undefined]);
});

test('old rows go with all that belongs to them, ended jobs too, and the file shrinks', async () => {
  const file = scratchFile();
  const history = await open(file);
  const old = { ...RUN, flinkJobId: 'b' };
  const idle = { ...RUN, flinkJobId: 'c' };
  const recent = completed(500_000, { externalPath: 's3://new/chk-500000', operators });
  await history.record([
    opened(),
    opened(idle, { name: 'idle' }),
    opened(old, { name: 'old', state: 'FINISHED', endedAt: T0 + 9000 }),
    ...seen([completed(1, { externalPath: 's3://old/chk-1' })], old),
    ...series(1, 5000, RUN, { operators }),
    ...seen([recent]),
    { kind: 'incident', run: RUN, incident: { kind: 'state', timestamp: T0, state: 'RUNNING' } },
    { kind: 'load', run: old, load: { timestamp: T0, operators: [] } },
  ]);
  const { sizeBytes } = await history.info();
  await history.applyRetention({ keepCheckpointsMs: 1000 }, recent.triggerTimestamp + 1000);

  expect((await history.jobs()).map((job) => [job.id, job.recorded.total])).toEqual([
    ['orders', 1],
    ['idle', 0],
  ]);
  expect((await history.checkpoint('orders', '500000'))!.checkpoint).toMatchObject(recent);
  expect(await history.info()).toMatchObject({ jobs: 2, checkpoints: 1 });
  await history.close();
  expect(statSync(file).size).toBeLessThan(sizeBytes / 5);
  const db = new Database(file);
  const count = (table: string) => db.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  expect(['details', 'texts', 'blocks', 'digests', 'incidents', 'loads'].map(count)).toEqual([1, 3, 0, 0, 0, 0]);
  db.close();
});
