import type { ChartDataset, ChartOptions, ScaleOptions, TooltipItem } from 'chart.js';
import type { AnnotationOptions } from 'chartjs-plugin-annotation';
import { parseCheckpointKey } from '../../../../server/model/checkpoint-key.js';
import type { SeriesBucket } from '../../../../server/model/queries.js';
import { overviewText } from '../../../../server/text/page-overview.js';
import type { ChartConfig } from '../../charts/chart.js';
import { color } from '../../charts/colors.js';
import { byteStep, durationStep, timeTicks } from '../../charts/ticks.js';
import { textOf, timeZone } from '../../preferences.js';
import { showBytes, showCount, showDuration, showTime } from '../../ui/format.js';
import type { Mark } from './marks.js';
import type { Point, Span } from './series.js';

/** What a job's charts share. */
export interface Plot {
  span: Span;
  /** Oldest first, with undefined at each break. */
  buckets: (SeriesBucket | undefined)[];
  /** Some point stands for several checkpoints. */
  isGrouped: boolean;
  marks: Mark[];
  onZoom: (span: Span) => void;
  onOpen: (checkpointKey: string) => void;
}

export type Dataset = ChartDataset<'line', Point[]> | ChartDataset<'bar', Point[]>;

export function lineOf(label: string, token: string, data: Point[]): ChartDataset<'line', Point[]> {
  const ink = color(token);
  const pointRadius = data.length > 120 ? 1 : 1.75;
  return {
    type: 'line',
    label,
    data,
    borderColor: ink,
    backgroundColor: ink,
    pointBackgroundColor: ink,
    borderWidth: 1.5,
    pointRadius,
    pointHoverRadius: 4,
  };
}

export const highestOf = (datasets: Dataset[]): number =>
  Math.max(0, ...datasets.flatMap((dataset) => dataset.data.map((point) => point.y ?? 0)));

const TICK_SPACING_PX = 90;
export const VALUE_AXIS_PX = 62;
export const RIGHT_MARGIN_PX = 24;

function timeAxis({ from, to }: Span): ScaleOptions<'linear'> {
  const zone = timeZone.value;
  let labels: string[] = [];
  return {
    type: 'linear',
    min: from,
    max: to,
    offset: false,
    grid: { drawOnChartArea: false, offset: false, tickLength: 4, color: color('border-strong') },
    border: { color: color('border-strong') },
    ticks: {
      color: color('muted'),
      maxRotation: 0,
      autoSkip: false,
      callback: (_value, index) => labels[index],
    },
    afterFit: (axis) => {
      axis.paddingLeft = 0;
      axis.paddingRight = RIGHT_MARGIN_PX;
    },
    afterBuildTicks: (axis) => {
      const ticks = timeTicks(axis.min, axis.max, Math.max(2, axis.chart.width / TICK_SPACING_PX - 1), zone);
      labels = ticks.map((tick) => tick.label);
      axis.ticks = ticks.map(({ value }) => ({ value }));
    },
  };
}

const UNITS = {
  duration: { show: showDuration, step: durationStep },
  bytes: { show: showBytes, step: byteStep },
};

function valueAxis({ unit, highest, stacked }: Figure): ScaleOptions<'linear'> {
  const roomy = Math.max(highest * 1.12, 1);
  const stepSize = UNITS[unit].step(roomy, 6);
  return {
    type: 'linear',
    min: 0,
    max: Math.ceil(roomy / stepSize) * stepSize,
    stacked,
    // The same width everywhere, so that the charts' times line up.
    afterFit: (axis) => {
      axis.width = VALUE_AXIS_PX;
    },
    grid: { color: color('border'), drawTicks: false },
    border: { display: false },
    ticks: { stepSize, color: color('muted'), padding: 8, callback: (value) => UNITS[unit].show(Number(value)) },
  };
}

function titleOf([item]: TooltipItem<'line' | 'bar'>[]): string {
  const bucket = (item?.raw as Point | undefined)?.bucket;
  if (!bucket) return '';
  const text = textOf(overviewText);
  if (bucket.completed + bucket.failed > 1) {
    return `${showTime(bucket.from)} – ${showTime(bucket.to)}\n${text.bucketCounts(showCount(bucket.completed), showCount(bucket.failed))}`;
  }
  return `${bucket.key ? text.checkpoint(parseCheckpointKey(bucket.key).id) : ''}  ${showTime(bucket.from)}`;
}

interface Figure {
  /** All with one point for each bucket, so that a tooltip finds them by index. */
  datasets: Dataset[];
  unit: keyof typeof UNITS;
  highest: number;
  annotations: AnnotationOptions[];
  stacked?: boolean;
}

/** A chart over the plot's span. Dragging zooms the whole page, and a click opens the checkpoint under it. */
export function timeChart(plot: Plot, figure: Figure): ChartConfig {
  const options: ChartOptions<'line' | 'bar'> = {
    interaction: { mode: 'index', intersect: false },
    scales: { x: { ...timeAxis(plot.span), stacked: figure.stacked }, y: valueAxis(figure) },
    onClick: (_event, [nearest]) => {
      const key = nearest && plot.buckets[nearest.index]?.key;
      if (key) plot.onOpen(key);
    },
    plugins: {
      annotation: { annotations: figure.annotations },
      tooltip: {
        position: 'nearest',
        filter: (item) => (item.raw as Point).y !== null,
        callbacks: {
          title: titleOf,
          label: (item) => `${item.dataset.label}: ${UNITS[figure.unit].show(item.parsed.y)}`,
        },
      },
      zoom: {
        zoom: {
          mode: 'x',
          drag: { enabled: true, threshold: 6, backgroundColor: color('accent', 0.15) },
          onZoomComplete: ({ chart }) =>
            plot.onZoom({ from: Math.floor(chart.scales.x!.min), to: Math.ceil(chart.scales.x!.max) }),
        },
      },
    },
  };
  return { type: 'line', data: { datasets: figure.datasets as ChartConfig['data']['datasets'] }, options };
}
