import type { Checkpoint } from '../../model/checkpoint.js';
import type { RunEvent, RunRef, SourceEvent } from '../../model/events.js';

/** Some thousands of checkpoints, with the load samples between them. */
export const BACKLOG_CAPACITY = 20_000;

/** What has to be known of a run whose events were dropped. */
interface Summary {
  facts?: RunEvent;
  gap?: { firstId: number; lastId: number; timestamp: number; until: number };
}

/** Events that history has yet to store. Past its capacity, a run keeps its latest facts and gets a marked gap. */
export class Backlog {
  #events: SourceEvent[] = [];
  readonly #summaries = new Map<RunRef, Summary>();

  /** Gives the oldest events, until `remove` is told that they are stored. */
  oldest(count: number): SourceEvent[] {
    if (this.#events.length === 0) {
      this.#events = [...this.#summaries].flatMap(([run, summary]) => eventsOf(run, summary));
      this.#summaries.clear();
    }
    return this.#events.slice(0, count);
  }

  remove(count: number): void {
    this.#events.splice(0, count);
  }

  add(event: SourceEvent): void {
    if (this.#summaries.size === 0 && this.#events.length < BACKLOG_CAPACITY) return void this.#events.push(event);
    const summary = this.#summaries.get(event.run) ?? {};
    this.#summaries.set(event.run, summary);
    if (event.kind === 'run') summary.facts = { ...summary.facts, ...event };
    else if (event.kind === 'checkpoint') summary.gap = widened(summary.gap, event.checkpoint);
  }
}

const widened = (gap: Summary['gap'], { id, triggerTimestamp }: Checkpoint): Summary['gap'] => ({
  firstId: Math.min(gap?.firstId ?? id, id),
  lastId: Math.max(gap?.lastId ?? id, id),
  timestamp: Math.min(gap?.timestamp ?? triggerTimestamp, triggerTimestamp),
  until: Math.max(gap?.until ?? triggerTimestamp, triggerTimestamp),
});

const eventsOf = (run: RunRef, { facts, gap }: Summary): SourceEvent[] => [
  ...(facts ? [facts] : []),
  ...(gap ? [{ kind: 'incident', run, incident: { kind: 'gap', cause: 'not-stored', ...gap } } as const] : []),
];
