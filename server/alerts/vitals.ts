import type { CheckpointRow } from '../model/checkpoint.js';
import type { Evidence } from '../model/evidence.js';
import { isCountedReason } from '../model/failure-reasons.js';
import type { Settings } from '../model/settings.js';
import { median } from '../model/statistics.js';
import { isSavepoint } from '../model/vocabulary.js';

/** The few figures of a run that the alert rules read. */
export interface Vitals {
  settings: Settings;
  endedAt?: number;
  /** Counted failures since the last success. */
  failuresInARow: number;
  /** The median of the last three checkpoints that completed or expired. */
  recentDurationMs?: number;
  /** The median of the recent checkpoints that completed. */
  usualDurationMs?: number;
  restartTimes: number[];
}

/** One lost TaskManager fails several tasks within moments, and that is one restart. */
const SAME_RESTART_MS = 500;

export function vitalsOf({ run, checkpoints, incidents }: Evidence): Vitals {
  const lastSuccess = checkpoints.findLastIndex(({ status }) => status === 'COMPLETED');
  const periodic = checkpoints.filter(({ type }) => !isSavepoint(type));
  const completed = periodic.filter(({ status }) => status === 'COMPLETED');
  const ranTheirCourse = periodic.filter(
    ({ status, failure }) => status === 'COMPLETED' || failure?.reason === 'CHECKPOINT_EXPIRED',
  );
  const exceptionTimes = incidents.filter(({ kind }) => kind === 'exception').map(({ timestamp }) => timestamp);
  return {
    settings: run.settings,
    endedAt: run.endedAt,
    failuresInARow: checkpoints
      .slice(lastSuccess + 1)
      .filter(({ type, failure }) => !isSavepoint(type) && failure && isCountedReason(failure.reason)).length,
    recentDurationMs: medianDuration(ranTheirCourse.slice(-3)),
    usualDurationMs: medianDuration(completed),
    restartTimes: exceptionTimes.filter((time, place) => time - (exceptionTimes[place - 1] ?? 0) > SAME_RESTART_MS),
  };
}

const medianDuration = (checkpoints: CheckpointRow[]): number | undefined =>
  median(checkpoints.flatMap(({ endToEndDuration }) => endToEndDuration ?? []));
