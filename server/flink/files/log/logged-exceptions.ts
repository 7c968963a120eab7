import type { IncidentOf } from '../../../model/incident.js';
import type { LoggedJob } from './logged-job.js';
import type { LoggedJobs } from './logged-jobs.js';
import { classOf, type StackTrace } from './stack-trace.js';

type Exception = IncidentOf<'exception'>;

/** A job switches state within milliseconds of the failure that causes it. */
const SWITCH_WITHIN_MS = 5000;

export const exceptionIn = (trace: StackTrace, timestamp: number, task?: string): Exception => ({
  kind: 'exception',
  timestamp,
  name: classOf(trace.throwables[0]!),
  stackTrace: trace.text,
  task,
});

/** Flink logs a failure without its job's id. The job is the one that restarts or fails next. */
export class LoggedExceptions {
  lastToFailCheckpoint: LoggedJob | undefined;
  private waiting: { exception: Exception; likely: LoggedJob | undefined } | undefined;

  constructor(private readonly jobs: LoggedJobs) {}

  hold(exception: Exception): void {
    this.settle();
    const overTolerance = exception.stackTrace.includes('Exceeded checkpoint tolerable failure threshold');
    this.waiting = { exception, likely: overTolerance ? this.lastToFailCheckpoint : this.jobs.onlyJob };
  }

  claim(job: LoggedJob, timestamp: number): void {
    if (this.waiting && Math.abs(timestamp - this.waiting.exception.timestamp) <= SWITCH_WITHIN_MS)
      this.waiting.likely = job;
    this.settle();
  }

  /** With no state line to go by, it goes to the only job that it can belong to, if there is one. */
  settle(): void {
    this.waiting?.likely?.record(this.waiting.exception);
    this.waiting = undefined;
  }
}
