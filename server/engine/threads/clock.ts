import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import type { Clock } from '../protocol/ports.js';

/** setTimeout fires at once when given more. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const LEAD_KEY = 'checkpoint-lens.clock-lead';
/** The engine's time minus the system's monotonic time, in milliseconds. All threads share it, and it only rises. */
const lead = (getEnvironmentData(LEAD_KEY) as BigInt64Array | undefined) ?? new BigInt64Array(new SharedArrayBuffer(8));
setEnvironmentData(LEAD_KEY, lead);

/** Moves the engine's time on to `time` if it is behind that, and gives it. */
export function advanceClockTo(time: number): number {
  const monotonic = process.hrtime.bigint() / 1_000_000n;
  const needed = BigInt(time) - monotonic;
  if (needed > Atomics.load(lead, 0)) Atomics.store(lead, 0, needed);
  return Number(monotonic + Atomics.load(lead, 0));
}

export const systemClock: Clock = {
  // History is in the order of time. So when the wall clock is set back, this one runs on ahead of it.
  now: () => advanceClockTo(Date.now()),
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
