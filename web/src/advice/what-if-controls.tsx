import type { JSX } from 'preact';
import type { WhatIfRequest } from '../../../server/model/advice.js';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../server/model/duration.js';
import { settingLabels } from '../../../server/text/setting-labels.js';
import { textOf } from '../preferences.js';
import { WHAT_IF_BOUNDS } from './advice-url.js';
import { AMOUNTS, AmountInput, type AmountProps } from './amount-input.js';

type WhatIfField = keyof WhatIfRequest;

const DURATIONS_MS = [
  ...[100, 200, 300, 500, 750],
  ...[1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 45].map((seconds) => seconds * SECOND_MS),
  ...[1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30].map((minutes) => minutes * MINUTE_MS),
  HOUR_MS,
];

/** Sliders stop at values that people would set. Any other can be typed. */
const SLIDERS: Record<WhatIfField, { kind: AmountProps['kind']; stops: number[] }> = {
  intervalMs: { kind: 'duration', stops: DURATIONS_MS },
  minPauseMs: { kind: 'duration', stops: [0, ...DURATIONS_MS] },
  timeoutMs: { kind: 'duration', stops: DURATIONS_MS },
  maxConcurrent: { kind: 'count', stops: [1, 2, 3, 4, 5] },
  tolerableFailures: { kind: 'count', stops: [0, 1, 2, 3, 4, 5, 10] },
};

export const WHAT_IF_FIELDS = Object.keys(SLIDERS) as WhatIfField[];

interface ControlsProps {
  values: Required<WhatIfRequest>;
  onMove: (field: WhatIfField, value: number | undefined) => void;
}

export const WhatIfControls = ({ values, onMove }: ControlsProps): JSX.Element => (
  <div class="what-if-controls">
    {WHAT_IF_FIELDS.map((field) => (
      <Control key={field} field={field} value={values[field]} onMove={onMove} />
    ))}
  </div>
);

function Control({
  field,
  value,
  onMove,
}: Pick<ControlsProps, 'onMove'> & { field: WhatIfField; value: number }): JSX.Element {
  const { kind, stops } = SLIDERS[field];
  const { label } = textOf(settingLabels)[field];
  return (
    <AmountInput
      label={label}
      kind={kind}
      bounds={WHAT_IF_BOUNDS[field]}
      value={value}
      onCommit={(typed) => onMove(field, typed)}
    >
      <input
        type="range"
        aria-label={label}
        aria-valuetext={AMOUNTS[kind].write(value)}
        max={stops.length - 1}
        value={Math.max(
          0,
          stops.findLastIndex((stop) => stop <= value),
        )}
        onInput={(event) => onMove(field, stops[event.currentTarget.valueAsNumber])}
      />
    </AmountInput>
  );
}
