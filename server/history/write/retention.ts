import type { OperatorStats } from '../../model/checkpoint.js';
import { slowestSubtask } from '../../model/subtasks.js';
import { packDetail, readDetail, writeDetail } from '../store/details.js';
import { isGoing, RUN_HEAD, type RunHead } from '../store/runs.js';
import { ALL_TIME, type Store } from '../store/store.js';
import { JobRows, markChanged } from './job-rows.js';
import { firstRows } from './jobs.js';
import { slowAfterMs } from './slowness.js';

// Each step is one short transaction, so that live records get their turn. It returns whether there is more to do.

const DETAILS_PER_STEP = 100;
/** What the advisor reads stays whole, so that an old archive or an ended job can still be diagnosed. */
const NEWEST_KEPT_WHOLE = 20;
const PAGES_FREED_PER_STEP = 500;

export function deleteOldRows(store: Store, job: number, before: number): boolean {
  const old = firstRows(store, job, before);
  if (old.length === 0) {
    deleteOldRecords(store, job, before);
    return false;
  }
  const rows = new JobRows(store, job);
  for (const row of old) rows.delete(row);
  rows.flush();
  markChanged(store, job);
  return true;
}

/** A job with nothing left to show goes too, unless it is still running. */
function deleteOldRecords(store: Store, job: number, before: number): void {
  store.run('DELETE FROM incidents WHERE job = ? AND happened_at < ?', job, before);
  store.run('DELETE FROM gaps WHERE job = ? AND until < ?', job, before);
  store.run('DELETE FROM loads WHERE job = ? AND sampled_at < ?', job, before);
  const over = store
    .rows<RunHead>(
      `SELECT ${RUN_HEAD} FROM runs WHERE job = ? AND max(last_active_at, ifnull(ended_at, 0)) < ?`,
      job,
      before,
    )
    .filter((run) => !isGoing(run));
  for (const { run } of over) {
    for (const table of ['gaps', 'loads', 'runs'])
      store.run(`DELETE FROM ${table} WHERE job = ? AND run = ?`, job, run);
  }
  if (over.length > 0) markChanged(store, job);
  store.run('DELETE FROM jobs WHERE job = ? AND NOT EXISTS (SELECT 1 FROM runs WHERE runs.job = jobs.job)', job);
}

/** Asks the rows and not the rule how old a text may be, since an import may have brought old rows meanwhile. */
export function deleteUnusedTexts(store: Store): void {
  store.run(
    `DELETE FROM texts WHERE needed_until < ifnull(
       (SELECT min((SELECT min(triggered_at) FROM checkpoints WHERE checkpoints.job = jobs.job)) FROM jobs), 9e18)`,
  );
}

export function thinOldDetail(store: Store, job: number, olderThan: number): boolean {
  const newestFrom = store.value<number>(
    `SELECT triggered_at FROM checkpoints WHERE job = ? ORDER BY triggered_at DESC LIMIT 1 OFFSET ${NEWEST_KEPT_WHOLE - 1}`,
    job,
  );
  const before = Math.min(olderThan, newestFrom ?? ALL_TIME.from);
  const due = store.rows<{ triggerTimestamp: number; id: number; kind: number; duration: number | null }>(
    `SELECT triggered_at AS triggerTimestamp, id, kind, duration
     FROM details INDEXED BY details_to_review CROSS JOIN checkpoints USING (job, triggered_at, id)
     WHERE job = ? AND reviewed = 0 AND triggered_at < ? ORDER BY triggered_at LIMIT ${DETAILS_PER_STEP}`,
    job,
    before,
  );
  if (due.length === 0) return false;
  const [first, last] = [due[0]!.triggerTimestamp, due.at(-1)!.triggerTimestamp];
  const slowMs = Math.min(slowAfterMs(store, job, first - 1), slowAfterMs(store, job, last));
  for (const checkpoint of due) {
    const ordinary = store.kinds.get(checkpoint.kind).status === 'COMPLETED' && (checkpoint.duration ?? 0) <= slowMs;
    const operators = readDetail(store, job, checkpoint)!;
    const packed = packDetail(store, ordinary ? operators.map(thinned) : operators, checkpoint.triggerTimestamp);
    writeDetail(store, job, checkpoint, packed, true);
  }
  return true;
}

function thinned(operator: OperatorStats): OperatorStats {
  const slowest = slowestSubtask([operator]);
  return slowest && operator.subtasks!.length > 1
    ? { ...operator, subtasks: [slowest.subtask], thinned: true }
    : operator;
}

/** Gives free pages back to the file system. */
export function shrinkFile(store: Store): boolean {
  const freePages = (): number => store.value('PRAGMA freelist_count')!;
  const before = freePages();
  store.db.exec(`PRAGMA incremental_vacuum(${PAGES_FREED_PER_STEP})`);
  return freePages() > 0 && freePages() < before;
}
