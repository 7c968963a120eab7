import type { CheckpointRow } from '../../model/checkpoint.js';
import { isSavepoint } from '../../model/vocabulary.js';
import { decodeRow, type StoredRow, TRIGGERED_AT } from '../store/rows.js';
import { isGoing, RUN_HEAD, type RunHead } from '../store/runs.js';
import { ALL_TIME, type Store } from '../store/store.js';
import { isGood, newestOfKinds } from './kinds.js';

/** Marks the rows in progress whose end will never be heard of: their run is over, or a later checkpoint has completed. */
export function markUnknownOutcomes(store: Store, job: number, rows: CheckpointRow[]): CheckpointRow[] {
  const running = rows.filter((row) => row.status === 'IN_PROGRESS');
  if (running.length === 0) return rows;
  const lastGoodAt = newestOfKinds(store, job, isGood, ALL_TIME, 1)[0]?.[TRIGGERED_AT] ?? ALL_TIME.from;
  for (const row of running) {
    // A savepoint is never subsumed, and may outlast later checkpoints.
    const overtaken = row.triggerTimestamp < lastGoodAt && !isSavepoint(row.type);
    if (overtaken || !isGoing(store.row<RunHead>(`SELECT ${RUN_HEAD} FROM runs WHERE run = ?`, row.runId)!)) {
      row.outcomeUnknown = true;
    }
  }
  return rows;
}

/** Stored rows as they are shown. */
export const presentRows = (store: Store, job: number, stored: StoredRow[]): CheckpointRow[] =>
  markUnknownOutcomes(
    store,
    job,
    stored.map((row) => decodeRow(store, row)),
  );
