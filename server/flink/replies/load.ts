import type { SubtaskLoad } from '../../model/load.js';
import { type Fields, fieldsOf, known, listOf, textOf, wholeOf } from './json.js';

/** One operator's subtasks, from `/jobs/:id/vertices/:vertex` and its `/backpressure`. Either may be missing. */
export function readSubtaskLoads(vertex: unknown, backpressure: unknown): SubtaskLoad[] {
  const loads = new Map<number, SubtaskLoad>();
  const parts = [
    ...listOf(fieldsOf(vertex).subtasks, readRecords),
    ...listOf(fieldsOf(backpressure).subtasks, readRatios),
  ];
  for (const part of parts) loads.set(part.index, { ...loads.get(part.index), ...part });
  return [...loads.values()].sort((one, other) => one.index - other.index);
}

function readRecords(fields: Fields): SubtaskLoad | undefined {
  const index = wholeOf(fields.subtask);
  if (index === undefined) return undefined;
  const metrics = fieldsOf(fields.metrics);
  // A count that Flink has not fetched yet is given as 0, and marked as not complete.
  const count = (name: string): number | undefined =>
    metrics[`${name}-complete`] === false ? undefined : wholeOf(metrics[name]);
  return known({ index, host: hostOf(fields), recordsIn: count('read-records'), recordsOut: count('write-records') });
}

function hostOf(fields: Fields): string | undefined {
  const host = textOf(fields.endpoint) ?? textOf(fields.host);
  // The port of a TaskManager in the JobManager's own process is -1.
  return host === '(unassigned)' ? undefined : host?.replace(/:-1$/, '');
}

function readRatios(fields: Fields): SubtaskLoad | undefined {
  const index = wholeOf(fields.subtask);
  if (index === undefined) return undefined;
  const ratios = {
    busyRatio: ratioOf(fields.busyRatio),
    backpressuredRatio: ratioOf(fields.ratio),
    idleRatio: ratioOf(fields.idleRatio),
  };
  // The three add up to 1. Flink gives 0 for each where the subtask has no metrics yet.
  return Object.values(ratios).every((ratio) => ratio === 0) ? { index } : known({ index, ...ratios });
}

const ratioOf = (value: unknown): number | undefined =>
  typeof value === 'number' && value >= 0 ? Math.min(value, 1) : undefined;
