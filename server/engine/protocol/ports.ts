// All that the protocol needs from outside. On threads these are real; in the tests a seeded scheduler plays them.
import type { Command, Plan, Report } from './messages.js';

export interface Clock {
  /** Whole milliseconds since 1970, for timestamps. They may jump ahead, but never fall. */
  now(): number;
  /** Milliseconds that never go back, for waits and durations. Each thread has its own origin. */
  monotonic(): number;
  /** Returns what cancels it. */
  after(delayMs: number, action: () => void): () => void;
}

export const sleep = (clock: Clock, delayMs: number): Promise<void> =>
  new Promise((resolve) => clock.after(delayMs, resolve));

/** Each item is written with one call, and the next is asked for meanwhile. */
export type Pieces = Iterable<Uint8Array[]> | AsyncIterable<Uint8Array[]>;

/** A file's content is durable once it has been synced, and its name once its directory has. */
export interface Disk {
  /** Creates or replaces the file, and syncs it. */
  write(path: string, pieces: Pieces): Promise<void>;
  append(path: string, bytes: Uint8Array): Promise<void>;
  syncFile(path: string): Promise<void>;
  syncDirectory(path: string): Promise<void>;
  /** Undefined where there is no such file. The bytes start on an 8-byte boundary. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** Empty where there is no such directory. */
  list(path: string): Promise<string[]>;
  rename(from: string, to: string): Promise<void>;
  /** A file or a whole directory, if it is there. */
  remove(path: string): Promise<void>;
  /** With its parents, durably. */
  makeDirectory(path: string): Promise<void>;
}

/** The subtasks of one attempt, wherever they run. */
export interface Deployment {
  /** To every subtask. */
  send(command: Command): void;
  /** Once this resolves they touch the disk no more. */
  terminate(): Promise<void>;
}

export type Deploy = (plan: Plan, receive: (report: Report) => void) => Deployment;
