import type { JSX } from 'preact';
import { UNKNOWN } from '../ui/format.js';

/** A smaller share than this is taken for noise, and gets no colour. */
const NOTABLE_SHARE = 0.1;

interface ChangeProps {
  from: number | undefined;
  to: number | undefined;
  show: (value: number) => string;
  /** Less is better unless this is set. */
  neutral?: boolean;
}

export function Change({ from, to, show, neutral }: ChangeProps): JSX.Element {
  if (from === undefined || to === undefined) return <span class="muted">{UNKNOWN}</span>;
  if (show(from) === show(to)) return <span class="muted">=</span>;
  const isNotable = !neutral && Math.abs(to - from) > NOTABLE_SHARE * from;
  const tone = to > from ? 'warning' : 'ok';
  return (
    <span class={isNotable ? `toned tone-${tone}` : 'muted'}>
      {to > from ? '+' : '−'}
      {show(Math.abs(to - from))}
    </span>
  );
}
