import type { JSX } from 'preact';
import { overviewText } from '../../../../server/text/page-overview.js';
import { Chart } from '../../charts/chart.js';
import { color } from '../../charts/colors.js';
import { textOf } from '../../preferences.js';
import { Card } from '../../ui/card.js';
import { showBytes } from '../../ui/format.js';
import { Legend } from '../../ui/legend.js';
import { Empty } from '../../ui/states.js';
import { annotationsOf } from './marks.js';
import { pointsOf } from './series.js';
import { highestOf, lineOf, type Plot, timeChart } from './time-chart.js';

export function SizeChart({ plot }: { plot: Plot }): JSX.Element {
  const text = textOf(overviewText);
  const written = { label: text.written, token: 'accent' };
  const full = { label: text.fullSize, token: 'phase-sync' };
  const datasets = [
    lineOf(
      written.label,
      written.token,
      pointsOf(plot.buckets, (bucket) => bucket.maxCheckpointedSize),
    ),
    // Filled, so that it shows even where the two are equal.
    {
      ...lineOf(
        full.label,
        full.token,
        pointsOf(plot.buckets, (bucket) => bucket.maxStateSize),
      ),
      fill: 'origin',
      backgroundColor: color(full.token, 0.12),
    },
  ];
  const isKnown = datasets.some((dataset) => dataset.data.some((point) => point.y !== null));
  const highest = highestOf(datasets);
  const config = timeChart(plot, { datasets, unit: 'bytes', highest, annotations: annotationsOf(plot.marks) });
  return (
    <Card
      title={text.size}
      hint={plot.isGrouped ? text.largestSizeHint : text.sizeHint}
      actions={<Legend entries={[written, full]} />}
    >
      {isKnown ? (
        <Chart label={text.chartLabel(text.size, showBytes(highest))} heightPx={170} config={config} />
      ) : (
        <Empty title={text.noSizes} />
      )}
    </Card>
  );
}
