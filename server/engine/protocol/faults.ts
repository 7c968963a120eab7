import type { Fault } from '../../model/vocabulary.js';
import { type Job, vertexNames } from '../job.js';
import type { Conditions, TaskId } from './messages.js';

const HOT_PERCENT = 90;
/** Growing state stops growing after this long, so that a fault left on cannot use up the memory. */
const LEAK_SECONDS = 180;

/** What the faults that are switched on mean for one subtask. */
export class Faults {
  #conditions: Conditions;
  #crashAt = Number.POSITIVE_INFINITY;

  constructor(
    private readonly job: Job,
    private readonly task: TaskId,
    conditions: Conditions,
  ) {
    this.#conditions = conditions;
  }

  /** A crash that is already switched on lets the job run for a while after each start. */
  start(now: number): void {
    this.#crashAt = now + this.job.faults.delayMs;
  }

  change(conditions: Conditions, now: number): void {
    if (!this.#isOn('task-crash')) this.#crashAt = now;
    this.#conditions = conditions;
  }

  get crashAt(): number {
    const crashes = this.#isOn('task-crash') && this.#isFirstOperator && this.task.index === 0;
    return crashes ? this.#crashAt : Number.POSITIVE_INFINITY;
  }

  get hangs(): boolean {
    return this.#isOn('hung-task') && this.#isLastStep && this.task.index === 0;
  }

  /** How long the subtask takes to work off full input channels. A hot key hurts only where records cost time. */
  get drainMs(): number {
    const slow = this.#isOn('slow-operator') || this.#isOn('hot-key');
    return slow && this.#isFirstOperator ? this.job.faults.delayMs : 0;
  }

  get hotPercent(): number {
    return this.#isOn('hot-key') ? HOT_PERCENT : 0;
  }

  get flushMs(): number {
    return this.#isOn('slow-flush') && this.#isLastStep ? this.job.faults.delayMs : 0;
  }

  /** For the whole job. */
  get leak(): { bytesPerSecond: number; maxBytes: number } | undefined {
    if (!this.#isOn('growing-state') || !this.#isFirstOperator) return undefined;
    const bytesPerSecond = this.job.faults.leakBytesPerSecond;
    return { bytesPerSecond, maxBytes: bytesPerSecond * LEAK_SECONDS };
  }

  get storage(): { bytesPerSecond: number | undefined; stallMs: number; fails: boolean } {
    return {
      bytesPerSecond: this.#conditions.storageBytesPerSecond,
      stallMs: this.#isOn('slow-storage') ? 2 * this.job.faults.delayMs : 0,
      fails: this.#isOn('failing-storage'),
    };
  }

  get #isFirstOperator(): boolean {
    return this.task.vertex === 1;
  }

  get #isLastStep(): boolean {
    return this.task.vertex === vertexNames(this.job).length - 1;
  }

  #isOn(fault: Fault): boolean {
    return this.#conditions.faults.includes(fault);
  }
}
