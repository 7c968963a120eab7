import type { Checkpoint } from './checkpoint.js';

export type CheckpointIdentity = Pick<Checkpoint, 'id' | 'triggerTimestamp'>;

/** Names a checkpoint within its job, in URLs and findings. Flink reuses ids, so the trigger time is part of it. */
export const checkpointKey = ({ id, triggerTimestamp }: CheckpointIdentity): string => `${id}-${triggerTimestamp}`;

/** A bare id stands for the newest checkpoint with that id. */
export const CHECKPOINT_KEY_PATTERN = '^\\d{1,15}(-\\d{1,15})?$';

export function parseCheckpointKey(key: string): { id: number; triggerTimestamp?: number } {
  const [id, triggerTimestamp] = key.split('-').map(Number);
  return { id: id!, triggerTimestamp };
}
