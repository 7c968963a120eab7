import type { SourceEvent } from '../../model/events.js';
import type { SourceContext } from '../../model/source.js';
import type { Job } from '../job.js';
import type { RunPorts } from '../protocol/job-run.js';
import { systemClock } from './clock.js';
import { onThreads } from './deploy.js';

export interface RealPorts extends RunPorts {
  /** Resolves once every event so far has been stored, or has failed to be. */
  flushed(): Promise<void>;
}

/** A job never waits for its history, and goes on when that cannot be written. */
export function realPorts(job: Job, { emit, log }: Pick<SourceContext, 'emit' | 'log'>): RealPorts {
  let stored = Promise.resolve();
  return {
    clock: systemClock,
    random: Math.random,
    deploy: onThreads(job),
    log,
    emit(events: SourceEvent[]): void {
      if (events.length === 0) return;
      stored = emit(events).catch((err) => log.debug({ job: job.name, err }, 'Events of a sample job were not stored'));
    },
    flushed: () => stored,
  };
}
