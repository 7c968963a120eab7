import type { CheckpointRow, SubtaskStats } from '../../model/checkpoint.js';
import type { Finding } from '../../model/diagnosis.js';
import { SECOND_MS } from '../../model/duration.js';
import { median } from '../../model/statistics.js';
import { phaseTimes } from '../inspect/phases.js';
import { type Delay, type Delayed, severityOfSlowness } from './delay.js';
import { hostOf, type Standing, standingOf } from './load.js';
import { endOf, keysOf, operatorOf, paceOf, type Recent } from './recent.js';

const MIB = 1024 * 1024;
/** Working storage, an object store included, takes one subtask's upload at this rate after this much latency. */
const FAIR_BYTES_PER_SECOND = 5 * MIB;
const FAIR_LATENCY_MS = 1250;
/** State is large from this size at this upload time. Either may be as little as half, if the other makes up for it. */
const LARGE = { bytes: 256 * MIB, uploadMs: 3 * SECOND_MS };
/** A subtask stands out at this many times its median peer, and storage at this many times its earlier self. */
const STANDS_OUT = 3;

export const fairUploadMs = (bytes: number): number => FAIR_LATENCY_MS + (SECOND_MS * bytes) / FAIR_BYTES_PER_SECOND;
export function isLarge(bytes: number, uploadMs: number): boolean {
  const [size, time] = [bytes / LARGE.bytes, uploadMs / LARGE.uploadMs];
  return Math.min(size, time) >= 0.5 && size * time >= 1;
}

export const bytesWritten = ({ checkpointedSize, stateSize }: Partial<SubtaskStats>): number | undefined =>
  checkpointedSize ?? stateSize;

const typical = (delayed: readonly Delayed[], figure: (one: Delayed) => number | undefined): number | undefined =>
  median(delayed.flatMap((one) => figure(one) ?? []));

/** How the subtask that is last each time compares with its peers, in the newest checkpoint. */
function standing(delay: Delay, figure: (subtask: SubtaskStats) => number | undefined): Standing | undefined {
  const { operators } = delay.delayed.at(-1)!.row;
  const peers = operators!.find(({ operatorId }) => operatorId === delay.operatorId)!.subtasks!;
  return delay.index === undefined ? undefined : standingOf(peers, delay.index, figure);
}

const standsOut = (one: Standing | undefined, times: number): boolean => !!one && one.amount > times * one.peerAmount;

export function syncFinding(recent: Recent, delay: Delay): Finding {
  const beforeBarrier = delay.wait === 'other';
  const alone = standsOut(
    standing(delay, (subtask) => phaseTimes(subtask)[beforeBarrier ? 'other' : 'sync']),
    STANDS_OUT,
  );
  return {
    cause: 'slow-sync-phase',
    severity: severityOfSlowness(recent),
    operator: operatorOf(recent, delay.operatorId),
    subtask: alone ? delay.index : undefined,
    doubt: beforeBarrier ? 'flush-or-jobmanager' : undefined,
    figures: { ...paceOf(recent, delay.delayed), syncMs: delay.waitMs, beforeBarrier },
    checkpoints: keysOf(delay.delayed),
  };
}

/** A long upload is one subtask's, the storage's or the state's doing. At a fair rate and a modest size it is no fault. */
export function uploadFindings(recent: Recent, delay: Delay): Finding[] {
  const { operatorId, index: subtask, delayed, waitMs: uploadMs } = delay;
  const pace = paceOf(recent, delayed);
  const operator = operatorOf(recent, operatorId);
  const common = { severity: severityOfSlowness(recent), operator, checkpoints: keysOf(delayed) };
  const time = standing(delay, (one) => one.async);
  const size = standing(delay, bytesWritten);
  const host = hostOf(recent, operatorId, subtask);
  if (standsOut(time, 2) && standsOut(size, 2)) {
    return [{ ...common, subtask, cause: 'skew', figures: { ...pace, by: 'state', ...size, host } }];
  }
  if (standsOut(time, STANDS_OUT) && delayed.length > 1) {
    return [{ ...common, subtask, cause: 'slow-subtask', figures: { ...pace, in: 'upload', host } }];
  }
  const subtaskBytes = typical(delayed, ({ hop }) => bytesWritten(hop.subtask));
  if (subtaskBytes === undefined) {
    return [{ ...common, cause: 'slow-storage', doubt: 'storage-or-size', figures: { ...pace, uploadMs } }];
  }
  // Overlapping checkpoints share the storage, so each has it for only a part of its upload.
  const sharers = typical(delayed, ({ row }) => runningWith(recent, row))!;
  const upload = { ...pace, uploadMs, subtaskBytes, bytesPerSecond: (SECOND_MS * subtaskBytes * sharers) / uploadMs };
  const slowness = uploadMs / sharers / fairUploadMs(subtaskBytes);
  const checkpointedBytes = typical(delayed, ({ row }) => bytesWritten(row)) ?? subtaskBytes;
  const large = isLarge(checkpointedBytes, uploadMs / sharers);
  const slowed = hasSlowed(recent, delayed[0]!.row, checkpointedBytes, uploadMs / sharers);
  const doubt = large && !slowed && slowness > 0.5 && slowness < 2 ? 'storage-or-size' : undefined;
  if (slowness > 1 || slowed) return [{ ...common, cause: 'slow-storage', doubt, figures: upload }];
  if (!large) return [];
  const stateBytes = typical(delayed, ({ row }) => row.stateSize) ?? checkpointedBytes;
  const incremental = recent.evidence.run.settings.incremental === true || checkpointedBytes < 0.9 * stateBytes;
  const figures = { ...upload, stateBytes, checkpointedBytes, incremental };
  return [{ ...common, cause: 'large-state', doubt, figures }];
}

/** The checkpoints that were running when this one was triggered, itself among them. */
export function runningWith({ finished }: Recent, row: CheckpointRow): number {
  return 1 + finished.filter((other) => other.id < row.id && endOf(other) > row.triggerTimestamp + 1).length;
}

/** Earlier checkpoints of about this size took a fraction of the time that the upload alone takes now. */
function hasSlowed({ completed }: Recent, first: CheckpointRow, bytes: number, uploadMs: number): boolean {
  const quick = completed.filter(
    (row) =>
      row.triggerTimestamp < first.triggerTimestamp &&
      (bytesWritten(row) ?? 0) > bytes / 1.5 &&
      STANDS_OUT * (row.endToEndDuration ?? Infinity) < uploadMs,
  );
  return quick.length >= 3;
}
