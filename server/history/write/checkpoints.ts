import type { Checkpoint, CheckpointRow, OperatorStats } from '../../model/checkpoint.js';
import { mergeCheckpoint } from '../../model/merge.js';
import { slowestSubtask } from '../../model/subtasks.js';
import { historyText } from '../../text/history.js';
import { refusal } from '../../text/refusal.js';
import { packDetail, readDetail, writeDetail } from '../store/details.js';
import {
  decodeRow,
  encodeRow,
  FROM_LOG,
  ID,
  newestTriggerTime,
  RUN,
  type StoredRow,
  TRIGGERED_AT,
} from '../store/rows.js';
import type { Span, Store } from '../store/store.js';
import { JobRows } from './job-rows.js';

/** Where a log lacks the trigger line, the trigger time is worked out from the completion, and is this far off at most. */
const LOG_TIME_SLACK_MS = 2000;
const ROWS_REPORTED = 100;

/** The ids and times that one run's new rows span. */
export interface Arrivals {
  minId: number;
  maxId: number;
  earliest: number;
}

/** Records one job's checkpoints for one transaction, and keeps count of what that changed. */
export class CheckpointRecorder {
  added = 0;
  updated = 0;
  readonly arrivalsByRun = new Map<number, Arrivals>();
  /** The trigger times read from logs, whether their rows were new or not. */
  readonly loggedByRun = new Map<number, Span>();
  readonly #store: Store;
  #rows: JobRows;
  readonly #changed: StoredRow[] = [];
  // Between them these tell that a row is new without a look-up, which is nearly always so in a bulk import.
  #newestHeldAt: number;
  #highestIdRecorded = Number.NEGATIVE_INFINITY;

  constructor(store: Store, job: number) {
    this.#store = store;
    this.#rows = new JobRows(store, job);
    this.#newestHeldAt = newestTriggerTime(store, job) ?? Number.NEGATIVE_INFINITY;
  }

  record(run: number, learnt: Checkpoint): void {
    const held = this.#find(run, learnt);
    if (held) this.#merge(held, learnt);
    else this.#add(run, learnt);
    this.#highestIdRecorded = Math.max(this.#highestIdRecorded, learnt.id);
    if (learnt.origin === 'log') this.#noteLogged(run, learnt.triggerTimestamp);
  }

  reveal(): void {
    this.#rows.reveal();
  }

  flush(): void {
    this.#rows.flush();
  }

  /** Carries on for a job whose rows have been moved into this one, after both were flushed. */
  takeOver(other: CheckpointRecorder): void {
    this.added += other.added;
    this.updated += other.updated;
    this.#rows = new JobRows(this.#store, this.#rows.job);
    this.#newestHeldAt = Number.POSITIVE_INFINITY;
    for (const [run, arrivals] of other.arrivalsByRun) this.arrivalsByRun.set(run, arrivals);
  }

