import type { CheckpointRow } from '../../model/checkpoint.js';
import { isCountedReason } from '../../model/failure-reasons.js';
import { median } from '../../model/statistics.js';
import { endOf, hasExpired, type Recent } from '../diagnosis/recent.js';
import type { Attempt } from './simulate.js';

const MOST_ATTEMPTS = 20;
const FEWEST_WITHOUT_THE_FIRST = 3;

export interface Measured {
  attempts: Attempt[];
  sharedStorage: boolean;
}

/** It ended on its own account, not as a casualty of a restart or of a newer checkpoint. */
export const isTelling = ({ status, failure }: CheckpointRow): boolean =>
  status === 'COMPLETED' || (failure !== undefined && isCountedReason(failure.reason));

/** What the run's recent checkpoints would each have needed, alone and with no timeout. */
export function measuredAttempts({ finished, allTimed, evidence }: Recent): Measured {
  const telling = finished.filter((row) => isTelling(row) && row.endToEndDuration !== undefined);
  // A run's first checkpoint meets cold code and a full upload.
  const rows = telling.slice(telling.length > FEWEST_WITHOUT_THE_FIRST ? 1 : 0).slice(-MOST_ATTEMPTS);
  const sharedStorage = (median(rows.flatMap(uploadShare)) ?? 0) > 0.5;
  const attempts = rows.map((row): Attempt => {
    if (hasExpired(row)) {
      const late = allTimed.find((timed) => timed.row === row && timed.whole);
      return { durationMs: late?.durationMs ?? row.lateAcks?.lastAfterMs ?? Infinity };
    }
    const durationMs = sharedStorage ? aloneMs(row, evidence.checkpoints) : row.endToEndDuration!;
    return { durationMs, fails: row.status === 'FAILED' };
  });
  return { attempts, sharedStorage };
}

const uploadShare = ({ slowest, endToEndDuration }: CheckpointRow): number[] =>
  slowest?.async !== undefined && !slowest.unaligned && endToEndDuration ? [slowest.async / endToEndDuration] : [];

/** Each moment of a checkpoint's time is divided among all those that were running then. */
function aloneMs(row: CheckpointRow, rows: CheckpointRow[]): number {
  const until = (other: CheckpointRow): number =>
    other.status === 'IN_PROGRESS' && !other.outcomeUnknown ? Infinity : endOf(other);
  const overlapping = rows.filter(
    (other) => other.triggerTimestamp < endOf(row) && until(other) > row.triggerTimestamp,
  );
  const moments = overlapping
    .flatMap((other) => [Math.max(other.triggerTimestamp, row.triggerTimestamp), Math.min(until(other), endOf(row))])
    .sort((a, b) => a - b);
  return moments.slice(1).reduce((sum, to, index) => {
    const from = moments[index]!;
    const running = overlapping.filter((other) => other.triggerTimestamp <= from && until(other) > from).length;
    return to > from ? sum + (to - from) / running : sum;
  }, 0);
}
