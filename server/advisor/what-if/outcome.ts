import type { Outcome } from '../../model/advice.js';
import { MINUTE_MS } from '../../model/duration.js';
import { median } from '../../model/statistics.js';

export interface Span {
  startMs: number;
  endMs: number;
  completed: boolean;
}

/** The same sums for measured and for predicted checkpoints, which come in order of their start with none missing. */
export function outcomeOf(spans: Span[]): Outcome {
  if (spans.length === 0) return {};
  const completed = spans.filter((span) => span.completed);
  return {
    failedShare: 1 - completed.length / spans.length,
    medianDurationMs: median(completed.map(({ startMs, endMs }) => endMs - startMs)),
    ...rates(spans),
    ...delays(completed),
  };
}

/** From the first start to the last, so that the window holds whole cycles. */
export const windowMs = (spans: { startMs: number }[]): number => spans.at(-1)!.startMs - spans[0]!.startMs;

function rates(spans: Span[]): Outcome {
  if (windowMs(spans) <= 0) return {};
  const cycles = spans.slice(0, -1);
  let busyMs = 0;
  let busyUntil = -Infinity;
  for (const { startMs, endMs } of cycles) {
    const until = Math.max(busyUntil, Math.min(endMs, spans.at(-1)!.startMs));
    busyMs += until - Math.max(startMs, busyUntil);
    busyUntil = until;
  }
  return {
    checkpointsPerMinute: (cycles.filter((span) => span.completed).length * MINUTE_MS) / windowMs(spans),
    busyShare: Math.min(1, busyMs / windowMs(spans)),
  };
}

/** A record that just misses one barrier is committed, and safe from replay, once the next good checkpoint completes. */
function delays(completed: Span[]): Outcome {
  if (completed.length < 2 || windowMs(completed) <= 0) return {};
  let longestMs = 0;
  let weightedMs = 0;
  completed.slice(1).forEach(({ startMs, endMs }, index) => {
    const gapMs = startMs - completed[index]!.startMs;
    longestMs = Math.max(longestMs, gapMs + endMs - startMs);
    weightedMs += gapMs * (gapMs / 2 + endMs - startMs);
  });
  return { avgOutputDelayMs: weightedMs / windowMs(completed), maxOutputDelayMs: longestMs, worstReplayMs: longestMs };
}
