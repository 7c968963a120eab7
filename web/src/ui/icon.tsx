import type { JSX } from 'preact';

const CIRCLE = 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0Z';

const SHAPES = {
  check: 'm3.5 8.5 3 3 6-7',
  close: 'm4 4 8 8m0-8-8 8',
  copy: 'M6 6h7.5v7.5H6ZM3.5 10h-1V2.5H10v1',
  right: 'm6 3.5 4.5 4.5L6 12.5',
  down: 'M3.5 6 8 10.5 12.5 6',
  download: 'M8 2.5v8m-3-3 3 3 3-3M3 13.5h10',
  upload: 'M8 10.5v-8m-3 3 3-3 3 3M3 13.5h10',
  info: `${CIRCLE}M8 7.5V11m0-5.8v.01`,
  ok: `${CIRCLE}M5.5 8.2l1.8 1.8 3.2-3.8`,
  warning: 'M8 2.2 14.3 13.3H1.7ZM8 6.5v3m0 1.9v.01',
  critical: `${CIRCLE}M8 4.8v3.7m0 2.4v.01`,
  empty: 'M2 9l2-5.5h8L14 9v3.5H2ZM2 9h3.5l1 1.5h3l1-1.5H14',
  sun: 'M10.7 8a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0ZM8 1.5v1m0 11v1M1.5 8h1m11 0h1M3.4 3.4l.7.7m7.8 7.8.7.7m0-9.2-.7.7m-7.8 7.8-.7.7',
  moon: 'M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7Z',
  clock: `${CIRCLE}M8 4.8V8l2.2 1.4`,
} as const;

export type IconName = keyof typeof SHAPES;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={SHAPES[name]} />
    </svg>
  );
}
