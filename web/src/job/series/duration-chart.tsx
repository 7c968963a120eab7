import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import type { JSX } from 'preact';
import type { Run } from '../../../../server/model/job.js';
import { pageText } from '../../../../server/text/page-common.js';
import { overviewText } from '../../../../server/text/page-overview.js';
import { settingLabels } from '../../../../server/text/setting-labels.js';
import { Chart } from '../../charts/chart.js';
import { color } from '../../charts/colors.js';
import { textOf } from '../../preferences.js';
import { Card } from '../../ui/card.js';
import { showDuration } from '../../ui/format.js';
import { Legend } from '../../ui/legend.js';
import { annotationsOf, legendOfMarks } from './marks.js';
import { pointsOf, settingLevels } from './series.js';
import { type Dataset, highestOf, lineOf, type Plot, timeChart } from './time-chart.js';

const SETTING_TOKENS = { intervalMs: 'muted', timeoutMs: 'critical' } as const;

/** A setting further above the durations than this would flatten them, so it is named at the top edge instead. */
const MOST_HEADROOM = 6;

function datasetsOf({ buckets, isGrouped }: Plot): Dataset[] {
  const text = textOf(overviewText);
  const common = textOf(pageText);
  const failures = pointsOf(buckets, (bucket) => (bucket.failed ? (bucket.maxFailedDuration ?? 0) : undefined));
  const longest = lineOf(
    isGrouped ? text.longest : common.statuses.COMPLETED,
    'accent',
    pointsOf(buckets, (bucket) => bucket.maxDuration),
  );
  const average = lineOf(
    text.average,
    'phase-sync',
    pointsOf(buckets, (bucket) => bucket.avgDuration),
  );
  return [
    {
      ...lineOf(common.statuses.FAILED, 'critical', failures),
      showLine: false,
      pointStyle: 'crossRot',
      pointRadius: 5,
      pointHoverRadius: 6,
      borderWidth: 2,
      clip: 6,
    },
    { ...longest, fill: 'origin', backgroundColor: color('accent', 0.08) },
    ...(isGrouped ? [{ ...average, pointRadius: 0 }] : []),
  ];
}

function settingLines(
  plot: Plot,
  runs: Run[],
  ceilingMs: number,
): { annotations: AnnotationOptions[]; highestMs: number } {
  const annotations: AnnotationOptions[] = [];
  let highestMs = 0;
  for (const field of ['intervalMs', 'timeoutMs'] as const) {
    const ink = color(SETTING_TOKENS[field]);
    const look = { color: ink, backgroundColor: color('surface'), padding: 2, font: { weight: 'normal' as const } };
    for (const [index, { from, to, valueMs }] of settingLevels(runs, field, plot.span).entries()) {
      const content = `${textOf(settingLabels)[field].label} ${showDuration(valueMs)}`;
      if (valueMs <= ceilingMs) {
        highestMs = Math.max(highestMs, valueMs);
        const label = {
          ...look,
          content,
          display: index === 0,
          position: field === 'timeoutMs' ? 'start' : 'end',
          yAdjust: -10,
        } as const;
        annotations.push({
          type: 'line',
          xMin: from,
          xMax: to,
          yMin: valueMs,
          yMax: valueMs,
          borderColor: ink,
          borderWidth: 1,
          borderDash: [5, 4],
          label,
        });
      } else if (index === 0) {
        const side = field === 'timeoutMs' ? 'start' : 'end';
        const place = {
          xValue: side === 'start' ? plot.span.from : plot.span.to,
          yValue: ({ chart }: { chart: { scales: Record<string, { max: number }> } }) => chart.scales.y!.max,
        };
        annotations.push({
          type: 'label',
          ...place,
          ...look,
          content: `↑ ${content}`,
          position: { x: side, y: 'start' },
          yAdjust: 2,
        });
      }
    }
  }
  return { annotations, highestMs };
}

export function DurationChart({ plot, runs }: { plot: Plot; runs: Run[] }): JSX.Element {
  const text = textOf(overviewText);
  const title = textOf(pageText).columns.endToEndDuration;
  const datasets = datasetsOf(plot);
  const longestMs = highestOf(datasets);
  const settings = settingLines(plot, runs, longestMs * MOST_HEADROOM);
  const annotations = [...annotationsOf(plot.marks, true), ...settings.annotations];
  const config = timeChart(plot, {
    datasets,
    unit: 'duration',
    highest: Math.max(longestMs, settings.highestMs),
    annotations,
  });
  const legend = (
    <Legend
      entries={[
        { label: datasets[1]!.label!, token: 'accent' },
        plot.isGrouped && { label: text.average, token: 'phase-sync' },
        { label: datasets[0]!.label!, token: 'critical', shape: 'cross' },
        ...legendOfMarks(plot.marks),
      ]}
    />
  );
  return (
    <Card title={title} actions={legend}>
      <Chart label={text.chartLabel(title, showDuration(longestMs))} heightPx={230} config={config} />
    </Card>
  );
}
