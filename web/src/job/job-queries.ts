import { useMemo } from 'preact/hooks';
import type { CheckpointRow } from '../../../server/model/checkpoint.js';
import type { IncidentRow } from '../../../server/model/incident.js';
import type { Run } from '../../../server/model/job.js';
import type { CheckpointPage, Summary, TimeRange } from '../../../server/model/queries.js';
import { pushedRows } from '../data/live.js';
import { type Query, useApi } from '../data/queries.js';
import { joinRows, matchesFilter } from '../data/rows.js';
import { jobPath } from '../paths.js';

/** The newest rows in a range, kept current by pushes alone. */
export function useNewestRows(
  jobId: string,
  range: TimeRange,
  limit: number,
): { query: Query<CheckpointPage>; rows: CheckpointRow[] } {
  const query = useApi<CheckpointPage>(jobPath(jobId, 'checkpoints'), { ...range, limit }, { live: false });
  const joined = query.data ? joinRows(query.data.checkpoints, pushedRows(jobId)) : [];
  return { query, rows: joined.filter((row) => matchesFilter(row, range)).slice(0, limit) };
}

export const useSummary = (jobId: string, range: TimeRange): Query<Summary> => useApi(jobPath(jobId, 'summary'), range);

// These two are asked for again only when a push says that they have changed.

export const useIncidents = (jobId: string, range: TimeRange, traces = false): Query<{ incidents: IncidentRow[] }> =>
  useApi(jobPath(jobId, 'incidents'), { ...range, traces: String(traces) }, { live: false });

export const useRuns = (jobId: string, range: TimeRange): Query<{ runs: Run[] }> =>
  useApi(jobPath(jobId, 'runs'), range, { live: false });

/** What is marked among a job's checkpoints, each newest first. */
export interface Backdrop {
  runs: Run[];
  incidents: IncidentRow[];
}

export function useBackdrop(jobId: string, range: TimeRange): Backdrop {
  const runs = useRuns(jobId, range).data?.runs;
  const incidents = useIncidents(jobId, range).data?.incidents;
  return useMemo(() => ({ runs: runs ?? [], incidents: incidents ?? [] }), [runs, incidents]);
}
