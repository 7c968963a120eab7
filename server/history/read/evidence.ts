import type { CheckpointRow } from '../../model/checkpoint.js';
import type { Evidence, TrendPoint } from '../../model/evidence.js';
import { readDetail } from '../store/details.js';
import { unpackLoad } from '../store/loads.js';
import type { StoredRow } from '../store/rows.js';
import { activeSpan, decodeRun, NEWEST_RUN_OF_JOB, RUN_BY_NUMBER, type StoredRun } from '../store/runs.js';
import { ALL_TIME, type Store } from '../store/store.js';
import { readIncidents } from './incidents.js';
import { recordedRows, type StoredJob, sourceKindOf } from './jobs.js';
import { isGood, kindsHeld } from './kinds.js';
import { presentRows } from './outcomes.js';

const ROWS = 60;
const ROWS_WITH_DETAIL = 12;
const TREND_POINTS = 120;
const TREND_MS = 30 * 24 * 3600_000;
const INCIDENTS = 100;
const LOADS = 6;

export function readEvidence(
  store: Store,
  { job, slug, name, source }: StoredJob,
  runId?: number,
): Evidence | undefined {
  const run =
    runId === undefined ? store.row<StoredRun>(NEWEST_RUN_OF_JOB, job) : store.row<StoredRun>(RUN_BY_NUMBER, runId);
  if (run?.job !== job) return undefined;
  const checkpoints = newestRows(store, run);
  const loads = store.values<Buffer>(
    `SELECT sample FROM loads WHERE job = ? AND run = ? ORDER BY sampled_at DESC LIMIT ${LOADS}`,
    job,
    run.run,
  );
  return {
    job: { id: slug, name, sourceKind: sourceKindOf(source), recorded: recordedRows(store, job) },
    run: decodeRun(run),
    checkpoints,
    trend: checkpoints.length === 0 ? [] : readTrend(store, run, checkpoints.at(-1)!.triggerTimestamp),
    incidents: readIncidents(store, { job, run: run.run, ...ALL_TIME, limitPerKind: INCIDENTS })
      .slice(0, INCIDENTS)
      .reverse(),
    loads: loads.map(unpackLoad).reverse(),
  };
}

function newestRows(store: Store, run: StoredRun): CheckpointRow[] {
  const { from, to } = activeSpan(run);
  const stored = store.tuples<StoredRow>(
    `SELECT * FROM checkpoints WHERE job = ? AND triggered_at BETWEEN ? AND ? AND run = ?
     ORDER BY triggered_at DESC, id DESC LIMIT ${ROWS}`,
    run.job,
    from,
    to,
    run.run,
  );
  const rows = presentRows(store, run.job, stored);
  let finished = 0;
  for (const row of rows) {
    if (row.status !== 'IN_PROGRESS' && ++finished > ROWS_WITH_DETAIL) continue;
    const operators = readDetail(store, run.job, row);
    if (operators) row.operators = operators;
  }
  return rows.reverse();
}

type TrendRow = [timestamp: number, stateSize: number | null, duration: number | null];

/** All good checkpoints where they are few, and else the newest in each equal stretch of time. Savepoints are sized differently. */
function readTrend(store: Store, { job, run, startedAt }: StoredRun, until: number): TrendPoint[] {
  const kinds = kindsHeld(store, job, isGood);
  const newest = (from: number, to: number, limit: number): TrendRow[] =>
    kinds
      .flatMap((kind) =>
        store.tuples<TrendRow>(
          `SELECT triggered_at, state_size, duration FROM (
             SELECT triggered_at, state_size, duration, run FROM checkpoints INDEXED BY checkpoints_by_kind
             WHERE job = ? AND kind = ? AND triggered_at BETWEEN ? AND ? ORDER BY triggered_at DESC LIMIT +?)
           WHERE run = ?`,
          [job, kind, from, to, limit, run],
        ),
      )
      .sort((a, b) => b[0] - a[0])
      .slice(0, limit);
  const from = Math.max(startedAt, until - TREND_MS);
  let rows = newest(from, until, TREND_POINTS + 1);
  if (rows.length > TREND_POINTS) {
    const earliest = store.value<number>(
      'SELECT min(triggered_at) FROM checkpoints WHERE job = ? AND triggered_at >= ?',
      job,
      from,
    )!;
    const edge = (step: number): number => until - Math.round((step * (until - earliest + 1)) / TREND_POINTS);
    rows = Array.from({ length: TREND_POINTS }, (_, step) => newest(edge(step + 1) + 1, edge(step), 1)).flat();
  }
  return rows
    .flatMap(([timestamp, stateSize, duration]) =>
      stateSize === null ? [] : { timestamp, stateSize, endToEndDuration: duration ?? undefined },
    )
    .reverse();
}
