export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const UNITS: [sizeMs: number, labels: string][] = [
  [DAY_MS, 'd day days'],
  [HOUR_MS, 'h hour hours'],
  [MINUTE_MS, 'min m minute minutes'],
  [SECOND_MS, 's sec secs second seconds'],
  [1, 'ms milli millis millisecond milliseconds'],
  [1e-3, 'µs micro micros microsecond microseconds'],
  [1e-6, 'ns nano nanos nanosecond nanoseconds'],
];
const UNIT_MS = new Map(UNITS.flatMap(([sizeMs, labels]) => labels.split(' ').map((label) => [label, sizeMs])));

const WITH_UNIT = /^(\d{1,19}(?:\.\d{1,9})?)\s*([a-zµ]*)$/;
const ISO_8601 = /^p(?=.)(?:(\d{1,9})d)?(?:t(?=.)(?:(\d{1,9})h)?(?:(\d{1,9})m)?(?:(\d{1,12}(?:\.\d{1,9})?)s)?)?$/;

/** Whole milliseconds, from what Flink 2.2 accepts and also from fractions such as `1.5s`. */
export function parseDuration(text: string): number | undefined {
  const exactMs = exactDuration(text.trim().toLowerCase());
  // The nudge keeps 1.001 s, which is 1000.9999999999999 in binary, from losing its last millisecond.
  const wholeMs = Math.floor(exactMs + 1e-7);
  return Number.isSafeInteger(wholeMs) ? wholeMs : undefined;
}

/** For limits that people type. To Flink a bare number is milliseconds, which is seldom what someone who types 30 means. */
export const parseDurationWithUnit = (text: string): number | undefined =>
  /[a-z]/i.test(text) ? parseDuration(text) : undefined;

function exactDuration(text: string): number {
  const iso = ISO_8601.exec(text);
  if (iso) return iso.slice(1).reduce((sum, part, place) => sum + Number(part ?? 0) * UNITS[place]![0], 0);
  const [, amount, unit] = WITH_UNIT.exec(text) ?? [];
  return Number(amount) * (UNIT_MS.get(unit || 'ms') ?? Number.NaN);
}

/** A duration as every Flink version reads it: a whole number of the largest unit that fits. */
export function flinkDuration(durationMs: number): string {
  const wholeMs = Math.round(durationMs);
  if (wholeMs === 0) return '0 ms';
  const [sizeMs, labels] = UNITS.find(([size]) => wholeMs % size === 0)!;
  return `${wholeMs / sizeMs} ${labels.split(' ')[0]}`;
}
