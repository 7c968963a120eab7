import type { Fields } from '../state/rows.js';
import type { StoredFile } from '../storage/files.js';
import type { Clock, Disk } from './ports.js';

export interface WriterContext {
  clock: Clock;
  disk: Disk;
  directory: string;
  wake(): void;
  fail(error: unknown): void;
}

/** How one sink subtask gets its lines into the output folder. */
export abstract class OutputWriter {
  /** How long the oldest line that was last published had waited. */
  lastWaitMs: number | undefined;
  #queue = Promise.resolve();

  constructor(protected readonly context: WriterContext) {}

  /** The disk is behind, so no more should be written for now. */
  abstract readonly congested: boolean;
  /** When the oldest line that is not yet visible was written. */
  abstract readonly waitingSince: number | undefined;

  abstract write(line: string, record: Fields): void;
  /** The function that this returns waits until all lines so far are durable, and gives the files still to commit. */
  abstract prepare(checkpointId: number): () => Promise<StoredFile[]>;
  abstract commit(checkpointId: number): void;

  /** Disk work runs in order. A failure fails the task and all later work, so no checkpoint can complete over a hole. */
  protected enqueue(work: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(work);
    this.#queue.then(this.context.wake, this.context.fail);
    return this.#queue;
  }
}
