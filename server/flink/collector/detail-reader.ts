import type { Checkpoint } from '../../model/checkpoint.js';
import { checkpointKey } from '../../model/checkpoint-key.js';
import { median } from '../../model/statistics.js';
import type { Lane } from '../client/budget.js';
import type { WatchedRun } from './watched.js';

/** A checkpoint that is still running after this long is worth a look at who has not answered. */
const LONG_RUNNING_MS = 3000;
const FIRST_REREAD_MS = 2000;
const MAX_READS = 8;
/** Of the rows that Flink already holds at first contact, this many are read as promptly as new ones. */
const PROMPT_AT_FIRST_CONTACT = 2;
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
    const backlog = before.size === 0 ? rows.length - PROMPT_AT_FIRST_CONTACT : 0;
    this.#needs = new Map(rows.map((row) => [checkpointKey(row), needOf(row, before.get(checkpointKey(row)))]));
    for (const [key, need] of before) if (this.#needs.get(key) !== need) need.withdrawal?.abort();

    let slowAfterMs: number | undefined;
    let isTroubled = false;
    for (const [place, row] of rows.entries()) {
      const need = this.#needs.get(checkpointKey(row))!;
      if (need.dueAt > performance.now() || this.#isYoung(row)) continue;
      slowAfterMs ??= this.#slowAfterMs(rows);
      const isNotable = row.status === 'FAILED' || this.#durationOf(row) > slowAfterMs;
      isTroubled ||= isNotable && need.reads === 0 && place >= backlog;
      void this.#read(row, need, laneOf(row, need, isNotable, place < backlog));
    }
    return isTroubled;
  }

  stop(): void {
    this.follow([]);
  }

  #durationOf({ status, triggerTimestamp, endToEndDuration = 0 }: Checkpoint): number {
    return status === 'IN_PROGRESS' ? this.run.cluster.client.clock.now() - triggerTimestamp : endToEndDuration;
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

function laneOf(row: Checkpoint, need: Need, isNotable: boolean, isBacklog: boolean): Lane {
  if (isNotable && need.reads === 0 && row.status !== 'IN_PROGRESS') return 'notable';
  return isBacklog ? 'backlog' : 'detail';
}

/** The silent subtasks of a failed checkpoint may still report, and Flink's row does not always show that they have. */
const isWhole = ({ status, operators = [] }: Checkpoint): boolean =>
  operators.every(({ subtasks }) =>
    subtasks?.every(({ acknowledged, aborted }) => status !== 'FAILED' || acknowledged || aborted),
  );
