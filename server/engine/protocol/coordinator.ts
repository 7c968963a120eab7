import { join } from 'node:path';
import type { Failure } from '../../model/checkpoint.js';
import { FAILURE_MESSAGES } from '../../model/failure-reasons.js';
import type { ResolvedSettings } from '../../model/settings.js';
import { type CheckpointType, isSavepoint } from '../../model/vocabulary.js';
import { type FailurePolicy, TOLERANCE_EXCEEDED_MESSAGE } from '../../policy/failures.js';
import { commitsOutput, subsumes, type TriggerDecision, TriggerPolicy } from '../../policy/trigger.js';
import type { SnapshotRef } from '../storage/job-record.js';
import type { JobStore } from '../storage/job-store.js';
import { layoutOf } from '../storage/metadata.js';
import { canBuildOn, chainFileNames } from './increments.js';
import { messageOf } from './job-failure.js';
import type { Acknowledgement, Command, Decline, JobFailure, TaskId } from './messages.js';
import { PendingCheckpoint } from './pending-checkpoint.js';
import type { Clock } from './ports.js';
import type { RunJournal } from './run-journal.js';

/** Failed checkpoints whose late acknowledgements are still recorded. */
const REMEMBERED_FAILURES = 16;
/** Acknowledgements that come close together make one report of progress. */
const PROGRESS_DELAY_MS = 150;

export type Outcome = { snapshot: SnapshotRef; failure?: undefined } | { snapshot?: undefined; failure: Failure };

export interface SnapshotRequest {
  type: Exclude<CheckpointType, 'UNALIGNED_CHECKPOINT'>;
  /** The sources stop at its barrier, and no checkpoint follows unless it fails. */
  isLast?: boolean;
}

interface QueuedRequest extends SnapshotRequest {
  kind: 'manual' | 'savepoint';
  settle(outcome: Outcome): void;
}

interface Entry {
  checkpoint: PendingCheckpoint;
  request?: QueuedRequest;
  cancelExpiry(): void;
  cancelProgress?(): void;
}

export interface CoordinatorContext {
  settings: ResolvedSettings;
  clock: Clock;
  random(): number;
  store: JobStore;
  journal: RunJournal;
  failures: FailurePolicy;
  savepointPrefix: string;
  send(command: Command): void;
  failJob(failure: JobFailure): void;
  /** Files may now be unneeded. */
  sweep(): void;
}

type Reason = keyof typeof FAILURE_MESSAGES;

/** Triggers, gathers and completes the checkpoints of one attempt. */
export class Coordinator {
  readonly #pending = new Map<number, Entry>();
  readonly #policy: TriggerPolicy<QueuedRequest>;
  #recentlyFailed: PendingCheckpoint[] = [];
  /** The latest checkpoint that this attempt has completed. The first after a restore is always full. */
  #base: PendingCheckpoint | undefined;
  #finalizing = Promise.resolve();
  #cancelTick = (): void => {};
  #phase: 'running' | 'stopping' | 'suspended' = 'running';

  constructor(private readonly context: CoordinatorContext) {
    this.#policy = new TriggerPolicy(context.settings, () => ({ pending: this.#pending.size }));
  }

  start(): void {
    this.#phase = 'running';
    this.#policy.start(this.context.clock.monotonic(), this.context.random);
    this.#carryOut([]);
  }

