import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { HOUR_MS } from '../../../../server/model/duration.js';
import type { TimeRange } from '../../../../server/model/queries.js';
import { jobText } from '../../../../server/text/page-job.js';
import { serverNow } from '../../data/clock.js';
import { textOf, timeZone } from '../../preferences.js';
import { Button } from '../../ui/button.js';
import { clockFace, zoneName } from '../../ui/clock-face.js';
import { Dialog } from '../../ui/dialog.js';
import { Field, Segmented } from '../../ui/field.js';
import { showDuration, showTime } from '../../ui/format.js';
import { Empty } from '../../ui/states.js';
import { ROLLING_SPANS_MS } from './time-range.js';
import { useRange } from './use-range.js';

function toInput(timestamp: number | undefined): string {
  if (timestamp === undefined) return '';
  const { date, time } = clockFace(timestamp, timeZone.value);
  return `${date}T${time}`;
}

const fromInput = (text: string): number | undefined =>
  text ? Math.max(Date.parse(timeZone.value === 'utc' ? `${text}Z` : text), 0) : undefined;

function CustomRange({ onClose }: { onClose: () => void }): JSX.Element {
  const text = textOf(jobText);
  const { range, choose } = useRange();
  const [typed, setTyped] = useState({ from: toInput(range.from ?? serverNow() - HOUR_MS), to: toInput(range.to) });
  const [from, to] = [fromInput(typed.from), fromInput(typed.to)];
  const isBackwards = from !== undefined && to !== undefined && from > to;
  const apply = (): void => {
    if (isBackwards) return;
    // The last second is meant whole.
    choose({ from, to: to === undefined ? undefined : to + 999 });
    onClose();
  };
  const field = (end: 'from' | 'to', help?: string, problem?: string): JSX.Element => (
    <Field label={`${text[end]} (${zoneName(serverNow(), timeZone.value)})`} help={help} problem={problem}>
      {(control) => (
        <input
          {...control}
          class="input"
          type="datetime-local"
          step={1}
          max="9999-12-31T23:59:59"
          value={typed[end]}
          onInput={(event) => setTyped({ ...typed, [end]: event.currentTarget.value })}
        />
      )}
    </Field>
  );
  return (
    <Dialog title={text.timeRange} confirmLabel={text.showRange} onConfirm={apply} onClose={onClose}>
      {field('from')}
      {field('to', text.openEnd, isBackwards ? text.backwards : undefined)}
    </Dialog>
  );
}

const describe = ({ from, to }: TimeRange): string =>
  `${from === undefined ? '…' : showTime(from)} – ${to === undefined ? textOf(jobText).now : showTime(to)}`;

/** With no range chosen, a view shows everything, or its latest checkpoints where it offers that. */
export function RangePicker({ offersLatest }: { offersLatest?: boolean }): JSX.Element {
  const text = textOf(jobText);
  const { name, range, choose } = useRange();
  const [isEditing, setIsEditing] = useState(false);
  const choices = [
    ...(offersLatest ? [['default', text.latest] as const] : []),
    ...[...ROLLING_SPANS_MS].map(([span, spanMs]) => [span, showDuration(spanMs)] as const),
    ['all', text.all] as const,
    ['custom', name === 'custom' ? describe(range) : text.custom] as const,
  ];
  const onChoose = (choice: string): void =>
    choice === 'custom' ? setIsEditing(true) : choose({ last: choice === 'default' ? undefined : choice });
  return (
    <div class="row">
      <Segmented
        label={text.timeRange}
        value={name === 'default' && !offersLatest ? 'all' : name}
        choices={choices}
        onChoose={onChoose}
      />
      {name === 'custom' && (
        <Button variant="quiet" icon="close" onClick={() => choose({})}>
          {text.resetRange}
        </Button>
      )}
      {isEditing && <CustomRange onClose={() => setIsEditing(false)} />}
    </div>
  );
}

/** Stands in for checkpoints where there are none, and says whether the range is why. */
export function NoCheckpoints(): JSX.Element {
  const text = textOf(jobText);
  const { name, choose } = useRange();
  if (name === 'default' || name === 'all') return <Empty title={text.noCheckpoints}>{text.theyWillAppear}</Empty>;
  return (
    <Empty title={text.noneInRange}>
      <Button onClick={() => choose({ last: 'all' })}>{text.showAll}</Button>
    </Empty>
  );
}
