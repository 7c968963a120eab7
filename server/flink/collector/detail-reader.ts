import type { Checkpoint } from '../../model/checkpoint.js';
import { checkpointKey } from '../../model/checkpoint-key.js';
import { median } from '../../model/statistics.js';
import type { Lane } from '../client/budget.js';
import { evictsSoon } from './pace.js';
import type { WatchedRun } from './watched.js';

/** A checkpoint that is still running after this long is worth a look at who has not answered. */
const LONG_RUNNING_MS = 3000;
const FIRST_REREAD_MS = 2000;
const MAX_READS = 8;
/** Of the rows that Flink already holds at first contact, those this young count as new, and this many as recent. */
const FIRST_CONTACT = { newForMs: 15_000, recentRows: 2 };
const SLOW = { timesTypical: 2, leastExcessMs: 100 };

interface Need {
  /** What the row said when the need arose. A row that says something else has other detail. */
  progress: string;
  reads: number;
  /** On the monotonic clock. */
  dueAt: number;
  withdrawal?: AbortController;
}

const progressOf = ({ status, acknowledgedCount, checkpointedSize }: Checkpoint): string =>
  `${status} ${acknowledgedCount} ${checkpointedSize}`;

/** Reads the operators and subtasks of one run's checkpoints while Flink still has them. */
export class DetailReader {
  #needs = new Map<string, Need>();

  constructor(private readonly run: WatchedRun) {}

  /** Takes all the rows that Flink holds now, oldest first. Returns whether one that it began to read is in trouble. */
  follow(rows: readonly Checkpoint[]): boolean {
    const before = this.#needs;
    this.#needs = new Map(rows.map((row) => [checkpointKey(row), needOf(row, before.get(checkpointKey(row)))]));
    for (const [key, need] of before) if (this.#needs.get(key) !== need) need.withdrawal?.abort();

    let slowAfterMs: number | undefined;
    let isTroubled = false;
    for (const [place, row] of rows.entries()) {
      const need = this.#needs.get(checkpointKey(row))!;
      if (need.dueAt > performance.now() || this.#isYoung(row)) continue;
      slowAfterMs ??= this.#slowAfterMs(rows);
      const isNotable = row.status === 'FAILED' || this.#durationOf(row) > slowAfterMs;
      const isNews = isNotable && need.reads === 0;
      isTroubled ||= isNews && before.size > 0;
      const isUrgent = isNews && row.status !== 'IN_PROGRESS';
      void this.#read(row, need, isUrgent ? 'notable' : this.#ordinaryLane(rows, place, before.size === 0));
    }
    return isTroubled;
  }

  stop(): void {
    this.follow([]);
  }

  #durationOf({ status, triggerTimestamp, endToEndDuration = 0 }: Checkpoint): number {
    return status === 'IN_PROGRESS' ? this.run.cluster.client.clock.now() - triggerTimestamp : endToEndDuration;
  }

  #ordinaryLane(rows: readonly Checkpoint[], place: number, isFirstContact: boolean): Lane {
    const ageMs = this.run.cluster.client.clock.now() - rows[place]!.triggerTimestamp;
    if (!isFirstContact || ageMs < FIRST_CONTACT.newForMs)
      return evictsSoon(this.run.settings, rows) ? 'fleeting' : 'detail';
    return place >= rows.length - FIRST_CONTACT.recentRows ? 'recent' : 'backlog';
  }

  #isYoung(row: Checkpoint): boolean {
    return row.status === 'IN_PROGRESS' && this.#durationOf(row) < LONG_RUNNING_MS;
  }

  #slowAfterMs(rows: readonly Checkpoint[]): number {
    const typical = median(rows.flatMap((row) => (row.status === 'COMPLETED' ? [row.endToEndDuration ?? 0] : []))) ?? 0;
    const unusual = Math.max(typical * SLOW.timesTypical, typical + SLOW.leastExcessMs);
    return Math.min(unusual, this.run.settings.intervalMs ?? unusual);
  }

  async #read(row: Checkpoint, need: Need, lane: Lane): Promise<void> {
    const { reads, events, cluster } = this.run;
    need.dueAt = Number.POSITIVE_INFINITY;
    need.withdrawal = new AbortController();
    // A read that fails is tried again below, and the poll reports a cluster that keeps failing.
    const detail = await reads.detail(row, lane, need.withdrawal.signal).catch(() => undefined);
    need.withdrawal = undefined;
    if (detail) cluster.outbox.put([events.checkpoint(detail)]);
    need.reads++;
    if (need.reads < MAX_READS && !(detail && isWhole(detail))) {
      need.dueAt = performance.now() + FIRST_REREAD_MS * 2 ** (need.reads - 1);
    }
  }
}

function needOf(row: Checkpoint, held: Need | undefined): Need {
  const progress = progressOf(row);
  return held?.progress === progress ? held : { progress, reads: 0, dueAt: 0 };
}

/** The silent subtasks of a failed checkpoint may still report, and Flink's row does not always show that they have. */
const isWhole = ({ status, operators = [] }: Checkpoint): boolean =>
  operators.every(({ subtasks }) =>
    subtasks?.every(({ acknowledged, aborted }) => status !== 'FAILED' || acknowledged || aborted),
  );
