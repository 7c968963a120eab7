import type { SourceEvent } from '../../model/events.js';
import { isLive } from '../../model/vocabulary.js';
import { absentIfFaulty } from '../client/job-reads.js';
import type { Loop, Pause } from './loop.js';
import { cacheExpiryMs, isSuccessor, type WatchedRun } from './watched.js';

/** A run's description changes with its state. This only catches a change that came with no sign. */
const REFRESH_MS = 10 * 60_000;
const EXCEPTIONS_RETRY_MS = 15_000;

/** Reads one run's operators, settings, state changes and exceptions. */
export class Describer {
  readonly #loop: Loop;
  #reported = new Set<string>();
  /** When Flink's cached answers are sure to show the latest change, on the monotonic clock. */
  #freshAt = 0;

  constructor(private readonly run: WatchedRun) {
    this.#loop = run.loop(() => this.#step());
  }

  /** Reads now. Where the change is recent, it reads once more after Flink's cache has let go of the old answers. */
  describe(changedAgoMs = 0): void {
    this.#freshAt = performance.now() + cacheExpiryMs(this.run) - changedAgoMs;
    this.#loop.wake();
  }

  async #step(): Promise<Pause> {
    const { reads, events, cluster } = this.run;
    const askedAt = performance.now();
    const [configured, exceptions] = await Promise.all([
      reads.settings(cluster.facts.settings),
      reads.exceptions().catch(absentIfFaulty),
    ]);
    // Read last, it vouches for the others: only this reply says which run holds the job id.
    const job = await reads.job('begun');
    if (this.run.isRetired || isSuccessor(this.run, job)) return undefined;
    const settings = { ...configured, ...job.settings };
    this.run.settings = { ...this.run.settings, ...settings };

    const facts = { operators: job.operators, settings, flinkVersion: cluster.facts.flinkVersion };
    const before = this.#reported;
    this.#reported = new Set();
    const isNews = (key: string): boolean => this.#reported.add(key) && !before.has(key);
    const news: SourceEvent[] = [
      ...job.stateChanges.filter(({ state, timestamp }) => isNews(`${state} ${timestamp}`)),
      ...(exceptions ?? []).filter(({ name, timestamp }) => isNews(`${name} ${timestamp}`)),
    ].map(events.incident);
    cluster.outbox.put(isNews(JSON.stringify(facts)) ? [events.facts(facts), ...news] : news);

    if (askedAt < this.#freshAt) return this.#freshAt - askedAt;
    if (!isLive(this.run.job.state)) return undefined;
    return exceptions ? REFRESH_MS : EXCEPTIONS_RETRY_MS;
  }
}
