import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import type { Run } from '../../../../server/model/job.js';
import { settingLabels } from '../../../../server/text/setting-labels.js';
import { color } from '../../charts/colors.js';
import { textOf } from '../../preferences.js';
import { showDuration } from '../../ui/format.js';
import { type Span, settingLevels } from './series.js';

const LOOKS = {
  intervalMs: { token: 'muted', side: 'end' },
  timeoutMs: { token: 'critical', side: 'start' },
} as const;
type Field = keyof typeof LOOKS;

/** A setting further above the durations than this would flatten them, so it is named at the top edge instead. */
const MOST_HEADROOM = 6;

const BEHIND_DATA = { drawTime: 'beforeDatasetsDraw' } as const;

interface Level extends Span {
  field: Field;
  valueMs: number;
  isNewest: boolean;
}

const wordsOf = ({ field, valueMs }: Level): string => `${textOf(settingLabels)[field].label} ${showDuration(valueMs)}`;

const inkOf = ({ field }: Level): object => ({
  color: color(LOOKS[field].token),
  backgroundColor: color('surface'),
  padding: 2,
  font: { weight: 'normal' },
});

function dashedLine(level: Level): AnnotationOptions {
  const { token, side } = LOOKS[level.field];
  const place = { xMin: level.from, xMax: level.to, yMin: level.valueMs, yMax: level.valueMs };
  const label = { ...inkOf(level), content: wordsOf(level), display: level.isNewest, position: side, yAdjust: -14 };
  return {
    type: 'line',
    ...BEHIND_DATA,
    ...place,
    borderColor: color(token),
    borderWidth: 1,
    borderDash: [5, 4],
    label,
  };
}

function edgeLabel(level: Level, span: Span): AnnotationOptions {
  const { side } = LOOKS[level.field];
  return {
    type: 'label',
    ...BEHIND_DATA,
    ...inkOf(level),
    content: `↑ ${wordsOf(level)}`,
    xValue: side === 'start' ? span.from : span.to,
    yValue: ({ chart }) => chart.scales.y!.max,
    position: { x: side, y: 'start' },
    yAdjust: 2,
  };
}

/** Each run's interval and timeout, and how high the axis must reach to show those that are drawn. */
export function settingLines(
  span: Span,
  runs: Run[],
  longestMs: number,
): { annotations: AnnotationOptions[]; highestMs: number } {
  const levels = (Object.keys(LOOKS) as Field[]).flatMap((field) =>
    settingLevels(runs, field, span).map((level, index) => ({ ...level, field, isNewest: index === 0 })),
  );
  const drawn = levels.filter((level) => level.valueMs <= longestMs * MOST_HEADROOM);
  const named = levels.filter((level) => level.isNewest && !drawn.includes(level));
  return {
    annotations: [...drawn.map(dashedLine), ...named.map((level) => edgeLabel(level, span))],
    highestMs: Math.max(longestMs, ...drawn.map((level) => level.valueMs)),
  };
}
