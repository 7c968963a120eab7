import type { RunEvent, RunRef, SourceEvent } from '../../model/events.js';
import type { JobChange } from '../../model/history.js';
import type { Incident } from '../../model/incident.js';
import { FILES_SOURCE, isLive } from '../../model/vocabulary.js';
import { markUnknownOutcomes } from '../read/outcomes.js';
import { RUN_HEAD, type RunHead } from '../store/runs.js';
import type { Store } from '../store/store.js';
import { CheckpointRecorder, withWholeKey } from './checkpoints.js';
import { candidateRuns, chooseRun } from './find-run.js';
import { closeOpenGaps, recordGap, shrinkGaps } from './gaps.js';
import { dropOldestIncidents, recordIncident } from './incidents.js';
import { markChanged } from './job-rows.js';
import { nameOfJob, rehome } from './jobs.js';
import { recordLoad } from './loads.js';
import { applyFacts, openRun } from './runs.js';

interface JobProgress {
  checkpoints: CheckpointRecorder;
  described: boolean;
  /** Its counters or load changed. */
  measured: boolean;
  incidentKinds: Set<Exclude<Incident['kind'], 'gap'>>;
}

/** Stores events within the caller's transaction. */
export function recordEvents(store: Store, events: readonly SourceEvent[]): JobChange[] {
  const recording = new Recording(store);
  recording.learnEndings(events);
  for (const event of events) recording.record(event);
  return recording.finish();
}

