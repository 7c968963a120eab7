import { median } from '../../model/statistics.js';
import type { Store } from '../store/store.js';

const NEIGHBOURS = 200;
const SLOW_FACTOR = 2;

/** The duration past which a checkpoint at this time is unusually slow: twice the median of those up to it. */
export function slowAfterMs(store: Store, job: number, time: number): number {
  const durations = store.values<number>(
    `SELECT duration FROM (SELECT kind, duration FROM checkpoints WHERE job = ? AND triggered_at <= ?
                           ORDER BY triggered_at DESC LIMIT ${NEIGHBOURS}) JOIN kinds USING (kind)
     WHERE status = 'COMPLETED' AND duration IS NOT NULL`,
    job,
    time,
  );
  return SLOW_FACTOR * (median(durations) ?? Number.POSITIVE_INFINITY);
}
