import type { JSX } from 'preact';
import { durationStep } from '../charts/ticks.js';
import { showDuration } from '../ui/format.js';

const MOST_TICKS = 6;

/** Places an element between two times, inside one whose width stands for `spanMs`. */
export function spanStyle(fromMs: number, toMs: number, spanMs: number): { left: string; width: string } {
  const percent = (ms: number): string => `${(100 * ms) / Math.max(spanMs, 1)}%`;
  return { left: percent(fromMs), width: percent(Math.min(toMs, spanMs) - fromMs) };
}

export function TimeAxis({ spanMs, label }: { spanMs: number; label: string }): JSX.Element {
  const stepMs = durationStep(spanMs, MOST_TICKS);
  // A label runs to the right of its tick, so the last tenth has no room for one.
  const ticksMs = Array.from({ length: Math.floor((0.9 * spanMs) / stepMs) + 1 }, (_, index) => index * stepMs);
  return (
    <div class="time-axis" role="img" aria-label={`${label}: 0 – ${showDuration(spanMs)}`}>
      {ticksMs.map((ms) => (
        <span key={ms} style={{ left: spanStyle(ms, ms, spanMs).left }}>
          {ms === 0 ? '0' : showDuration(ms)}
        </span>
      ))}
    </div>
  );
}
