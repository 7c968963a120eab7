import type { SubtaskStats } from '../../model/checkpoint.js';
import type { Finding } from '../../model/diagnosis.js';
import { highest } from '../inspect/graph.js';
import { phaseTimes } from '../inspect/phases.js';
import { type Delay, delayedBy, delayOf, SLOW_SHARE, severityOfSlowness, trace } from './delay.js';
import { BACKPRESSURED, BUSY, bottleneckOf, hostOf, loadOf, peak, recordsSince, standingOf } from './load.js';
import { asOf, keysOf, operatorOf, paceOf, type Recent, type Timed, WINDOW } from './recent.js';

/** Key groups never divide quite evenly; this many times the records of the median peer is more than that. */
const SKEWED = 1.5;
/** Load figures that rest on fewer records cannot overrule what the checkpoints show. */
const TELLING_RECORDS = 100;
/** Checkpoints in which episodes are looked for: those that carry their detail. */
const EPISODE_WINDOW = 12;

/** Where barriers wait, as far as the checkpoints alone can tell. */
export interface Queue {
  operatorId: string;
  /** A subtask that waits each time while its peers do not. */
  index?: number;
  queuedMs?: number;
  timed: readonly Timed[];
}

export function queueFinding(recent: Recent, { operatorId, index, waitMs, delayed }: Delay): Finding {
  const arrivedMs = (subtask: SubtaskStats): number => phaseTimes(subtask).startDelay + phaseTimes(subtask).alignment;
  const alone = delayed.every(({ row, hop }) => {
    const peers = row.operators!.find((operator) => operator.operatorId === operatorId)!.subtasks!;
    const standing = standingOf(peers, hop.subtask.index, arrivedMs);
    return standing && standing.peerAmount < standing.amount / 10;
  });
  const queue = { operatorId, index: alone ? index : undefined, queuedMs: waitMs, timed: delayed };
  return blameQueue(asOf(recent, delayed.at(-1)!.row), queue);
}

/** An operator that is itself backpressured only passes on the trouble of one further down. */
export function culpritOf(recent: Recent, operatorId: string): string {
  const load = loadOf(recent, operatorId);
  const passesOn = (peak(load, 'backpressuredRatio') ?? 0) >= BACKPRESSURED || (peak(load, 'busyRatio') ?? 1) < BUSY;
  return (passesOn && bottleneckOf(recent)?.operatorId) || operatorId;
}

/** Backpressure, unless the queue is a source's own or that of one subtask. */
export function blameQueue(recent: Recent, queue: Queue): Finding {
  const operatorId = culpritOf(recent, queue.operatorId);
  const load = loadOf(recent, operatorId);
  const busyRatio = peak(load, 'busyRatio');
  const pace = paceOf(recent, queue.timed);
  const common = {
    severity: severityOfSlowness(recent),
    operator: operatorOf(recent, operatorId),
    checkpoints: keysOf(queue.timed),
    doubt: busyRatio === undefined ? ('no-load' as const) : undefined,
  };
  if (recent.graph.inputsOf(operatorId)?.length === 0 && (peak(load, 'backpressuredRatio') ?? 0) < BACKPRESSURED) {
    return { ...common, cause: 'slow-source', figures: pace };
  }
  const lone = loneSubtask(recent, operatorId, queue);
  if (lone) {
    const { index: subtask, records, skewed } = lone;
    const figures = { ...pace, host: hostOf(recent, operatorId, subtask) };
    return skewed
      ? { ...common, subtask, cause: 'skew', figures: { ...figures, by: 'records', ...records } }
      : { ...common, subtask, cause: 'slow-subtask', figures: { ...figures, in: 'processing' } };
  }
  const bottleneck = bottleneckOf(recent);
  const figures = {
    pace,
    queuedMs: queue.queuedMs,
    busyRatio,
    upstreamBackpressuredRatio:
      bottleneck?.operatorId === operatorId ? bottleneck.upstreamBackpressuredRatio : undefined,
    unaligned: recent.evidence.run.settings.unaligned ?? false,
  };
  return { ...common, cause: 'backpressure', figures };
}

interface LoneSubtask {
  index: number;
  records?: { amount: number; peerAmount: number };
  /** Otherwise it has no more to do than its peers, and is slower at it. */
  skewed: boolean;
}

/** The subtask that holds its operator back while its peers have time to spare. */
export function loneSubtask(recent: Recent, operatorId: string, queue: Queue): LoneSubtask | undefined {
  const load = recordsSince(recent, operatorId, queue.timed[0]!.row.triggerTimestamp);
  const waiting = operatorId === queue.operatorId ? queue.index : undefined;
  const index = waiting ?? highest(load, ({ busyRatio }) => busyRatio ?? -Infinity)?.index;
  if (index === undefined) return undefined;
  const records = standingOf(load, index, ({ recordsIn }) => recordsIn);
  const busy = standingOf(load, index, ({ busyRatio }) => busyRatio);
  const tooFew = waiting !== undefined && records && records.amount + records.peerAmount < TELLING_RECORDS;
  if (tooFew || !(records || busy)) {
    const inputs = recent.graph.inputsOf(operatorId);
    return { index, skewed: inputs?.some(({ partitioning = 'HASH' }) => partitioning === 'HASH') ?? true };
  }
  if (records && records.amount > SKEWED * records.peerAmount) return { index, records, skewed: true };
  return busy && busy.peerAmount < busy.amount / 2 ? { index, records, skewed: false } : undefined;
}

/** Long queues that come and go. Records cannot hold up an unaligned barrier for long, but a burst of timers can. */
export function queueEpisodes(recent: Recent): Finding[] {
  const timed = recent.allTimed.slice(-EPISODE_WINDOW);
  const slow = timed.filter(({ durationMs }) => durationMs >= SLOW_SHARE * recent.budgetMs);
  const delayed = delayedBy(recent, trace(recent, slow), 'queue');
  const places = delayed.map(({ row }) => timed.findIndex((one) => one.row === row));
  const episodes = places.filter((place) => !places.includes(place - 1)).length;
  if (episodes < 2 || places.at(-1)! < timed.length - WINDOW) return [];
  const delay = delayOf('queue', delayed);
  if (!delayed.every(({ hop }) => hop.subtask.unaligned)) return [queueFinding(recent, delay)];
  return [
    {
      cause: 'timer-storm',
      severity: 'warning',
      operator: operatorOf(recent, delay.operatorId),
      doubt: 'timers-or-record',
      figures: { queuedMs: delay.waitMs, episodes, among: timed.length },
      checkpoints: keysOf(delayed),
    },
  ];
}

/** Backpressure that checkpoints do not suffer from, as when they are unaligned. The job still runs behind. */
export function harmlessBackpressure(recent: Recent): Finding[] {
  const bottleneck = bottleneckOf(recent);
  if (!bottleneck || bottleneck.upstreamBackpressuredRatio < BUSY) return [];
  if (recent.timed.at(-1)?.row.status !== 'COMPLETED') return [];
  const { operatorId, ...ratios } = bottleneck;
  const figures = { ...ratios, unaligned: recent.evidence.run.settings.unaligned ?? false };
  const operator = operatorOf(recent, operatorId);
  return [{ cause: 'backpressure', severity: 'info', operator, figures, checkpoints: keysOf(recent.timed) }];
}
