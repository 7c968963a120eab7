import { vertexNames } from '../job.js';
import { OperatorTask } from './operator-task.js';
import { SinkTask } from './sink-task.js';
import { SourceTask } from './source-task.js';
import type { Task, TaskContext } from './task.js';

/** Subtask `index` of every step: what Flink puts in one slot. */
export const createTasks = (context: TaskContext, index: number): Task[] =>
  vertexNames(context.job).map((_, vertex) => {
    if (vertex === 0) return new SourceTask(context, { vertex, index });
    return new (vertex > context.job.operators.length ? SinkTask : OperatorTask)(context, { vertex, index });
  });
