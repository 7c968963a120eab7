import type { JSX } from 'preact';
import { pageText } from '../../../server/text/page-common.js';
import { now, serverNow } from '../data/clock.js';
import { textOf } from '../preferences.js';
import { showAge, showFullTime, showTime, UNKNOWN } from './format.js';

/** A moment in the chosen time zone, with its date unless it is today's. */
export function Time({ at, millis }: { at: number | undefined; millis?: boolean }): JSX.Element {
  if (at === undefined) return <>{UNKNOWN}</>;
  return <time title={showFullTime(at)}>{showTime(at, millis)}</time>;
}

/** How long ago by the server's clock, kept current. `bare` leaves out the word "ago". */
export function Age({ since, bare }: { since: number | undefined; bare?: boolean }): JSX.Element {
  if (since === undefined) return <>{UNKNOWN}</>;
  const age = showAge(Math.max(now.value, serverNow()) - since);
  return <time title={showFullTime(since)}>{bare ? age : textOf(pageText).ago(age)}</time>;
}
