import type { SourceEvent } from '../../model/events.js';
import type { SourceContext } from '../../model/source.js';
import { Refusal } from '../../text/refusal.js';
import type { Job } from '../job.js';
import type { RunPorts } from '../protocol/job-run.js';
import { Backlog } from './backlog.js';
import { systemClock } from './clock.js';
import { onThreads } from './deploy.js';

const EVENTS_PER_BATCH = 500;
const RETRY_MS = 1000;

export interface RealPorts extends RunPorts {
  /** Resolves once every event so far has been stored, or history has refused. */
  flushed(): Promise<void>;
  /** A last flush, after which nothing is tried again. */
  close(): Promise<void>;
}

/** A job never waits for its history. While that cannot be written the job goes on, and its events wait. */
export function realPorts(job: Job, { emit, log }: Pick<SourceContext, 'emit' | 'log'>): RealPorts {
  const backlog = new Backlog();
  let sending: Promise<void> | undefined;
  let retry: NodeJS.Timeout | undefined;

  /** Gives false if the batch should be tried again. */
  const send = (batch: SourceEvent[]): Promise<boolean> =>
    emit(batch).then(
      () => true,
      (err) => {
        if (err instanceof Refusal && err.kind === 'unavailable') return false;
        log.error({ job: job.name, err }, 'Events of a sample job were not stored');
        return true;
      },
    );

  async function drain(): Promise<void> {
    clearTimeout(retry);
    retry = undefined;
    // Events that come in one turn share a transaction.
    await Promise.resolve();
    for (let batch = backlog.oldest(EVENTS_PER_BATCH); batch.length > 0; batch = backlog.oldest(EVENTS_PER_BATCH)) {
      if (!(await send(batch))) {
        retry = setTimeout(flushed, RETRY_MS).unref();
        break;
      }
      backlog.remove(batch.length);
    }
    sending = undefined;
  }

  const flushed = (): Promise<void> => (sending ??= drain());

  return {
    clock: systemClock,
    random: Math.random,
    deploy: onThreads(job),
    log,
    emit(events: SourceEvent[]): void {
      for (const event of events) backlog.add(event);
      if (!retry) flushed();
    },
    flushed,
    close: () => flushed().then(() => clearTimeout(retry)),
  };
}
