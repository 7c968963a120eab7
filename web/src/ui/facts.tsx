import { type ComponentChildren, Fragment, type JSX } from 'preact';
import type { Tone } from './badge.js';

export type Fact = [label: string, value: ComponentChildren];

/** Labels beside their values. A fact whose value is undefined or false is left out. */
export const Facts = ({ facts }: { facts: Fact[] }): JSX.Element => (
  <dl class="facts">
    {facts
      .filter(([, value]) => value !== undefined && value !== false)
      .map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
  </dl>
);

interface StatProps {
  label: string;
  note?: ComponentChildren;
  tone?: Tone;
  children: ComponentChildren;
}

/** One large figure. It stands inside `<dl class="stats">`. */
export const Stat = ({ label, note, tone, children }: StatProps): JSX.Element => (
  <div>
    <dt>{label}</dt>
    <dd class={tone ? `stat-value tone-${tone}` : 'stat-value'}>{children}</dd>
    {note && <dd class="stat-note">{note}</dd>}
  </div>
);
