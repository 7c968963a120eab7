import { formatBytes, formatCount, formatDuration, formatPercent } from '../../../server/text/format.js';
import { serverNow } from '../data/clock.js';
import { language, timeZone } from '../preferences.js';
import { clockFace, zoneName } from './clock-face.js';

export const UNKNOWN = '–';

type Show = (value: number | null | undefined) => string;

const orUnknown =
  (format: (value: number) => string): Show =>
  (value) =>
    value === undefined || value === null ? UNKNOWN : format(value);

export const showDuration: Show = orUnknown((ms) => formatDuration(ms, language.value));
export const showBytes: Show = orUnknown(formatBytes);
export const showCount: Show = orUnknown(formatCount);
export const showPercent: Show = orUnknown(formatPercent);

/** In whole seconds, since it is redrawn once a second. */
export const showAge = (ageMs: number): string =>
  ageMs < 1000 ? `< ${showDuration(1000)}` : showDuration(Math.floor(ageMs / 1000) * 1000);

export function showTime(timestamp: number, withMillis = false): string {
  const { date, time, millis } = clockFace(timestamp, timeZone.value);
  const isToday = date === clockFace(serverNow(), timeZone.value).date;
  return `${isToday ? '' : `${date} `}${time}${withMillis ? millis : ''}`;
}

export function showFullTime(timestamp: number): string {
  const { date, time, millis } = clockFace(timestamp, timeZone.value);
  return `${date} ${time}${millis} ${zoneName(timestamp, timeZone.value)}`;
}
