import type { Checkpoint, Failure, SubtaskStats } from '../../model/checkpoint.js';
import type { Operator } from '../../model/job.js';
import { checkpointTotals, operatorTotals } from '../../model/subtasks.js';
import { type CheckpointType, isSavepoint } from '../../model/vocabulary.js';
import { type SubtaskState, stateFilesOf, totalBytes } from '../storage/metadata.js';
import type { Acknowledgement, TaskId } from './messages.js';

/** Gathers one checkpoint's acknowledgements, and words them as Flink's statistics. */
export class PendingCheckpoint {
  /** By vertex, then by subtask. */
  readonly states: SubtaskState[][];
  failure: Failure | undefined;
  #externalPath: string | undefined;
  #lateAcks: Checkpoint['lateAcks'];
  readonly #subtasks: SubtaskStats[][];

  constructor(
    readonly id: number,
    readonly triggerTimestamp: number,
    /** Durations go by the monotonic clock, so that a jump of the wall clock is not taken for one. */
    private readonly monotonicStart: number,
    public type: CheckpointType,
    private readonly operators: Operator[],
    /** The states of the checkpoint that this one is an increment on. */
    private readonly base: SubtaskState[][] | undefined,
  ) {
    this.states = operators.map(() => []);
    this.#subtasks = operators.map(({ parallelism }) =>
      Array.from({ length: parallelism }, (_, index) => ({ index, acknowledged: false })),
    );
  }

  get isFullyAcknowledged(): boolean {
    return this.#subtasks.every((subtasks) => subtasks.every(({ acknowledged }) => acknowledged));
  }

  acknowledge({ vertex, index }: TaskId, { state, figures }: Acknowledgement, monotonicNow: number): void {
    const reused = this.base?.[vertex]?.[index]?.chain ?? [];
    const inlineBytes = state.chain ? 0 : JSON.stringify(state.offsets ?? state.transactions).length;
    const checkpointedSize = totalBytes(stateFilesOf(state)) + inlineBytes;
    const endToEndDuration = Math.round(monotonicNow - this.monotonicStart);
    const late = this.failure !== undefined;
    this.states[vertex]![index] = state.chain ? { ...state, chain: [...reused, ...state.chain] } : state;
    this.#subtasks[vertex]![index] = {
      index,
      acknowledged: !late,
      aborted: late,
      endToEndDuration,
      checkpointedSize,
      stateSize: checkpointedSize + totalBytes(reused),
      persistedData: state.inFlight?.bytes ?? 0,
      ...figures,
      startDelay: figures.startDelay && Math.min(figures.startDelay, endToEndDuration),
    };
    if (figures.unaligned) this.type = 'UNALIGNED_CHECKPOINT';
    if (this.failure?.reason !== 'CHECKPOINT_EXPIRED') return;
    const { count = 0, firstAfterMs = endToEndDuration } = this.#lateAcks ?? {};
    this.#lateAcks = { count: count + 1, firstAfterMs, lastAfterMs: endToEndDuration };
  }

  fail(failure: Failure, monotonicNow: number): void {
    this.failure = { ...failure, timestamp: this.triggerTimestamp + Math.round(monotonicNow - this.monotonicStart) };
  }

  complete(externalPath: string): void {
    this.#externalPath = externalPath;
  }

  describe(): Checkpoint {
    const { id, triggerTimestamp, type, failure } = this;
    const operators = this.#subtasks.map((subtasks, vertex) => ({
      operatorId: this.operators[vertex]!.id,
      ...operatorTotals(subtasks, triggerTimestamp),
      subtasks: [...subtasks],
    }));
    const checkpoint: Checkpoint = {
      id,
      triggerTimestamp,
      status: 'IN_PROGRESS',
      origin: 'statistics',
      type,
      savepointFormat: isSavepoint(type) ? 'NATIVE' : undefined,
      ...checkpointTotals(operators, triggerTimestamp),
      operators,
    };
    if (this.#externalPath)
      return { ...checkpoint, status: 'COMPLETED', externalPath: this.#externalPath, discarded: false };
    if (!failure) return checkpoint;
    const endToEndDuration = Math.max(0, failure.timestamp! - triggerTimestamp);
    return { ...checkpoint, status: 'FAILED', endToEndDuration, failure, lateAcks: this.#lateAcks };
  }
}
