import type { Checkpoint, Failure } from '../../../model/checkpoint.js';
import { overlay } from '../../../model/merge.js';
import { isSavepoint } from '../../../model/vocabulary.js';
import { failureFor } from './failures.js';

/** Flink remembers this many failed checkpoints, and logs late messages for no older one. */
const FAILED_KEPT = 16;
const MAX_PENDING = 100;

/** One job's checkpoints that later lines can still add to. Each is released once, when none can. */
export class LoggedCheckpoints {
  lastCompleted: Checkpoint | undefined;
  lastSavepoint: Checkpoint | undefined;
  private readonly pending: Checkpoint[] = [];
  private readonly failed: Checkpoint[] = [];
  /** Failures that follow from other lines. A line that states the failure replaces them. */
  private readonly inferred = new WeakSet<Checkpoint>();
  private overlaps = false;

  constructor(private readonly release: (checkpoint: Checkpoint) => void) {}

  trigger(checkpoint: Checkpoint): void {
    if (this.pending.push(checkpoint) > MAX_PENDING) this.release(this.pending.shift()!);
  }

  find(id: number): Checkpoint | undefined {
    const hasId = (checkpoint: Checkpoint): boolean => checkpoint.id === id;
    return this.pending.findLast(hasId) ?? this.failed.findLast(hasId);
  }

  /** Nothing if its trigger line was not seen. */
  takePending(id: number): Checkpoint | undefined {
    const index = this.pending.findLastIndex((checkpoint) => checkpoint.id === id);
    return index < 0 ? undefined : this.pending.splice(index, 1)[0];
  }

  complete(checkpoint: Checkpoint): void {
    checkpoint.status = 'COMPLETED';
    const place = isSavepoint(checkpoint.type) ? 'lastSavepoint' : 'lastCompleted';
    if (this[place]) this.release(this[place]);
    this[place] = checkpoint;
    if (this.pending.length > 0 && checkpoint.type !== 'SAVEPOINT') this.subsume(checkpoint);
  }

  fail(checkpoint: Checkpoint, failure: Failure): void {
    const stated = this.inferred.delete(checkpoint) ? undefined : checkpoint.failure;
    if (checkpoint.status === 'IN_PROGRESS') {
      this.takePending(checkpoint.id);
      checkpoint.status = 'FAILED';
      if (this.failed.push(checkpoint) > FAILED_KEPT) this.release(this.failed.shift()!);
    }
    // Flink logs one failure twice. The first line has the time, and either may have the reason.
    const vague = stated?.reason === 'UNKNOWN' || stated?.reason === 'CHECKPOINT_DECLINED';
    const reasoned = vague && failure.reason !== 'UNKNOWN' ? { reason: failure.reason, message: failure.message } : {};
    checkpoint.failure = overlay(overlay(failure, stated ?? {}), reasoned);
    const { timestamp } = checkpoint.failure;
    checkpoint.endToEndDuration = timestamp && Math.max(timestamp - checkpoint.triggerTimestamp, 0);
  }

  /** A job that stops running aborts all that are pending, which older versions do not log. */
  abortPending(timestamp: number | undefined): void {
    for (const checkpoint of [...this.pending])
      this.infer(checkpoint, failureFor('CHECKPOINT_COORDINATOR_SUSPEND', timestamp));
  }

  /** Leaves them in progress: their outcome is not in the log. */
  releasePending(): void {
    for (const checkpoint of this.pending.splice(0)) this.release(checkpoint);
  }

  releaseAll(): void {
    const finished = [...this.failed.splice(0), this.lastSavepoint, this.lastCompleted];
    for (const checkpoint of finished) if (checkpoint) this.release(checkpoint);
    this.lastSavepoint = this.lastCompleted = undefined;
    this.releasePending();
  }

  /** Where checkpoints never overlap, an older one was not subsumed: it had failed on a line that we do not have. */
  private subsume({ id, triggerTimestamp, endToEndDuration = 0 }: Checkpoint): void {
    const others = this.pending.filter((other) => !isSavepoint(other.type));
    this.overlaps ||= others.some((other) => other.id > id);
    for (const older of others.filter((other) => other.id < id)) {
      const subsumed = failureFor('CHECKPOINT_SUBSUMED', triggerTimestamp + endToEndDuration);
      this.infer(older, this.overlaps ? subsumed : failureFor('UNKNOWN'));
    }
  }

  private infer(checkpoint: Checkpoint, failure: Failure): void {
    this.fail(checkpoint, failure);
    this.inferred.add(checkpoint);
  }
}