class Recording {
  readonly #store: Store;
  readonly #jobs = new Map<number, JobProgress>();
  /** By source and Flink job id. Dropped whenever a run is opened or described. */
  readonly #candidates = new Map<string, Map<string, RunHead[]>>();
  /** Runs whose first or latest activity has moved, and has yet to be saved. */
  readonly #stretched = new Set<RunHead>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** A poll may list a redeployed job before the run that it replaced. Were that still going, they would be namesakes. */
  learnEndings(events: readonly SourceEvent[]): void {
    for (const event of events) {
      if (event.kind !== 'run' || event.run.source === FILES_SOURCE || !event.state || isLive(event.state)) continue;
      if (chooseRun(this.#candidatesFor(event.run), event.run, event.observedAt)?.watched) this.#describe(event);
    }
  }

  record(event: SourceEvent): void {
    if (event.kind === 'run') {
      this.#describe(event);
    } else if (event.kind === 'checkpoint') {
      const checkpoint = withWholeKey(event.checkpoint);
      const run = this.#activeRun(event.run, checkpoint.triggerTimestamp);
      this.#progress(run.job).checkpoints.record(run.run, checkpoint);
    } else if (event.kind === 'incident') {
      this.#recordIncident(event.run, event.incident);
    } else {
      const run = this.#runAt(event.run, event.load.timestamp);
      const progress = this.#progress(run.job);
      progress.checkpoints.reveal();
      if (recordLoad(this.#store, run, event.load)) progress.measured = true;
    }
  }

  finish(): JobChange[] {
    this.#saveRuns();
    return [...this.#jobs].flatMap(([job, progress]) => this.#finishJob(job, progress) ?? []);
  }

  #describe(event: RunEvent): void {
    const run = this.#runAt(event.run, event.observedAt, event);
    this.#saveRuns();
    const change = applyFacts(this.#store, run.run, event);
    const progress = this.#progress(this.#nameJob(run, event));
    if (change === 'description') progress.described = true;
    if (change === 'counts') progress.measured = true;
  }

  /** Returns the job that holds the run afterwards. */
  #nameJob(run: RunHead, event: RunEvent): number {
    const held = nameOfJob(this.#store, run.job);
    const adopted = held.source === FILES_SOURCE && event.run.source !== FILES_SOURCE;
    if (!adopted && (held.name !== null || event.name === undefined)) return run.job;
    const home = { source: adopted ? event.run.source : held.source, name: event.name ?? held.name };
    for (const progress of this.#jobs.values()) progress.checkpoints.flush();
    const job = rehome(this.#store, this.#headOf(run.run), home);
    const progress = this.#progress(job);
    if (job !== run.job) {
      progress.checkpoints.takeOver(this.#progress(run.job).checkpoints);
      this.#jobs.delete(run.job);
    }
    progress.described = true;
    return job;
  }

  #recordIncident(ref: RunRef, incident: Incident): void {
    const run =
      incident.kind === 'gap' ? this.#runAt(ref, incident.until) : this.#activeRun(ref, Math.round(incident.timestamp));
    const progress = this.#progress(run.job);
    if (incident.kind === 'gap') {
      progress.checkpoints.reveal();
      if (recordGap(this.#store, run, incident)) progress.described = true;
    } else if (recordIncident(this.#store, run, incident, ref.source === FILES_SOURCE)) {
      progress.described = true;
      progress.incidentKinds.add(incident.kind);
    }
  }

  #activeRun(ref: RunRef, time: number): RunHead {
    const run = this.#runAt(ref, time);
    const earlier = !run.startKnown && time < run.startedAt;
    if (earlier) run.startedAt = time;
    if (earlier || time > run.lastActiveAt) this.#stretched.add(run);
    run.lastActiveAt = Math.max(run.lastActiveAt, time);
    return run;
  }

  #runAt(ref: RunRef, time: number, facts?: RunEvent): RunHead {
    const candidates = this.#candidatesFor(ref);
    const held = chooseRun(candidates, ref, time, facts?.endedAt);
    if (held) return held;
    this.#saveRuns();
    const opened = openRun(this.#store, ref, time, candidates, facts);
    this.#progress(opened.job).described = true;
    return this.#candidatesFor(ref).find(({ run }) => run === opened.run)!;
  }

  #candidatesFor(ref: RunRef): RunHead[] {
    const known = this.#candidates.get(ref.source)?.get(ref.flinkJobId);
    if (known) return known;
    const candidates = candidateRuns(this.#store, ref);
    this.#candidates.set(ref.source, (this.#candidates.get(ref.source) ?? new Map()).set(ref.flinkJobId, candidates));
    return candidates;
  }

  #saveRuns(): void {
    for (const { run, startedAt, lastActiveAt } of this.#stretched) {
      this.#store.run(
        'UPDATE runs SET started_at = min(started_at, ?), last_active_at = max(last_active_at, ?) WHERE run = ?',
        startedAt,
        lastActiveAt,
        run,
      );
    }
    this.#stretched.clear();
    this.#candidates.clear();
  }

  #headOf(run: number): RunHead {
    return this.#store.row(`SELECT ${RUN_HEAD} FROM runs WHERE run = ?`, run)!;
  }

  #progress(job: number): JobProgress {
    let progress = this.#jobs.get(job);
    if (!progress) {
      const checkpoints = new CheckpointRecorder(this.#store, job);
      progress = { checkpoints, described: false, measured: false, incidentKinds: new Set() };
      this.#jobs.set(job, progress);
    }
    return progress;
  }

  #finishJob(job: number, progress: JobProgress): JobChange | undefined {
    const { checkpoints, incidentKinds, measured } = progress;
    const { added, updated } = checkpoints;
    let { described } = progress;
    checkpoints.flush();
    for (const [run, arrivals] of checkpoints.arrivalsByRun) {
      if (shrinkGaps(this.#store, this.#headOf(run), arrivals)) described = true;
    }
    for (const [run, logged] of checkpoints.loggedByRun) {
      if (closeOpenGaps(this.#store, this.#headOf(run), logged)) described = true;
    }
    for (const kind of incidentKinds) dropOldestIncidents(this.#store, job, kind);
    if (added + updated > 0 || described) markChanged(this.#store, job);
    else if (!measured) return undefined;
    const jobId = this.#store.value<string>('SELECT slug FROM jobs WHERE job = ?', job)!;
    const rows = markUnknownOutcomes(this.#store, job, checkpoints.newestChanges());
    return { jobId, checkpoints: rows, added, updated, described };
  }
}
