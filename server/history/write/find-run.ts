import type { RunRef } from '../../model/events.js';
import { FILES_SOURCE } from '../../model/vocabulary.js';
import { RUN_HEAD, type RunHead } from '../store/runs.js';
import type { Store } from '../store/store.js';
import { lifeOf } from './jobs.js';

/** A log mentions a job's start a little before or after the start time that Flink reports. */
const START_SLACK_MS = 10_000;
/** A JobManager in a crash loop leaves a run of the same id each time, and recording must not slow down for that. */
const RUNS_CONSIDERED = 1000;

/** The runs with this Flink job id that events from this source may join, oldest first. */
export const candidateRuns = (store: Store, { source, flinkJobId }: RunRef): RunHead[] =>
  store
    .rows<RunHead>(
      `SELECT ${RUN_HEAD} FROM runs JOIN jobs USING (job)
     WHERE flink_job_id = @flinkJobId AND (@source = @files OR source IN (@source, @files))
     ORDER BY started_at DESC, run DESC LIMIT ${RUNS_CONSIDERED}`,
      { source, flinkJobId, files: FILES_SOURCE },
    )
    .reverse();

/** The run that an event of this time is about, if it is among the candidates. */
export function chooseRun(candidates: RunHead[], ref: RunRef, time: number, endedAt?: number): RunHead | undefined {
  if (ref.startedAt === undefined) return runGoingAt(candidates, time);
  const { startedAt } = ref;
  let nearest: RunHead | undefined;
  let nearestMs = Number.POSITIVE_INFINITY;
  for (const run of candidates) {
    const apartMs = Math.abs(run.startedAt - startedAt);
    if (run.startKnown && apartMs < nearestMs && apartMs <= slackMs(run, ref)) [nearest, nearestMs] = [run, apartMs];
  }
  if (nearest) return nearest;
  // A file that began part way through this run.
  const until = Math.min(endedAt ?? Number.POSITIVE_INFINITY, nextStart(candidates, startedAt));
  return candidates.find((run) => !run.startKnown && run.lastActiveAt >= startedAt && run.startedAt <= until);
}

/** Two starts that a cluster reports are two runs, however close, and so is a start after the other's end. */
function slackMs(run: RunHead, ref: RunRef): number {
  const bothWatched = run.watched && ref.source !== FILES_SOURCE;
  return bothWatched || (run.endedAt !== null && run.endedAt <= ref.startedAt!) ? 0 : START_SLACK_MS;
}

export const nextStart = (candidates: RunHead[], after: number): number =>
  candidates.find((run) => run.startKnown && run.startedAt > after)?.startedAt ?? Number.POSITIVE_INFINITY;

function runGoingAt(candidates: RunHead[], time: number): RunHead | undefined {
  const started = candidates.findLast((run) => run.startedAt <= time && lifeOf(run).to >= time);
  if (started) return started;
  const next = candidates.find((run) => run.startedAt > time);
  const last = candidates.findLast((run) => run.startedAt <= time);
  if (last && !(next && !next.startKnown && last.endedAt !== null)) return last;
  return next && (!next.startKnown || next.startedAt - time <= START_SLACK_MS) ? next : undefined;
}
