import type { SubtaskStats } from '../../model/checkpoint.js';
import type { FailureReason } from '../../model/failure-reasons.js';
import type { SubtaskLoad } from '../../model/load.js';
import type { Fault } from '../../model/vocabulary.js';
import type { StoredSnapshot, SubtaskState } from '../storage/metadata.js';

/** Numbers only, since it crosses shared memory. */
export interface Barrier {
  id: number;
  triggerTimestamp: number;
  /** The completed checkpoint that this one is an increment on; 0 for a full snapshot. */
  baseId: number;
  /** Checkpoints below this had ended by the trigger, so work on them can be dropped. */
  oldestPendingId: number;
  /** The time at which it stops waiting behind records; Infinity for an aligned checkpoint. */
  unalignAt: number;
  isSavepoint: number;
}

/** What users can change while a job runs. */
export interface Conditions {
  faults: Fault[];
  storageBytesPerSecond?: number;
}

/** What the subtasks of one attempt are told when they are deployed. */
export interface Plan {
  parallelism: number;
  exactlyOnce: boolean;
  /** Whether the source keeps to its pace. */
  paced: boolean;
  /** The source ends before this `seq`. */
  recordLimit: number;
  /** No earlier attempt has completed a checkpoint with this id or a higher one. */
  firstCheckpointId: number;
  sharedDirectory: string;
  /** A savepoint's directory is this with its id added. */
  savepointPrefix: string;
  outputDirectory: string;
  restore?: StoredSnapshot;
  conditions: Conditions;
}

export type Command =
  | { kind: 'start' }
  | { kind: 'trigger'; barrier: Barrier; haltSources: boolean }
  | { kind: 'resume-sources' }
  | { kind: 'completed'; checkpointId: number }
  | { kind: 'conditions'; conditions: Conditions }
  | { kind: 'measure' };

export interface TaskId {
  vertex: number;
  index: number;
}

export interface Acknowledgement {
  kind: 'acknowledge';
  checkpointId: number;
  state: SubtaskState;
  figures: Pick<SubtaskStats, 'startDelay' | 'alignment' | 'sync' | 'async' | 'processedData' | 'unaligned'>;
}

export interface Decline {
  kind: 'decline';
  checkpointId: number;
  reason: FailureReason;
  cause?: string;
}

export interface Measurement {
  kind: 'measurement';
  load: SubtaskLoad;
  /** Of a source: records read since `seq` 0, over all attempts. */
  position?: number;
  /** Of a sink. */
  lastWaitMs?: number;
  waitingSince?: number;
}

export interface JobFailure {
  kind: 'failure';
  name: string;
  stackTrace: string;
  /** A restart would meet the same thing, so none is tried. */
  fatal?: boolean;
}

export type TaskMessage = { kind: 'ready' | 'exhausted' } | Acknowledgement | Decline | Measurement | JobFailure;

/** Only the failure of a whole thread comes from no task. */
export type Report = (TaskMessage & { task: TaskId }) | (JobFailure & { task?: undefined });
