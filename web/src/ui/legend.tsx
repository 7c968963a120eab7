import type { JSX } from 'preact';

export interface LegendEntry {
  label: string;
  /** A design token without its dashes, such as `phase-sync`. */
  token: string;
  shape?: 'line' | 'tick' | 'faint' | 'cross' | 'hatched';
}

export const Legend = ({ entries }: { entries: (LegendEntry | false)[] }): JSX.Element => (
  <ul class="legend">
    {entries.map(
      (entry) =>
        entry && (
          <li key={entry.label}>
            <i class={`swatch ${entry.shape ?? ''}`} style={{ color: `var(--${entry.token})` }} />
            {entry.label}
          </li>
        ),
    )}
  </ul>
);
