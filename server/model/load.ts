import Type, { type Static } from 'typebox';
import { epochMs, figure, words } from './fields.js';

export const SubtaskLoad = Type.Object({
  index: Type.Integer(),
  host: words('Where it runs'),
  recordsIn: figure('Records read since the subtask last started'),
  recordsOut: figure('Records written since the subtask last started'),
  busyRatio: figure('Recent share of time spent working, 0 to 1'),
  backpressuredRatio: figure('Recent share of time spent waiting for room downstream'),
  idleRatio: figure('Recent share of time spent waiting for input'),
});
export type SubtaskLoad = Static<typeof SubtaskLoad>;

/** How hard each subtask was working at one moment. */
export const LoadSample = Type.Object({
  timestamp: epochMs(),
  operators: Type.Array(Type.Object({ operatorId: Type.String(), subtasks: Type.Array(SubtaskLoad) })),
});
export type LoadSample = Static<typeof LoadSample>;
