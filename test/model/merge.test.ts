import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeCheckpoint } from '../../server/model/merge.js';

const base = { id: 4, triggerTimestamp: 1000, origin: 'statistics', subtaskCount: 2 };
const subtask = (index, acknowledged) => ({ index, acknowledged });
const operator = (...subtasks) => ({
  operatorId: 'count',
  subtaskCount: 2,
  acknowledgedCount: subtasks.filter(({ acknowledged }) => acknowledged).length,
  subtasks,
});

const running = {
  ...base,
  status: 'IN_PROGRESS',
  endToEndDuration: 5,
  checkpointedSize: 10,
  acknowledgedCount: 1,
  operators: [operator(subtask(0, true), subtask(1, false))],
};
const listed = { ...base, status: 'COMPLETED', endToEndDuration: 90, stateSize: 700, acknowledgedCount: 2 };
const detailed = { ...listed, operators: [operator(subtask(0, true), subtask(1, true))] };
const logged = { id: 4, triggerTimestamp: 1000, origin: 'log', status: 'COMPLETED', endToEndDuration: 400 };

test('reports give the same checkpoint in any order, however often they come', () => {
  const reports = [running, listed, detailed, logged, { ...listed, discarded: true }, { ...listed, discarded: false }];
  const order = fc.shuffledSubarray([...reports, ...reports], { minLength: 2 * reports.length });
  fc.assert(
    fc.property(order, (all) => {
      expect(all.reduce(mergeCheckpoint)).toEqual({ ...detailed, discarded: true });
    }),
    { seed: 11, numRuns: 300 },
  );
});

test('a finished checkpoint takes neither partial figures nor partial detail from its running self', () => {
  expect(mergeCheckpoint(running, logged)).toEqual({ ...logged, subtaskCount: 2 });
  expect(mergeCheckpoint(running, listed)).toEqual(listed);
});

test('an expired checkpoint keeps who was silent, and gains the cause from a log', () => {
  const failed = { ...base, status: 'FAILED', acknowledgedCount: 1, failure: { reason: 'CHECKPOINT_EXPIRED' } };
  const fromLog = { ...logged, status: 'FAILED', failure: { reason: 'UNKNOWN', cause: 'disk' } };
  expect([running, failed, fromLog].reduce(mergeCheckpoint)).toMatchObject({
    origin: 'statistics',
    operators: running.operators,
    failure: { reason: 'CHECKPOINT_EXPIRED', cause: 'disk' },
  });
});
