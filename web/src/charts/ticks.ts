import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../server/model/duration.js';
import { clockFace, type TimeZone, zoneOffsetMs } from '../ui/clock-face.js';

const times = (unit: number, counts: number[]): number[] => counts.map((count) => count * unit);

const DURATION_STEPS_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...times(SECOND_MS, [1, 2, 5, 10, 15, 30]),
  ...times(MINUTE_MS, [1, 2, 5, 10, 15, 30]),
  ...times(HOUR_MS, [1, 2, 3, 6, 12]),
  ...times(DAY_MS, [1, 2, 7, 14, 30, 90, 180, 365]),
];

/** The smallest round duration that cuts a span into at most `count` parts. */
export const durationStep = (spanMs: number, count: number): number =>
  DURATION_STEPS_MS.find((stepMs) => stepMs * count >= spanMs) ?? Math.ceil(spanMs / count / DAY_MS) * DAY_MS;

/** The same for sizes, which are shown in steps of 1024. */
export function byteStep(spanBytes: number, count: number): number {
  const least = Math.max(spanBytes / count, 1);
  const unit = 1024 ** Math.floor(Math.log2(least) / 10);
  return unit * [1, 2, 5, 10, 20, 50, 100, 200, 500, 1024].find((size) => size * unit >= least)!;
}

/** Round times on the wall clock, each with as much of the date and time as tells it from the next. */
export function timeTicks(from: number, to: number, count: number, zone: TimeZone): { value: number; label: string }[] {
  const stepMs = durationStep(to - from, count);
  const ticks = [];
  for (let wall = Math.ceil((from + zoneOffsetMs(from, zone)) / stepMs) * stepMs; ; wall += stepMs) {
    const value = wall - zoneOffsetMs(wall - zoneOffsetMs(wall, zone), zone);
    if (!(value <= to)) return ticks;
    if (value >= from) ticks.push({ value, label: tickLabel(value, stepMs, zone) });
  }
}

function tickLabel(timestamp: number, stepMs: number, zone: TimeZone): string {
  const { date, time, millis } = clockFace(timestamp, zone);
  if (stepMs < SECOND_MS) return time + millis;
  if (stepMs < MINUTE_MS) return time;
  return time === '00:00:00' ? date : time.slice(0, 5);
}
