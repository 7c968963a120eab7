import type { JobControls } from '../../model/controls.js';
import type { Operator } from '../../model/job.js';
import type { LoadSample } from '../../model/load.js';
import type { Measurement, TaskId } from './messages.js';

export type LiveFigures = Pick<JobControls, 'records' | 'recordsPerSecond'> &
  Pick<Measurement, 'lastWaitMs' | 'waitingSince'>;

/** Joins the measurements of one attempt's subtasks. */
export class Gauges {
  figures: LiveFigures = {};
  #round: (Measurement & { task: TaskId })[] = [];
  #last = { at: 0, read: 0 };

  constructor(private readonly operators: Operator[]) {}

  start(now: number): void {
    this.#last.at = now;
  }

  /** Returns the sample once every subtask has reported. */
  add(measurement: Measurement & { task: TaskId }, now: number): LoadSample | undefined {
    const isOther = ({ task }: { task: TaskId }): boolean =>
      task.vertex !== measurement.task.vertex || task.index !== measurement.task.index;
    this.#round = [...this.#round.filter(isOther), measurement];
    if (this.#round.length < this.operators.length * this.operators[0]!.parallelism) return undefined;
    const round = this.#round.splice(0).sort((a, b) => a.task.index - b.task.index);
    this.#update(round, now);
    const operators = this.operators.map(({ id }, vertex) => ({
      operatorId: id,
      subtasks: round.filter(({ task }) => task.vertex === vertex).map(({ load }) => load),
    }));
    return { timestamp: now, operators };
  }

  #update(round: Measurement[], now: number): void {
    const records = round.reduce((sum, { position = 0 }) => sum + position, 0);
    const read = round.reduce((sum, { position, load }) => sum + (position === undefined ? 0 : load.recordsOut!), 0);
    const seconds = (now - this.#last.at) / 1000;
    const recordsPerSecond = seconds > 0 ? Math.round((read - this.#last.read) / seconds) : undefined;
    const waits = round.flatMap(({ lastWaitMs }) => lastWaitMs ?? []);
    const waiting = round.flatMap(({ waitingSince }) => waitingSince ?? []);
    this.#last = { at: now, read };
    this.figures = {
      records,
      recordsPerSecond,
      lastWaitMs: waits.length > 0 ? Math.max(...waits) : undefined,
      waitingSince: waiting.length > 0 ? Math.min(...waiting) : undefined,
    };
  }
}
