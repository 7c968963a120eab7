import type { JSX } from 'preact';
import type { Run } from '../../../../server/model/job.js';
import { pageText } from '../../../../server/text/page-common.js';
import { overviewText } from '../../../../server/text/page-overview.js';
import { Chart } from '../../charts/chart.js';
import { color } from '../../charts/colors.js';
import { textOf } from '../../preferences.js';
import { Card } from '../../ui/card.js';
import { showDuration } from '../../ui/format.js';
import { Legend } from '../../ui/legend.js';
import { MarkLabels } from './mark-labels.js';
import { annotationsOf, legendOfMarks } from './marks.js';
import { pointsOf } from './series.js';
import { settingLines } from './setting-lines.js';
import { type Dataset, highestOf, lineOf, type Plot, timeChart } from './time-chart.js';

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

export function DurationChart({ plot, runs }: { plot: Plot; runs: Run[] }): JSX.Element {
  const text = textOf(overviewText);
  const title = textOf(pageText).columns.endToEndDuration;
  const datasets = datasetsOf(plot);
  const longestMs = highestOf(datasets);
  const settings = settingLines(plot.span, runs, longestMs);
  const annotations = [...annotationsOf(plot.marks), ...settings.annotations];
  const config = timeChart(plot, {
    datasets,
    unit: 'duration',
    highest: settings.highestMs,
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
      <MarkLabels plot={plot} />
      <Chart label={text.chartLabel(title, showDuration(longestMs))} heightPx={230} config={config} />
    </Card>
  );
}
