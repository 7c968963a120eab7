import { createHash } from 'node:crypto';
import type { Checkpoint } from '../../model/checkpoint.js';
import type { RunEvent, RunRef, SourceEvent } from '../../model/events.js';
import type { Incident } from '../../model/incident.js';
import type { Counts, Operator } from '../../model/job.js';
import type { LoadSample } from '../../model/load.js';
import type { Settings } from '../../model/settings.js';
import { ENGINE_SOURCE, isLive, type JobState } from '../../model/vocabulary.js';
import { type Job, vertexNames } from '../job.js';
import type { SnapshotRef } from '../storage/job-record.js';
import type { TaskId } from './messages.js';
import type { Clock } from './ports.js';

/** Ids have Flink's form, and stay the same from run to run. */
function operatorsOf(job: Job, parallelism: number): Operator[] {
  const names = vertexNames(job);
  const ids = names.map((name) => createHash('sha256').update(name).digest('hex').slice(0, 32));
  return names.map((name, vertex) => ({
    id: ids[vertex]!,
    name,
    parallelism,
    inputs: vertex === 0 ? [] : [{ operatorId: ids[vertex - 1]!, partitioning: 'HASH' }],
  }));
}

/** Turns what happens in one run into events, and keeps Flink's counters. */
export class RunJournal {
  readonly run: RunRef;
  readonly operators: Operator[];
  readonly #name: string;
  readonly #counts: Counts = { total: 0, inProgress: 0, completed: 0, failed: 0, restored: 0 };

  constructor(
    { job, parallelism }: { job: Job; parallelism: number },
    private readonly ports: { clock: Clock; random(): number; emit(events: SourceEvent[]): void },
  ) {
    const flinkJobId = Array.from({ length: 32 }, () => Math.floor(ports.random() * 16).toString(16)).join('');
    this.run = { source: ENGINE_SOURCE, flinkJobId, startedAt: ports.clock.now() };
    this.operators = operatorsOf(job, parallelism);
    this.#name = job.name;
  }

  opened(settings: Settings): void {
    this.ports.emit([this.#runEvent({ name: this.#name, settings, state: 'INITIALIZING', operators: this.operators })]);
  }

  entered(state: JobState): void {
    const timestamp = this.ports.clock.now();
    this.ports.emit([
      this.#runEvent({ state, endedAt: isLive(state) ? undefined : timestamp }),
      { kind: 'incident', run: this.run, incident: { kind: 'state', timestamp, state } },
    ]);
  }

  /** A checkpoint has been triggered, or has just finished. */
  counted(checkpoint: Checkpoint): void {
    const counter = ({ IN_PROGRESS: 'total', COMPLETED: 'completed', FAILED: 'failed' } as const)[checkpoint.status];
    this.#counts[counter]++;
    this.#counts.inProgress += checkpoint.status === 'IN_PROGRESS' ? 1 : -1;
    this.ports.emit([{ kind: 'checkpoint', run: this.run, checkpoint }, this.#runEvent({})]);
  }

  progressed(checkpoint: Checkpoint): void {
    this.ports.emit([{ kind: 'checkpoint', run: this.run, checkpoint }]);
  }

  /** They may belong to earlier runs. */
  discarded(snapshots: SnapshotRef[]): void {
    for (const { run, id, triggerTimestamp } of snapshots) {
      const checkpoint = { id, triggerTimestamp, status: 'COMPLETED', origin: 'statistics', discarded: true } as const;
      this.ports.emit([{ kind: 'checkpoint', run: run!, checkpoint }]);
    }
  }

  incident(incident: Incident): void {
    if (incident.kind === 'restore') this.#counts.restored++;
    this.ports.emit([{ kind: 'incident', run: this.run, incident }]);
  }

  load(load: LoadSample): void {
    this.ports.emit([{ kind: 'load', run: this.run, load }]);
  }

  /** As Flink names a subtask: "visits (1/2)". */
  taskName({ vertex, index }: TaskId): string {
    const { name, parallelism } = this.operators[vertex]!;
    return `${name} (${index + 1}/${parallelism})`;
  }

  #runEvent(facts: Partial<RunEvent>): RunEvent {
    return { kind: 'run', run: this.run, observedAt: this.ports.clock.now(), counts: { ...this.#counts }, ...facts };
  }
}
