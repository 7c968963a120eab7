import { isSavepoint } from '../../model/vocabulary.js';
import { recoveryPoint, restoredFrom, type SnapshotRef } from '../storage/job-record.js';
import { readSnapshot, type StoredSnapshot } from '../storage/metadata.js';
import { Coordinator, type CoordinatorContext } from './coordinator.js';
import { Gauges } from './gauges.js';
import { failureOf } from './job-failure.js';
import type { Command, Conditions, JobFailure, Plan, Report, TaskId } from './messages.js';
import type { Deploy, Deployment } from './ports.js';

const MEASURE_EVERY_MS = 1500;

export interface AttemptContext extends Omit<CoordinatorContext, 'send' | 'failJob'> {
  deploy: Deploy;
  conditions(): Conditions;
}

export interface AttemptListener {
  running(): void;
  /** Every source has reached the record limit. */
  exhausted(): void;
  failed(failure: JobFailure, task?: TaskId): void;
}

/** One deployment of a job's subtasks, from the restore to the first failure. */
export class Attempt {
  readonly coordinator: Coordinator;
  readonly gauges: Gauges;
  #deployment: Deployment | undefined;
  #restoring: SnapshotRef | undefined;
  readonly #startedAt: number;
  #startUp: Promise<void>;
  #ready = 0;
  #exhausted = 0;
  #over = false;
  #cancelMeasure = (): void => {};

  constructor(
    private readonly context: AttemptContext,
    private readonly listener: AttemptListener,
  ) {
    const send = (command: Command): void => this.send(command);
    this.coordinator = new Coordinator({ ...context, send, failJob: (failure) => this.#fail(failure) });
    this.gauges = new Gauges(context.journal.operators);
    this.#startedAt = context.clock.monotonic();
    this.#startUp = this.#deploy().catch((error) => this.#fail(failureOf(error)));
  }

  send(command: Command): void {
    this.#deployment?.send(command);
  }

  /** Once this resolves, nothing of this attempt changes the record, the state or the output. */
  async stop(): Promise<void> {
    this.#over = true;
    this.#cancelMeasure();
    await this.coordinator.suspend();
    await this.#startUp;
    await this.#deployment?.terminate();
  }

  async #deploy(): Promise<void> {
    const { store, settings, deploy } = this.context;
    const { disk, job } = store.place;
    this.#restoring = recoveryPoint(store.record, settings.preferCheckpointForRecovery);
    const restore = this.#restoring && (await readSnapshot(disk, store.pathOf(this.#restoring), job));
    await disk.makeDirectory(store.sharedDirectory);
    if (!this.#over) this.#deployment = deploy(this.#plan(restore), (report) => this.#receive(report));
  }

  #plan(restore: StoredSnapshot | undefined): Plan {
    const { store, settings, savepointPrefix, conditions } = this.context;
    return {
      parallelism: settings.parallelism,
      exactlyOnce: settings.mode === 'EXACTLY_ONCE',
      paced: store.place.lineage === 'serve',
      recordLimit: store.record.recordLimit ?? Number.MAX_SAFE_INTEGER,
      firstCheckpointId: store.lastId + 1,
      sharedDirectory: store.sharedDirectory,
      savepointPrefix,
      outputDirectory: store.outputDirectory,
      restore,
      conditions: conditions(),
    };
  }

  #receive(report: Report): void {
    if (this.#over) return;
    const { journal, settings, clock } = this.context;
    if (report.kind === 'failure') this.#fail(report, report.task);
    else if (report.kind === 'acknowledge') this.coordinator.acknowledge(report.task, report);
    else if (report.kind === 'decline') this.coordinator.decline(report.task, report);
    else if (report.kind === 'measurement') {
      const sample = this.gauges.add(report, clock.now());
      if (sample) journal.load(sample);
    } else if (report.kind === 'exhausted') {
      if (++this.#exhausted === settings.parallelism) this.listener.exhausted();
    } else if (++this.#ready === journal.operators.length * settings.parallelism) {
      this.#startUp = this.#begin().catch((error) => this.#fail(failureOf(error)));
    }
  }

  /** Only now, with the snapshot read and found whole, is anything changed: first the record, and then the output. */
  async #begin(): Promise<void> {
    const { store, journal, clock, sweep } = this.context;
    const snapshot = this.#restoring;
    await store.update((record) => restoredFrom(record, snapshot));
    await store.commitOutput();
    if (this.#over) return;
    this.send({ kind: 'start' });
    if (snapshot) {
      journal.incident({
        kind: 'restore',
        timestamp: clock.now(),
        checkpointId: snapshot.id,
        isSavepoint: isSavepoint(snapshot.type),
        path: store.pathOf(snapshot),
        durationMs: Math.round(clock.monotonic() - this.#startedAt),
      });
    }
    this.coordinator.start();
    this.gauges.start(clock.now());
    this.#measureLater();
    sweep();
    this.listener.running();
  }

  #measureLater(): void {
    this.#cancelMeasure = this.context.clock.after(MEASURE_EVERY_MS, () => {
      this.send({ kind: 'measure' });
      this.#measureLater();
    });
  }

  #fail(failure: JobFailure, task?: TaskId): void {
    if (this.#over) return;
    this.#over = true;
    this.listener.failed(failure, task);
  }
}
