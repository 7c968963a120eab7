import { ENGINE_SOURCE } from '../../model/vocabulary.js';
import { findStoredRow, ID, JOB, type StoredRow, TRIGGERED_AT } from '../store/rows.js';
import { isGoing, RUN_HEAD, type RunHead } from '../store/runs.js';
import { ALL_TIME, type Span, type Store } from '../store/store.js';
import { JobRows, markChanged } from './job-rows.js';
import { slugOf } from './slug.js';

export interface JobName {
  source: string;
  name: string | null;
}

export const nameOfJob = (store: Store, job: number): JobName =>
  store.row('SELECT source, name FROM jobs WHERE job = ?', job)!;

export function createJob(store: Store, { source, name }: JobName, flinkJobId: string): number {
  const stem = slugOf(name ?? `job-${flinkJobId.slice(0, 8)}`);
  const taken = new Set(store.values<string>('SELECT slug FROM jobs WHERE slug BETWEEN ? AND ?', stem, `${stem}.`));
  let slug = stem;
  for (let copy = 2; taken.has(slug); copy++) slug = `${stem}-${copy}`;
  return store.value('INSERT INTO jobs (slug, source, name) VALUES (?, ?, ?) RETURNING job', slug, source, name)!;
}

/** When a run held its name. When a cluster forgot it says nothing of that, so its last sign of life is taken. */
export function lifeOf(run: Omit<RunHead, 'run' | 'job'>): Span {
  if (isGoing(run)) return { from: run.startedAt, to: ALL_TIME.to };
  return { from: run.startedAt, to: run.state === 'UNKNOWN' ? run.lastActiveAt : (run.endedAt ?? run.lastActiveAt) };
}

/** The job of this name that a run continues: the most recently deployed one that was not running at the same time. */
export function jobToContinue(store: Store, { source, name }: JobName, life: Span): number | undefined {
  const namesakes = store.values<number>(
    `SELECT job FROM jobs WHERE source = ? AND name = ?
     ORDER BY (SELECT max(started_at) FROM runs WHERE runs.job = jobs.job) DESC`,
    source,
    name,
  );
  // The engine runs one job of each name, even if it died before it could say that the last run had ended.
  if (source === ENGINE_SOURCE) return namesakes[0];
  return namesakes.find((job) => {
    // A job's runs follow one another, so only the last to start before this one's end can overlap it.
    const latest = store.row<RunHead>(
      `SELECT ${RUN_HEAD} FROM runs WHERE job = ? AND started_at < ? ORDER BY started_at DESC LIMIT 1`,
      job,
      life.to,
    );
    return !latest || lifeOf(latest).to <= life.from;
  });
}

/**
 * Puts a job that only files knew where it belongs, now that its name or its cluster is known: it takes that name and
 * keeps its id, unless the run continues a job that is already there. Returns the job that then holds the run.
 */
export function rehome(store: Store, run: RunHead, home: JobName): number {
  const target = jobToContinue(store, home, lifeOf(run));
  if (target === undefined || target === run.job) {
    store.run('UPDATE jobs SET source = ?, name = ? WHERE job = ?', home.source, home.name, run.job);
    return run.job;
  }
  mergeJobs(store, run.job, target);
  return target;
}

function mergeJobs(store: Store, from: number, to: number): void {
  for (const table of ['runs', 'details', 'incidents', 'gaps', 'loads']) {
    store.run(`UPDATE OR IGNORE ${table} SET job = ? WHERE job = ?`, to, from);
  }
  const target = new JobRows(store, to);
  for (let page = firstRows(store, from); page.length > 0; page = firstRows(store, from)) {
    store.run('DELETE FROM checkpoints WHERE job = ? ORDER BY triggered_at, id LIMIT +?', from, page.length);
    for (const row of page) {
      row[JOB] = to;
      if (!findStoredRow(store, to, row[TRIGGERED_AT], row[ID])) target.insert(row);
    }
    target.flush();
  }
  for (const table of ['details', 'gaps', 'loads', 'shelves', 'blocks', 'digests', 'jobs']) {
    store.run(`DELETE FROM ${table} WHERE job = ?`, from);
  }
  markChanged(store, to);
}

export const firstRows = (store: Store, job: number, before: number = ALL_TIME.to): StoredRow[] =>
  store.tuples(
    'SELECT * FROM checkpoints WHERE job = ? AND triggered_at < ? ORDER BY triggered_at, id LIMIT 2000',
    job,
    before,
  );
