import type { Clock } from '../protocol/ports.js';

/** setTimeout fires at once when given more. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: Date.now,
  monotonic: () => performance.now(),
  after(delayMs, action) {
    let timer: NodeJS.Timeout;
    const wait = (leftMs: number): void => {
      const next = leftMs > MAX_TIMER_MS ? (): void => wait(leftMs - MAX_TIMER_MS) : action;
      timer = setTimeout(next, Math.min(Math.max(0, Math.ceil(leftMs)), MAX_TIMER_MS));
    };
    wait(delayMs);
    return () => clearTimeout(timer);
  },
};
