/** One job, for Flink and for the engine alike: parallelism 2, shuffled by key, a checkpoint each second. */
export interface Work {
  keys: number;
  /** `counts` keeps a count for each 53-bit key; `profiles` keeps a count, a sum and a page for each text key. */
  shape: 'counts' | 'profiles';
}

/** One process's part of the measurements. */
export interface Trial extends Work {
  /** 0 is as fast as possible. */
  recordsPerSecond: number;
  incremental: boolean;
  /** Where checkpoints go. A trial restores from the last one that an earlier trial left there. */
  directory: string;
  warmUpMs: number;
  measureMs: number;
}

export interface Measured {
  /** Medians over the checkpoints of the measured time. The synchronous phase is that of the slower subtask. */
  checkpointMs: number;
  syncMs: number;
  checkpointedBytes: number;
  recordsPerSecond: number;
  /** Resident memory at the end of the measured time. */
  memoryBytes: number;
  restoreMs?: number;
}
