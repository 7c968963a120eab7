import type { RunEvent } from '../../model/events.js';
import { fileRefusal } from '../../text/files.js';
import { MAX_JOBS } from './limits.js';

/** The events that open runs, which are all that an import holds in memory until its end. */
export class Openings {
  private readonly described: RunEvent[] = [];
  private readonly logged = new Map<string, RunEvent>();

  add(event: RunEvent): void {
    if (event.lastSeenAt === undefined) this.described.push(event);
    else this.addLogged(event, event.lastSeenAt);
    if (this.described.length + this.logged.size > MAX_JOBS)
      throw fileRefusal('too-large', (t) => t.tooManyJobs(MAX_JOBS));
  }

  /** Replies may know when a run started, so theirs come first, and a log's events find those runs. */
  list(): RunEvent[] {
    const byTime = (one: RunEvent, other: RunEvent): number => one.observedAt - other.observedAt;
    return [...this.described.toSorted(byTime), ...[...this.logged.values()].sort(byTime)];
  }

  /** However often a log shows a job id starting, one event opens it. */
  private addLogged(event: RunEvent, lastSeenAt: number): void {
    const held = this.logged.get(event.run.flinkJobId) ?? event;
    this.logged.set(event.run.flinkJobId, {
      ...held,
      name: held.name ?? event.name,
      observedAt: Math.min(held.observedAt, event.observedAt),
      lastSeenAt: Math.max(held.lastSeenAt ?? 0, lastSeenAt),
    });
  }
}