  request(request: SnapshotRequest): Promise<Outcome> {
    return new Promise((settle) => {
      if (this.#phase !== 'running') return settle({ failure: this.#failure('CHECKPOINT_COORDINATOR_SUSPEND') });
      if (request.isLast) this.#stopTriggering('stopping');
      const kind = isSavepoint(request.type) ? 'savepoint' : 'manual';
      this.#carryOut(this.#policy.request({ ...request, kind, settle }, this.context.clock.monotonic()));
    });
  }

  acknowledge(task: TaskId, acknowledgement: Acknowledgement): void {
    const { clock, journal } = this.context;
    const entry = this.#pending.get(acknowledgement.checkpointId);
    const checkpoint = entry?.checkpoint ?? this.#recentlyFailed.find(({ id }) => id === acknowledgement.checkpointId);
    if (!checkpoint) return;
    checkpoint.acknowledge(task, acknowledgement, clock.monotonic());
    if (!entry) journal.progressed(checkpoint.describe());
    else if (checkpoint.isFullyAcknowledged) {
      entry.cancelExpiry();
      this.#finalizing = this.#finalizing.then(() => this.#finalize(entry));
    } else {
      entry.cancelProgress ??= clock.after(PROGRESS_DELAY_MS, () => {
        entry.cancelProgress = undefined;
        journal.progressed(checkpoint.describe());
      });
    }
  }

  decline(task: TaskId, { checkpointId, reason, cause }: Decline): void {
    const entry = this.#pending.get(checkpointId);
    if (entry) this.#abort(entry, { ...this.#failure(reason), cause, task: this.context.journal.taskName(task) });
  }

  /** Aborts what is pending. One that is already being made durable is let finish, since it may be on disk by now. */
  async suspend(): Promise<void> {
    this.#stopTriggering('suspended');
    for (const entry of [...this.#pending.values()]) {
      if (!entry.checkpoint.isFullyAcknowledged) this.#abort(entry, this.#failure('CHECKPOINT_COORDINATOR_SUSPEND'));
    }
    await this.#finalizing;
  }

  #stopTriggering(phase: 'stopping' | 'suspended'): void {
    this.#phase = phase;
    this.#carryOut(this.#policy.stop());
  }

  #carryOut(decisions: TriggerDecision<QueuedRequest>[]): void {
    const { clock } = this.context;
    for (const decision of decisions) {
      const request = decision.request.kind === 'periodic' ? undefined : decision.request;
      if (decision.action === 'start') this.#trigger(request);
      else {
        const reason =
          decision.reason === 'suspended' ? 'CHECKPOINT_COORDINATOR_SUSPEND' : 'TRIGGER_CHECKPOINT_FAILURE';
        request?.settle({ failure: this.#failure(reason) });
      }
    }
    if (decisions.some(({ action }) => action === 'start')) this.#carryOut(this.#policy.examine(clock.monotonic()));
    this.#cancelTick();
    const { nextTickAt } = this.#policy;
    if (nextTickAt === undefined) return;
    const tick = (): void => this.#carryOut(this.#policy.tick(clock.monotonic()));
    this.#cancelTick = clock.after(nextTickAt - clock.monotonic(), tick);
  }

  #trigger(request: QueuedRequest | undefined): void {
    const { settings, clock, store, journal, send } = this.context;
    const { type = 'CHECKPOINT', isLast = false } = request ?? {};
    const incremental = settings.incremental && !isSavepoint(type) && this.#base && canBuildOn(this.#base.states);
    const base = incremental ? this.#base : undefined;
    const triggerTimestamp = clock.now();
    const id = store.begin(base ? chainFileNames(base.states) : []);
    const checkpoint = new PendingCheckpoint(
      id,
      triggerTimestamp,
      clock.monotonic(),
      type,
      journal.operators,
      base?.states,
    );
    const expire = (): void => this.#abort(entry, this.#failure('CHECKPOINT_EXPIRED'));
    const entry: Entry = { checkpoint, request, cancelExpiry: clock.after(settings.timeoutMs, expire) };
    this.#pending.set(id, entry);
    const unaligned = settings.unaligned && !isSavepoint(type) && !isLast;
    const barrier = {
      id,
      triggerTimestamp,
      baseId: base?.id ?? 0,
      oldestPendingId: Math.min(...this.#pending.keys()),
      unalignAt: unaligned ? triggerTimestamp + settings.alignedTimeoutMs : Number.POSITIVE_INFINITY,
      isSavepoint: Number(isSavepoint(type)),
    };
    send({ kind: 'trigger', barrier, haltSources: isLast });
    journal.counted(checkpoint.describe());
  }

  async #finalize(entry: Entry): Promise<void> {
    const { store, journal, settings, savepointPrefix } = this.context;
    const { id, triggerTimestamp, type, states: vertices } = entry.checkpoint;
    // It may have been subsumed while it waited for its turn.
    if (!this.#pending.has(id)) return;
    const { job } = store.place;
    const directory = isSavepoint(type) ? `${savepointPrefix}${id}` : join(store.checkpointsDirectory, `chk-${id}`);
    const metadata = { job: job.name, layout: layoutOf(job), id, triggerTimestamp, type, vertices };
    await store.complete(metadata, { directory, run: journal.run, numRetained: settings.numRetained }).then(
      ({ snapshot, discarded }) => this.#complete(entry, snapshot, discarded),
      (error) => this.#abort(entry, { ...this.#failure('FINALIZE_CHECKPOINT_FAILURE'), cause: messageOf(error) }),
    );
  }

  #complete(entry: Entry, snapshot: SnapshotRef, discarded: SnapshotRef[]): void {
    const { store, journal, failures, clock, send } = this.context;
    const { checkpoint } = entry;
    if (commitsOutput(checkpoint.type)) send({ kind: 'completed', checkpointId: checkpoint.id });
    if (!isSavepoint(checkpoint.type)) this.#base = checkpoint;
    checkpoint.complete(store.pathOf(snapshot));
    failures.succeeded(checkpoint.id);
    this.#finish(entry, { snapshot });
    journal.discarded(discarded);
    for (const other of [...this.#pending.values()]) {
      if (subsumes(checkpoint, other.checkpoint))
        this.#finish(other, { failure: this.#failure('CHECKPOINT_SUBSUMED') });
    }
    this.#carryOut(this.#policy.completed(clock.monotonic()));
  }

  #abort(entry: Entry, failure: Failure): void {
    const { failures, clock, send, failJob } = this.context;
    const { id, type } = entry.checkpoint;
    this.#finish(entry, { failure });
    if (this.#phase === 'suspended') return;
    const verdict = failures.failed({ id, type, reason: failure.reason, declinedByTask: failure.task !== undefined });
    if (verdict === 'fail-job') {
      const causes = [failure.message, failure.cause].flatMap((cause) => (cause ? `\nCaused by: ${cause}` : []));
      const message = type === 'SYNC_SAVEPOINT' ? 'Stop with a savepoint failed.' : TOLERANCE_EXCEEDED_MESSAGE;
      failJob({
        kind: 'failure',
        name: 'CheckpointFailure',
        stackTrace: `CheckpointFailure: ${message}${causes.join('')}`,
      });
    } else if (entry.request?.isLast) {
      send({ kind: 'resume-sources' });
      this.start();
    } else this.#carryOut(this.#policy.examine(clock.monotonic()));
  }

  #finish({ checkpoint, request, cancelExpiry, cancelProgress }: Entry, outcome: Outcome): void {
    cancelExpiry();
    cancelProgress?.();
    if (outcome.failure) checkpoint.fail(outcome.failure, this.context.clock.monotonic());
    if (outcome.failure) this.#recentlyFailed = [...this.#recentlyFailed, checkpoint].slice(-REMEMBERED_FAILURES);
    this.#pending.delete(checkpoint.id);
    this.context.store.release(checkpoint.id);
    this.context.journal.counted(checkpoint.describe());
    this.context.sweep();
    request?.settle(outcome);
  }

  #failure(reason: Failure['reason']): Failure {
    return { reason, timestamp: this.context.clock.now(), message: FAILURE_MESSAGES[reason as Reason] };
  }
}
