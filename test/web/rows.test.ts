import { describe, expect, test } from 'vitest';
import { restorePoints } from '../../server/model/restore-point.js';
import { joinRows, matchesFilter, updateRows, withPushedRows } from '../../web/src/data/rows.js';

const row = (id, status, more = {}) => ({ id, runId: 1, triggerTimestamp: id * 1000, status, ...more });
const brief = (rows) => rows.map(({ id, status }) => `${id} ${status}`);

describe('pushed rows', () => {
  test('join fetched ones, newest first, and a late reply or push never reopens a finished row', () => {
    const held = [row(3, 'IN_PROGRESS'), row(2, 'COMPLETED')];
    const pushed = [row(2, 'IN_PROGRESS'), row(3, 'FAILED'), row(4, 'IN_PROGRESS')];
    expect(brief(joinRows(held, pushed))).toEqual(['4 IN_PROGRESS', '3 FAILED', '2 COMPLETED']);
  });

  test('a reused id is another checkpoint', () => {
    expect(joinRows([row(1, 'COMPLETED')], [row(1, 'COMPLETED', { triggerTimestamp: 9000 })])).toHaveLength(2);
  });

  test('change rows that are being read without adding to them or reordering them', () => {
    const shown = [row(1, 'COMPLETED'), row(2, 'IN_PROGRESS')];
    expect(brief(updateRows(shown, [row(3, 'COMPLETED'), row(2, 'COMPLETED')]))).toEqual([
      '1 COMPLETED',
      '2 COMPLETED',
    ]);
  });

  test('obey the filter, with both ends of its range included', () => {
    const expired = row(2, 'FAILED', { type: 'CHECKPOINT', failure: { reason: 'CHECKPOINT_EXPIRED' } });
    const kept = [{}, { from: 2000, to: 2000 }, { status: 'FAILED', type: 'CHECKPOINT', reason: 'CHECKPOINT_EXPIRED' }];
    const dropped = [
      { from: 2001 },
      { to: 1999 },
      { status: 'COMPLETED' },
      { type: 'SAVEPOINT' },
      { reason: 'UNKNOWN' },
    ];
    expect([...kept, ...dropped].filter((filter) => matchesFilter(expired, filter))).toEqual(kept);
  });

  test('move the last good checkpoint on, which a savepoint or a failure does not', () => {
    const job = { latest: { completed: row(1, 'COMPLETED', { endToEndDuration: 10 }) }, lastCompletedAt: 1010 };
    const others = [row(4, 'FAILED'), row(3, 'COMPLETED', { type: 'SAVEPOINT', endToEndDuration: 5 })];
    expect(withPushedRows(job, others)).toMatchObject({
      lastCompletedAt: 1010,
      latest: { failed: { id: 4 }, savepoint: { id: 3 } },
    });
    expect(withPushedRows(job, [row(2, 'COMPLETED', { endToEndDuration: 20 })]).lastCompletedAt).toBe(2020);
  });
});

describe('where to restore from', () => {
  const pointsOf = (state, retention, completed = {}, savepoint = undefined) =>
    restorePoints({
      state,
      run: { id: 1, settings: { retention } },
      latest: { completed: row(7, 'COMPLETED', { externalPath: 's3://bucket/job/chk-7', ...completed }), savepoint },
    });

  test.each([
    ['NO_EXTERNALIZED_CHECKPOINTS', ['deleted', 'deleted', 'deleted', 'deleted-on-end']],
    ['DELETE_ON_CANCELLATION', ['deleted', 'deleted', 'kept', 'deleted-on-cancel']],
    ['RETAIN_ON_CANCELLATION', ['deleted', 'kept', 'kept', 'kept']],
    [undefined, ['deleted', 'unknown', 'unknown', 'unknown']],
  ])('under %s, a finished, canceled, failed and lost job', (retention, fates) => {
    expect(['FINISHED', 'CANCELED', 'FAILED', 'UNKNOWN'].map((state) => pointsOf(state, retention)[0].fate)).toEqual(
      fates,
    );
  });

  test("a discarded checkpoint is gone, and an earlier run's is not vouched for", () => {
    expect(pointsOf('FAILED', 'RETAIN_ON_CANCELLATION', { discarded: true })[0].fate).toBe('deleted');
    expect(pointsOf('FAILED', 'RETAIN_ON_CANCELLATION', { runId: 0 })[0].fate).toBe('unknown');
  });

  test.each(['', '/', '/_metadata'])('the parent of chk-7%s is the job directory', (ending) => {
    expect(pointsOf('FAILED', undefined, { externalPath: `s3://bucket/job/chk-7${ending}` })[0].parent).toBe(
      's3://bucket/job',
    );
  });

  test('a checkpoint held in memory has no path, and a newer savepoint comes first', () => {
    expect(pointsOf('FAILED', undefined, { externalPath: '<checkpoint-not-externally-addressable>' })).toEqual([]);
    const savepoint = row(8, 'COMPLETED', { externalPath: '/savepoints/one' });
    expect(pointsOf('FINISHED', undefined, {}, savepoint)).toMatchObject([
      { checkpointId: 8, fate: 'kept' },
      { checkpointId: 7 },
    ]);
  });
});
