import type { RunEvent, RunRef } from '../../model/events.js';
import { overlay } from '../../model/merge.js';
import { ENGINE_SOURCE, FILES_SOURCE, isLive } from '../../model/vocabulary.js';
import { isGoing, RUN_BY_NUMBER, RUN_HEAD, type RunHead, type StoredRun } from '../store/runs.js';
import type { Store } from '../store/store.js';
import { nextStart } from './find-run.js';
import { createJob, type JobName, jobToContinue, lifeOf, nameOfJob } from './jobs.js';

/** Opens a run that is not among the candidates, in the job that it continues or in a new one. */
export function openRun(store: Store, ref: RunRef, time: number, candidates: RunHead[], facts?: RunEvent): RunHead {
  const startedAt = ref.startedAt ?? time;
  const watched = Number(ref.source !== FILES_SOURCE);
  const head = {
    flinkJobId: ref.flinkJobId,
    startedAt,
    startKnown: Number(ref.startedAt !== undefined),
    watched,
    endedAt: facts?.endedAt ?? null,
    lastActiveAt: Math.max(startedAt, watched ? 0 : lastSeenInFile(candidates, startedAt, facts)),
    observedAt: 0,
    state: facts?.state ?? 'UNKNOWN',
  };
  const home = { source: ref.source, name: facts?.name ?? null };
  const life = lifeOf({ ...head, lastActiveAt: Math.max(startedAt + 1, head.lastActiveAt) });
  const job =
    jobWithSameId(store, candidates, home) ??
    jobToContinue(store, home, life) ??
    createJob(store, home, ref.flinkJobId);
  if (head.watched) endEarlierRuns(store, job, ref, startedAt);
  const run = store.value<number>(
    `INSERT INTO runs (job, flink_job_id, started_at, start_known, watched, ended_at, last_active_at, observed_at, state, settings, operators)
     VALUES (@job, @flinkJobId, @startedAt, @startKnown, @watched, @endedAt, @lastActiveAt, @observedAt, @state, '{}', '[]')
     RETURNING run`,
    { ...head, job },
  )!;
  return { ...head, job, run };
}

/** A job id that is used again continues its job, unless it now has another name. The source's own job comes first. */
function jobWithSameId(store: Store, candidates: RunHead[], home: JobName): number | undefined {
  const jobs = candidates
    .map(({ job }) => ({ job, ...nameOfJob(store, job) }))
    .filter(({ name }) => name === null || home.name === null || name === home.name);
  return (jobs.findLast(({ source }) => source === home.source) ?? jobs.at(-1))?.job;
}

/** A file may go on into a later run of the same id. */
const lastSeenInFile = (candidates: RunHead[], startedAt: number, facts: RunEvent | undefined): number =>
  Math.min(facts?.lastSeenAt ?? facts?.observedAt ?? startedAt, nextStart(candidates, startedAt) - 1);

/** A run that has started again under its id is over, though nobody saw it end. */
function endEarlierRuns(store: Store, job: number, ref: RunRef, startedAt: number): void {
  for (const earlier of store.rows<RunHead>(
    `SELECT ${RUN_HEAD} FROM runs WHERE job = ? AND started_at < ? ORDER BY started_at DESC LIMIT 2`,
    job,
    startedAt,
  )) {
    const replaced = earlier.flinkJobId === ref.flinkJobId || ref.source === ENGINE_SOURCE;
    if (replaced && isGoing(earlier)) store.run(`UPDATE runs SET state = 'UNKNOWN' WHERE run = ?`, earlier.run);
  }
}

/** What a run event changed: nothing, the counters alone, or how the run is described. */
export type FactsChange = 'nothing' | 'counts' | 'description';

export function applyFacts(store: Store, run: number, event: RunEvent): FactsChange {
  const held = store.row<StoredRun>(RUN_BY_NUMBER, run)!;
  const next = withFacts(held, event);
  const fields = Object.keys(held) as (keyof StoredRun)[];
  const changed = fields.filter((field) => next[field] !== held[field]);
  if (changed.length === 0) return 'nothing';
  store.run(
    `UPDATE runs SET started_at = @startedAt, start_known = @startKnown, watched = @watched, ended_at = @endedAt,
       observed_at = @observedAt, state = @state, flink_version = @flinkVersion, counts = @counts, settings = @settings,
       operators = @operators WHERE run = @run`,
    next,
  );
  if (changed.some((field) => field !== 'observedAt' && field !== 'counts')) return 'description';
  return changed.includes('counts') ? 'counts' : 'nothing';
}

function withFacts(held: StoredRun, event: RunEvent): StoredRun {
  const watching = event.run.source !== FILES_SOURCE;
  const replaces = watching === Boolean(held.watched) ? event.observedAt >= held.observedAt : watching;
  const choose = <Value>(known: Value | null, learnt: Value | undefined): Value | null =>
    replaces ? (learnt ?? known) : (known ?? learnt ?? null);
  const settings = JSON.parse(held.settings);
  const learntSettings = replaces ? (event.settings ?? {}) : overlay(event.settings ?? {}, settings);
  const operators = event.operators?.length ? JSON.stringify(event.operators) : undefined;
  const startedAt = !held.startKnown || (watching && !held.watched) ? event.run.startedAt : undefined;
  const state = stateAfter(held, event, replaces);
  const resumed = isLive(state) && !isLive(held.state);
  return {
    ...held,
    startedAt: startedAt ?? held.startedAt,
    startKnown: Number(held.startKnown === 1 || startedAt !== undefined),
    watched: Number(held.watched === 1 || watching),
    observedAt: replaces ? event.observedAt : held.observedAt,
    state,
    endedAt: resumed ? (event.endedAt ?? null) : choose(held.endedAt, event.endedAt),
    flinkVersion: choose(held.flinkVersion, event.flinkVersion),
    counts: choose(held.counts, event.counts && JSON.stringify(event.counts)),
    settings: JSON.stringify(overlay(settings, learntSettings)),
    operators: choose(held.operators === '[]' ? null : held.operators, operators) ?? '[]',
  };
}

/** How a run ended is worth learning from anyone; that nobody knows is no news once it has been told. */
function stateAfter(held: StoredRun, { state }: RunEvent, replaces: boolean): StoredRun['state'] {
  if (state === undefined || (state === 'UNKNOWN' && !isLive(held.state))) return held.state;
  return replaces || (held.state === 'UNKNOWN' && !isLive(state)) ? state : held.state;
}
