import { simulate } from '../../server/advisor/what-if/simulate.js';
import type { Evidence } from '../../server/model/evidence.js';
import { DEFAULT_SETTINGS } from '../../server/model/setting-keys.js';

const STARTED_AT = 1_700_000_000_000;
const REASONS = {
  expired: 'CHECKPOINT_EXPIRED',
  failed: 'CHECKPOINT_ASYNC_EXCEPTION',
  subsumed: 'CHECKPOINT_SUBSUMED',
  aborted: 'CHECKPOINT_COORDINATOR_SUSPEND',
};

/** A run whose checkpoints took these times, in turn, under these settings. */
export function evidenceOf(
  changes,
  durations: number[],
  { count = 20, sourceKind = 'flink', ...run } = {} as never,
): Evidence {
  const settings = { ...DEFAULT_SETTINGS, enabled: true, ...changes };
  const attempt = (index) => ({ durationMs: durations[index % durations.length] });
  const { checkpoints } = simulate({ settings, count: durations.length > 0 ? count : 0, attempt });
  const rows = checkpoints.map(({ startMs, endMs, outcome }, index) => ({
    id: index + 1,
    runId: 1,
    origin: 'statistics',
    type: 'CHECKPOINT',
    triggerTimestamp: STARTED_AT + Math.round(startMs),
    endToEndDuration: Math.round(endMs - startMs),
    ...(outcome === 'completed'
      ? { status: 'COMPLETED' }
      : { status: 'FAILED', failure: { reason: REASONS[outcome] } }),
  }));
  const completed = rows.filter(({ status }) => status === 'COMPLETED').length;
  return {
    job: {
      id: 'job',
      name: 'job',
      sourceKind,
      recorded: { total: rows.length, completed, failed: rows.length - completed },
    },
    run: {
      id: 1,
      flinkJobId: 'a'.repeat(32),
      startedAt: STARTED_AT,
      state: 'RUNNING',
      flinkVersion: sourceKind === 'flink' ? '2.2.0' : undefined,
      operators: [],
      settings,
      ...run,
    },
    checkpoints: rows,
    trend: [],
    incidents: [],
    loads: [],
  } as Evidence;
}
