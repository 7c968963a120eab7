import type { CheckpointIdentity } from './checkpoint-key.js';
import type { CommandResult, JobCommand, JobControls, SourceStatus } from './controls.js';
import type { SourceEvent } from './events.js';
import type { Run } from './job.js';

/** The newest run of one of a source's jobs, as history holds it, so that the source can carry on from there. */
export interface KnownRun extends Run {
  name: string;
  /** Of its latest facts. Facts with an earlier time do not replace them, so a source goes on from here. */
  observedAt?: number;
  lastCheckpoint?: CheckpointIdentity;
  inProgress: CheckpointIdentity[];
}

export interface Log {
  debug(fields: object, message: string): void;
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

export interface SourceContext {
  /** Resolves once the events are stored, in the order of the calls. It rejects if they could not be. */
  emit(events: SourceEvent[]): Promise<void>;
  known: KnownRun[];
  log: Log;
}

export interface JobHandle {
  name: string;
  flinkJobId: string;
}

/** Somewhere that jobs run: the embedded engine or one Flink cluster. */
export interface Source {
  readonly name: string;
  /** Returns without waiting for a cluster to answer. */
  start(context: SourceContext): Promise<void>;
  /** Suspends: nothing is cancelled, and no checkpoint is deleted. */
  stop(): Promise<void>;
  status(): SourceStatus;
  controls(job: JobHandle): JobControls;
  /** Throws a Refusal for a command that cannot be carried out, and then has changed nothing. */
  command(job: JobHandle, command: JobCommand): Promise<CommandResult>;
}
