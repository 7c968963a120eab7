import { setTimeout as sleep } from 'node:timers/promises';
import { METRICS_DELAY_MS } from '../client/job-reads.js';
import type { Loop, Pause } from './loop.js';
import { loadPauseMs, SHORTEST_LOAD_PAUSE_MS } from './pace.js';
import { isSuccessor, type WatchedRun } from './watched.js';

/** Samples the backpressure, records and host of one run's subtasks while it is running. */
export class LoadSampler {
  readonly #loop: Loop;
  #sampledAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly run: WatchedRun) {
    this.#loop = run.loop(() => this.#step());
  }

  /** As soon as Flink can have new metrics. */
  sampleSoon(): void {
    this.#loop.wake();
  }

  async #step(): Promise<Pause> {
    const { reads, events, cluster } = this.run;
    if (this.run.job.state !== 'RUNNING') return undefined;
    const earlyByMs = this.#sampledAt + SHORTEST_LOAD_PAUSE_MS - performance.now();
    if (earlyByMs > 0) return earlyByMs;

    const job = await reads.job('load');
    if (isSuccessor(this.run, job)) return undefined;
    await sleep(METRICS_DELAY_MS, undefined, { ref: false });
    const load = await reads.load(job.operators);
    if (load && !this.run.isRetired) cluster.outbox.put([events.load(load)]);
    this.#sampledAt = performance.now();
    return loadPauseMs(cluster.pace, this.run.settings, job.operators.length);
  }
}
