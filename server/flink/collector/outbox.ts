import type { SourceEvent } from '../../model/events.js';
import type { SourceContext } from '../../model/source.js';
import { Loop, type Pause } from './loop.js';
import { backOffMs } from './pace.js';

/** Events gather this long, so that a busy cluster costs a few transactions a second. */
const GATHER_MS = 200;
const LONGEST_RETRY_MS = 5000;
const EVENTS_PER_BATCH = 500;
/** In rows and subtasks: some tens of megabytes. */
const CAPACITY = 100_000;

function weightOf(event: SourceEvent): number {
  const operators =
    event.kind === 'checkpoint' ? event.checkpoint.operators : event.kind === 'load' ? event.load.operators : [];
  return (operators ?? []).reduce((sum: number, { subtasks }) => sum + (subtasks?.length ?? 0), 1);
}

/** Hands events to history in their order, and keeps them for as long as it cannot store them. */
export class Outbox {
  /** Each group is stored whole or not at all. */
  readonly #groups: SourceEvent[][] = [];
  readonly #loop = new Loop(
    () => this.#step(),
    (_error, failures) => backOffMs(failures, LONGEST_RETRY_MS),
  );
  #weight = 0;
  #isIdle = true;
  #isClosed = false;
  #sending: Promise<void> = Promise.resolve();

  constructor(private readonly context: Pick<SourceContext, 'emit' | 'log'>) {}

  /** While it is, nothing more should be read: what Flink evicts meanwhile becomes a marked gap. */
  get isFull(): boolean {
    return this.#weight >= CAPACITY;
  }

  put(events: SourceEvent[]): void {
    if (events.length === 0 || this.#isClosed) return;
    this.#groups.push(events);
    for (const event of events) this.#weight += weightOf(event);
    if (this.#isIdle) this.#loop.wake();
  }

  /** Tries once more to store what is left. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#loop.stop();
    try {
      await this.#sending.catch(() => {});
      while (this.#groups.length > 0) await this.#sendBatch();
    } catch (error) {
      this.context.log.error({ cause: (error as Error).message }, 'checkpoints that were read could not be stored');
    }
  }

  async #step(): Promise<Pause> {
    this.#isIdle = this.#groups.length === 0;
    if (this.#isIdle) return undefined;
    this.#sending = this.#sendBatch();
    await this.#sending;
    return this.#groups.length > EVENTS_PER_BATCH / 4 ? 0 : GATHER_MS;
  }

  async #sendBatch(): Promise<void> {
    let groupCount = 0;
    for (let size = 0; size < EVENTS_PER_BATCH && groupCount < this.#groups.length; groupCount++) {
      size += this.#groups[groupCount]!.length;
    }
    const batch = this.#groups.slice(0, groupCount).flat();
    await this.context.emit(batch);
    this.#groups.splice(0, groupCount);
    for (const event of batch) this.#weight -= weightOf(event);
  }
}
