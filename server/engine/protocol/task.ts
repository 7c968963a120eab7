import { Channel } from '../channels/channel.js';
import type { Network } from '../channels/network.js';
import { Outputs } from '../channels/outputs.js';
import { type Job, vertexNames } from '../job.js';
import { fieldWords, rowWords } from '../state/rows.js';
import type { StoredSnapshot, SubtaskState } from '../storage/metadata.js';
import { Faults } from './faults.js';
import type { Alignment } from './input-gate.js';
import { failureOf, messageOf } from './job-failure.js';
import { type Activity, LoadMeter } from './load-meter.js';
import type { Barrier, Command, Measurement, Plan, Report, TaskId, TaskMessage } from './messages.js';
import { type Clock, type Disk, sleep } from './ports.js';
import { Upload } from './upload.js';

/** The most records in one step. It bounds how long a barrier waits for a thread that is shared. */
export const BATCH_RECORDS = 2048;

export interface TaskContext {
  job: Job;
  plan: Plan;
  network: Network;
  clock: Clock;
  disk: Disk;
  /** Names the thread. */
  host: string;
  report(report: Report): void;
  /** Asks for another step, after something other than a channel or a command has made one possible. */
  wake(): void;
}

/** What is left of a snapshot after its synchronous phase. */
export type AsyncPhase = (upload: Upload) => Promise<SubtaskState>;

/** One subtask. It never blocks, so that a thread can host several: the host calls `step` while that gets anywhere. */
export abstract class Task {
  /** After a step that got nowhere: the monotonic time at which to try again even if nothing comes. */
  wakeAt = Number.POSITIVE_INFINITY;
  protected readonly faults: Faults;
  protected readonly outputs: Outputs;
  protected readonly keyWords: number;
  protected readonly recordWords: number;
  readonly #meter: LoadMeter;
  readonly #uploads = new Map<number, Upload>();
  #running = false;
  #occupiedUntil = 0;

  constructor(
    protected readonly context: TaskContext,
    readonly id: TaskId,
  ) {
    const { job, plan, network, clock } = context;
    this.keyWords = fieldWords(job.record.key!);
    this.recordWords = rowWords(job.record);
    const buffers = network[id.vertex]?.[id.index] ?? [];
    this.outputs = new Outputs(
      buffers.map((buffer) => new Channel(buffer, this.recordWords)),
      this.keyWords,
    );
    this.faults = new Faults(job, id, plan.conditions);
    this.#meter = new LoadMeter(clock.monotonic());
  }

  /** Loads this subtask's share of the snapshot, and then reports that it is ready to start. */
  async prepare(): Promise<void> {
    try {
      if (this.context.plan.restore) await this.restore(this.context.plan.restore);
      this.report({ kind: 'ready' });
    } catch (error) {
      this.fail(error);
    }
  }

  receive(command: Command): void {
    const now = this.context.clock.monotonic();
    if (command.kind === 'start') {
      this.#running = true;
      this.faults.start(now);
    } else if (command.kind === 'conditions') this.faults.change(command.conditions, now);
    else if (command.kind === 'measure') this.report(this.measure(now));
  }

  /** Handles one barrier or one batch of records. Returns whether it did. */
  step(): boolean {
    if (!this.#running) return false;
    const now = this.context.clock.monotonic();
    this.wakeAt = this.faults.crashAt;
    try {
      if (now >= this.faults.crashAt) throw new Error('The task crashed: the "task crash" fault is on.');
      const held = this.faults.hangs || now < this.#occupiedUntil;
      if (now < this.#occupiedUntil) this.wakeBy(this.#occupiedUntil);
      const activity = held ? 'busy' : this.work(now);
      this.#meter.enter(activity, now);
      return !held && activity === 'busy';
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  protected abstract restore(snapshot: StoredSnapshot): Promise<void>;
  protected abstract work(now: number): Activity;
  /** The synchronous phase: no record is processed until it returns. */
  protected abstract snapshot(barrier: Barrier): AsyncPhase;

  protected measure(now: number): Measurement {
    const { index } = this.id;
    const load = { index, host: this.context.host, recordsIn: 0, recordsOut: this.outputs.records };
    return { kind: 'measurement', load: { ...load, ...this.#meter.takeRatios(now) } };
  }

  protected report(message: TaskMessage): void {
    this.context.report({ ...message, task: this.id });
  }

  protected fail(error: unknown): void {
    this.#running = false;
    this.report(failureOf(error));
  }

  protected wakeBy(time: number): void {
    this.wakeAt = Math.min(this.wakeAt, time);
  }

  /** Keeps this subtask busy, as a blocking call would, while the others on its thread go on. */
  protected occupy(durationMs: number): void {
    this.#occupiedUntil = this.context.clock.monotonic() + durationMs;
  }

  /** In Flink's order: forward the barrier, take the snapshot, write it in the background, acknowledge. */
  protected checkpoint(alignment: Alignment): void {
    const { barrier } = alignment;
    this.outputs.broadcast(barrier);
    for (const [id, upload] of this.#uploads) if (id < barrier.oldestPendingId) upload.cancel();
    const startedAt = this.context.clock.monotonic();
    this.#finishCheckpoint(alignment, this.snapshot(barrier), startedAt)
      .catch((error) => {
        const cause = messageOf(error);
        this.report({ kind: 'decline', checkpointId: barrier.id, reason: 'CHECKPOINT_ASYNC_EXCEPTION', cause });
      })
      .finally(() => this.#uploads.delete(barrier.id));
  }

  protected declineAsSubsumed(checkpointId: number): void {
    this.report({ kind: 'decline', checkpointId, reason: 'CHECKPOINT_DECLINED_SUBSUMED' });
  }

  async #finishCheckpoint(alignment: Alignment, asyncPhase: AsyncPhase, startedAt: number): Promise<void> {
    const { clock } = this.context;
    const { barrier } = alignment;
    const upload = this.#openUpload(barrier);
    const { flushMs } = this.faults;
    if (flushMs > 0) {
      this.occupy(flushMs);
      await sleep(clock, flushMs);
    }
    const handedOffAt = clock.monotonic();
    const state = await asyncPhase(upload);
    const overtaken = await (alignment.inFlight ?? []);
    if (!overtaken) return this.declineAsSubsumed(barrier.id);
    if (overtaken.length > 0) state.inFlight = await upload.write('inflight', overtaken);
    const figures = {
      startDelay: alignment.startDelay,
      alignment: Math.round(alignment.durationMs),
      sync: Math.round(handedOffAt - startedAt),
      async: Math.round(clock.monotonic() - handedOffAt),
      processedData: alignment.processedBytes,
      unaligned: alignment.inFlight !== undefined,
    };
    this.report({ kind: 'acknowledge', checkpointId: barrier.id, state, figures });
  }

  #openUpload({ id, isSavepoint }: Barrier): Upload {
    const { job, plan } = this.context;
    const upload = new Upload(this.context, this.faults, {
      directory: isSavepoint ? `${plan.savepointPrefix}${id}` : plan.sharedDirectory,
      isNew: Boolean(isSavepoint),
      stem: `${id}-${vertexNames(job)[this.id.vertex]}-${this.id.index}`,
    });
    this.#uploads.set(id, upload);
    return upload;
  }
}
