import type { JSX } from 'preact';
import type { Phase } from '../../../../server/advisor/inspect/phases.js';
import { pageText } from '../../../../server/text/page-common.js';
import { overviewText } from '../../../../server/text/page-overview.js';
import { Chart } from '../../charts/chart.js';
import { color } from '../../charts/colors.js';
import { textOf } from '../../preferences.js';
import { Card } from '../../ui/card.js';
import { showDuration } from '../../ui/format.js';
import { Legend } from '../../ui/legend.js';
import { PHASE_TOKENS } from '../../ui/phases.js';
import { Empty } from '../../ui/states.js';
import { annotationsOf } from './marks.js';
import { phasesOf, pointsOf } from './series.js';
import { type Dataset, type Plot, timeChart } from './time-chart.js';

const TOKENS: Record<Phase, string> = { ...PHASE_TOKENS, other: 'border-strong' };
const PHASES = Object.keys(TOKENS) as Phase[];

export function PhasesChart({ plot }: { plot: Plot }): JSX.Element {
  const text = textOf(overviewText);
  const labels = { ...textOf(pageText).phases, other: text.otherPhase };
  const entries = PHASES.map((phase) => ({ label: labels[phase], token: TOKENS[phase] }));
  const datasets = PHASES.map(
    (phase, index): Dataset => ({
      type: 'bar',
      label: entries[index]!.label,
      data: pointsOf(plot.buckets, (bucket) => phasesOf(bucket)?.[phase]),
      backgroundColor: color(TOKENS[phase]),
      barThickness: Math.min(Math.max(300 / plot.buckets.length, 2), 10),
    }),
  );
  const durationsMs = plot.buckets.flatMap((bucket) => (bucket?.phases && bucket.maxDuration) ?? []);
  const highest = Math.max(0, ...durationsMs);
  const annotations = annotationsOf(plot.marks);
  const config = timeChart(plot, { datasets, unit: 'duration', highest, annotations, stacked: true });
  return (
    <Card title={text.phases} hint={text.phasesHint} actions={<Legend entries={entries} />}>
      {durationsMs.length > 0 ? (
        <Chart label={text.chartLabel(text.phases, showDuration(highest))} heightPx={170} config={config} />
      ) : (
        <Empty title={text.noPhases}>{text.whyNoPhases}</Empty>
      )}
    </Card>
  );
}
