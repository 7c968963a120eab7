import type { IncidentRow } from '../../model/incident.js';
import type { GapCause } from '../../model/vocabulary.js';

export interface StoredGap {
  run: number;
  since: number;
  until: number;
  firstId: number;
  lastId: number | null;
  missing: number | null;
  cause: GapCause;
}
export const GAP_COLUMNS = 'run, since, until, first_id AS firstId, last_id AS lastId, missing, cause';

export function decodeGap({ run, since, until, firstId, lastId, missing, cause }: StoredGap): IncidentRow {
  const gap = { kind: 'gap', runId: run, timestamp: since, until, cause, firstId } as const;
  return lastId === null ? gap : { ...gap, lastId, missing: missing! };
}
