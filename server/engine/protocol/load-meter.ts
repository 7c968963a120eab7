import type { SubtaskLoad } from '../../model/load.js';

export type Activity = 'busy' | 'backpressured' | 'idle';

/** Splits a subtask's time between working, waiting for room downstream and waiting for input. */
export class LoadMeter {
  #spentMs = { busy: 0, backpressured: 0, idle: 0 };
  #activity: Activity = 'idle';

  constructor(private since: number) {}

  enter(activity: Activity, now: number): void {
    if (activity === this.#activity) return;
    this.#account(now);
    this.#activity = activity;
  }

  /** The shares of the time since the last call. */
  takeRatios(now: number): Pick<SubtaskLoad, 'busyRatio' | 'backpressuredRatio' | 'idleRatio'> {
    this.#account(now);
    const { busy, backpressured, idle } = this.#spentMs;
    this.#spentMs = { busy: 0, backpressured: 0, idle: 0 };
    const totalMs = busy + backpressured + idle;
    if (totalMs === 0) return {};
    const share = (ms: number): number => Math.round((ms / totalMs) * 1000) / 1000;
    return { busyRatio: share(busy), backpressuredRatio: share(backpressured), idleRatio: share(idle) };
  }

  #account(now: number): void {
    this.#spentMs[this.#activity] += now - this.since;
    this.since = now;
  }
}
