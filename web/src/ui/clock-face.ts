export type TimeZone = 'local' | 'utc';

/** What to add to a timestamp to get the time on the wall. */
export const zoneOffsetMs = (timestamp: number, zone: TimeZone): number =>
  zone === 'utc' ? 0 : -new Date(timestamp).getTimezoneOffset() * 60_000;

/** The parts of a moment as in `2026-03-01`, `14:05:09` and `.250`, which read the same in every language. */
export function clockFace(timestamp: number, zone: TimeZone): { date: string; time: string; millis: string } {
  const iso = new Date(timestamp + zoneOffsetMs(timestamp, zone)).toJSON() ?? '';
  return { date: iso.slice(0, -14), time: iso.slice(-13, -5), millis: iso.slice(-5, -1) };
}

/** `UTC`, `UTC+8`, `UTC-3:30`. */
export function zoneName(timestamp: number, zone: TimeZone): string {
  const minutes = Math.round(zoneOffsetMs(timestamp, zone) / 60_000);
  if (minutes === 0) return 'UTC';
  const rest = Math.abs(minutes) % 60;
  return `UTC${minutes < 0 ? '-' : '+'}${Math.floor(Math.abs(minutes) / 60)}${rest ? `:${rest}` : ''}`;
}
