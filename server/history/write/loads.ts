import type { LoadSample } from '../../model/load.js';
import { LOAD_REACH_MS, packLoad } from '../store/loads.js';
import type { RunHead } from '../store/runs.js';
import type { Store } from '../store/store.js';
import { slowAfterMs } from './slowness.js';

const NEWEST_KEPT = 12;
const NOTABLE_KEPT = 200;

/** Returns whether the sample is new. */
export function recordLoad(store: Store, { job, run }: RunHead, load: LoadSample): boolean {
  const added = store.run(
    'INSERT OR IGNORE INTO loads VALUES (?, ?, ?, 0, ?)',
    job,
    load.timestamp,
    run,
    packLoad(load),
  );
  if (added) dropOrdinaryLoad(store, job);
  return added > 0;
}

/** A job keeps its newest samples, and older ones that were taken beside a failed or slow checkpoint. */
function dropOrdinaryLoad(store: Store, job: number): void {
  const [next, leaving] = store.values<number>(
    `SELECT sampled_at FROM loads WHERE job = ? AND kept = 0 ORDER BY sampled_at DESC LIMIT 2 OFFSET ${NEWEST_KEPT - 1}`,
    job,
  );
  if (leaving === undefined) return;
  if (!isNearTrouble(store, job, leaving, Math.min(next!, leaving + LOAD_REACH_MS))) {
    store.run('DELETE FROM loads WHERE job = ? AND sampled_at = ?', job, leaving);
    return;
  }
  store.run('UPDATE loads SET kept = 1 WHERE job = ? AND sampled_at = ?', job, leaving);
  store.run(
    `DELETE FROM loads WHERE job = ? AND kept = 1 ORDER BY sampled_at DESC LIMIT -1 OFFSET ${NOTABLE_KEPT}`,
    job,
  );
}

/** Looks at the checkpoint that was running when the sample was taken, and those triggered before the next sample. */
function isNearTrouble(store: Store, job: number, sampledAt: number, nextAt: number): boolean {
  const near = store.tuples<[kind: number, duration: number | null]>(
    `SELECT kind, duration FROM checkpoints WHERE job = @job AND triggered_at < @nextAt AND triggered_at >= ifnull(
       (SELECT max(triggered_at) FROM checkpoints WHERE job = @job AND triggered_at <= @sampledAt), @sampledAt)
     AND (duration IS NULL OR triggered_at + duration >= @sampledAt OR kind IN (SELECT kind FROM kinds WHERE status = 'IN_PROGRESS'))
     LIMIT 1000`,
    { job, sampledAt, nextAt },
  );
  if (near.length === 0) return false;
  const slowMs = slowAfterMs(store, job, sampledAt);
  return near.some(([kind, duration]) => store.kinds.get(kind).status !== 'COMPLETED' || (duration ?? 0) > slowMs);
}
