import { useLocation } from 'wouter-preact';
import type { CheckpointRow } from '../../../../server/model/checkpoint.js';
import type { SeriesBucket } from '../../../../server/model/queries.js';
import type { JobView } from '../../../../server/model/views.js';
import { isLive } from '../../../../server/model/vocabulary.js';
import { clockOffsetOf, coarseNow } from '../../data/clock.js';
import { type Query, useApi } from '../../data/queries.js';
import { checkpointPath, jobPath } from '../../paths.js';
import { type Backdrop, useBackdrop, useNewestRows } from '../job-queries.js';
import { useRange } from '../range/use-range.js';
import { marksIn } from './marks.js';
import { bucketsOfRows, type Span, withBreaks } from './series.js';
import type { Plot } from './time-chart.js';

const LATEST_ROWS = 100;
const BUCKETS = 200;

interface PlotData {
  /** The newest in the range. With no range chosen, they are also what the charts show. */
  rows: CheckpointRow[];
  /** The request that the charts wait for. */
  query: Query<unknown>;
  buckets: SeriesBucket[];
  backdrop: Backdrop;
}

export function usePlotData(jobId: string): PlotData {
  const { name, range } = useRange();
  const isLatest = name === 'default';
  const { query, rows } = useNewestRows(jobId, range, LATEST_ROWS);
  const series = useApi<{ buckets: SeriesBucket[] }>(
    jobPath(jobId, 'series'),
    { ...range, buckets: BUCKETS },
    { enabled: !isLatest },
  );
  // The rows stand in until the first series comes, so that the charts do not vanish on a zoom.
  const buckets = isLatest || series.isPending ? bucketsOfRows(rows) : (series.data?.buckets ?? []);
  return { rows, query: isLatest ? query : series, buckets, backdrop: useBackdrop(jobId, range) };
}

/** Whether checkpoints that are still to come belong in this job's views, so that they run up to the present. */
export const isOngoing = (job: JobView): boolean => isLive(job.state) && job.sourceKind !== 'files';

function spanOfData(job: JobView, buckets: SeriesBucket[], { incidents }: Backdrop): Span {
  const from = buckets[0]!.from;
  const to = Math.max(
    buckets.at(-1)!.to,
    incidents[0]?.timestamp ?? 0,
    isOngoing(job) ? coarseNow.value + clockOffsetOf(job.source) : 0,
  );
  const marginMs = Math.max((to - from) / 80, 500);
  return { from: from - marginMs, to: to + marginMs };
}

/** Undefined while there is nothing to draw. */
export function usePlot(job: JobView, { buckets, backdrop }: PlotData): Plot | undefined {
  const { range, choose } = useRange();
  const [, navigate] = useLocation();
  if (buckets.length === 0) return undefined;
  const ofData = spanOfData(job, buckets, backdrop);
  const from = range.from ?? ofData.from;
  const span = { from, to: Math.max(range.to ?? ofData.to, from + 10) };
  return {
    span,
    buckets: withBreaks(buckets, backdrop.incidents, backdrop.runs),
    isGrouped: buckets.some((bucket) => bucket.completed + bucket.failed > 1),
    marks: marksIn(span, backdrop),
    onZoom: choose,
    onOpen: (key) => navigate(checkpointPath(job.id, key)),
  };
}
