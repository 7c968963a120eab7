import type { JSX } from 'preact';
import type { Prediction } from '../../../server/model/advice.js';
import { advicePageText } from '../../../server/text/page-advice.js';
import { Change } from '../checkpoint/change.js';
import { textOf } from '../preferences.js';
import { showDuration, showPercent, UNKNOWN } from '../ui/format.js';
import { type Column, Table } from '../ui/table.js';

type FigureName = Exclude<keyof Prediction, 'settings' | 'timeline'>;

export interface Figure {
  name: FigureName;
  show: (value: number | undefined) => string;
  /** Neither direction is better in itself. */
  neutral?: boolean;
}

const showRate = (rate: number | undefined): string =>
  rate === undefined ? UNKNOWN : String(Number(rate.toPrecision(3)));

export const MEASURED_FIGURES: Figure[] = [
  { name: 'medianDurationMs', show: showDuration },
  { name: 'failedShare', show: showPercent },
  { name: 'checkpointsPerMinute', show: showRate, neutral: true },
  { name: 'busyShare', show: showPercent },
  { name: 'avgOutputDelayMs', show: showDuration },
  { name: 'maxOutputDelayMs', show: showDuration },
  { name: 'worstReplayMs', show: showDuration },
];

export const PREDICTED_FIGURES: Figure[] = [
  { name: 'effectiveIntervalMs', show: showDuration, neutral: true },
  ...MEASURED_FIGURES.slice(2),
  { name: 'expiriesPerHour', show: showRate },
  { name: 'restartsPerHour', show: showRate },
];

export interface Case {
  label: string;
  outcome: Partial<Record<FigureName, number>>;
}

interface OutcomeTableProps {
  label: string;
  figures: Figure[];
  /** The change is from the first of them to the last. */
  cases: Case[];
}

export function OutcomeTable({ label, figures, cases }: OutcomeTableProps): JSX.Element {
  const text = textOf(advicePageText);
  const columns: Column<Figure>[] = [
    { header: text.figure, cell: ({ name }) => text.figures[name] },
    ...cases.map(
      ({ label: header, outcome }): Column<Figure> => ({
        header,
        kind: 'number',
        cell: ({ name, show }) => show(outcome[name]),
      }),
    ),
  ];
  if (cases.length > 1) {
    const [first, last] = [cases[0]!.outcome, cases.at(-1)!.outcome];
    columns.push({
      header: text.change,
      kind: 'number',
      cell: ({ name, show, neutral }) => <Change from={first[name]} to={last[name]} show={show} neutral={neutral} />,
    });
  }
  return (
    <div class="outcome-table">
      <Table label={label} columns={columns} rows={figures} rowKey={({ name }) => name} />
    </div>
  );
}