  /** The newest of the rows that changed, each as it is now, newest first. */
  newestChanges(): CheckpointRow[] {
    const newestFirst = this.#changed.sort((a, b) => a[TRIGGERED_AT] - b[TRIGGERED_AT] || a[ID] - b[ID]).reverse();
    const rows: CheckpointRow[] = [];
    for (const stored of newestFirst) {
      if (rows.length === ROWS_REPORTED) break;
      const previous = rows.at(-1);
      if (previous?.id === stored[ID] && previous.triggerTimestamp === stored[TRIGGERED_AT]) continue;
      rows.push(decodeRow(this.#store, stored));
    }
    return rows;
  }

  #noteLogged(run: number, time: number): void {
    const span = this.loggedByRun.get(run) ?? { from: time, to: time };
    span.from = Math.min(span.from, time);
    span.to = Math.max(span.to, time);
    this.loggedByRun.set(run, span);
  }

  #find(run: number, { id, triggerTimestamp: time, origin }: Checkpoint): StoredRow | undefined {
    if (id > this.#highestIdRecorded && time > this.#newestHeldAt + LOG_TIME_SLACK_MS) return undefined;
    if (id <= this.#highestIdRecorded) this.reveal();
    const near = this.#store.tuples<StoredRow>(
      'SELECT * FROM checkpoints WHERE job = ? AND triggered_at BETWEEN ? AND ? AND id = ?',
      this.#rows.job,
      time - LOG_TIME_SLACK_MS,
      time + LOG_TIME_SLACK_MS,
      id,
    );
    return (
      near.find((row) => row[TRIGGERED_AT] === time) ??
      near.find((row) => row[RUN] === run && (origin === 'log' || row[FROM_LOG] === 1))
    );
  }

  #add(run: number, checkpoint: Checkpoint): void {
    this.#insert(run, checkpoint);
    this.added++;
    const { id, triggerTimestamp } = checkpoint;
    const arrivals = this.arrivalsByRun.get(run);
    if (!arrivals) {
      this.arrivalsByRun.set(run, { minId: id, maxId: id, earliest: triggerTimestamp });
      return;
    }
    arrivals.minId = Math.min(arrivals.minId, id);
    arrivals.maxId = Math.max(arrivals.maxId, id);
    arrivals.earliest = Math.min(arrivals.earliest, triggerTimestamp);
  }

  #insert(run: number, checkpoint: Checkpoint): void {
    const row = this.#encode(run, checkpoint);
    this.#rows.insert(row);
    const detail = this.#pack(checkpoint);
    if (detail) writeDetail(this.#store, this.#rows.job, checkpoint, detail);
    this.#changed.push(row);
  }

  #merge(stored: StoredRow, learnt: Checkpoint): void {
    const held: Checkpoint = decodeRow(this.#store, stored);
    held.operators = readDetail(this.#store, this.#rows.job, held);
    const merged = mergeCheckpoint(held, learnt);
    merged.triggerTimestamp = (learnt.origin === 'log' ? held : learnt).triggerTimestamp;
    if (merged.triggerTimestamp !== held.triggerTimestamp) {
      this.#rows.delete(stored);
      this.#insert(stored[RUN], merged);
      this.updated++;
      return;
    }
    const row = this.#encode(stored[RUN], merged);
    const rowChanged = this.#rows.update(stored, row);
    const detailChanged = this.#updateDetail(stored, held, merged);
    if (!rowChanged && !detailChanged) return;
    this.#changed.push(row);
    this.updated++;
  }

  #updateDetail(stored: StoredRow, held: Checkpoint, merged: Checkpoint): boolean {
    if (held.operators === merged.operators) return false;
    const before = this.#pack(held);
    const after = this.#pack(merged);
    if (before && after ? before.equals(after) : before === after) return false;
    if (after) writeDetail(this.#store, this.#rows.job, merged, after);
    else this.#rows.deleteDetail(stored);
    return true;
  }

  #encode(run: number, checkpoint: Checkpoint): StoredRow {
    const slowest = checkpoint.operators && slowestOf(checkpoint.operators);
    return encodeRow(this.#store, checkpoint, { job: this.#rows.job, run, slowest });
  }

  #pack({ operators, triggerTimestamp }: Checkpoint): Buffer | undefined {
    return operators?.length ? packDetail(this.#store, operators, triggerTimestamp) : undefined;
  }
}

function slowestOf(operators: OperatorStats[]): CheckpointRow['slowest'] {
  const slowest = slowestSubtask(operators);
  return slowest && { ...slowest.subtask, operatorId: slowest.operatorId };
}

/** Keys and roll-ups count in whole milliseconds. */
export function withWholeKey(checkpoint: Checkpoint): Checkpoint {
  const { id, triggerTimestamp: time } = checkpoint;
  if (!Number.isSafeInteger(id) || !Number.isSafeInteger(Math.round(time))) {
    throw refusal('invalid', historyText, (text) => text.badCheckpoint(String(id), String(time)));
  }
  return Number.isInteger(time) ? checkpoint : { ...checkpoint, triggerTimestamp: Math.round(time) };
}
