import { Packer, Unpacker } from '../store/packing.js';
import type { Span, Store } from '../store/store.js';

type Figure = number | undefined;

/** The checkpoint that stands for a block: its slowest completed one, or else its longest failed one. */
export interface Peak {
  triggeredAt: number;
  id: number;
  completed: boolean;
  duration: Figure;
  stateSize: Figure;
  startDelay: Figure;
  alignment: Figure;
  sync: Figure;
  async: Figure;
}

/** What a chart needs of consecutive rows. A single row is a block too. Figures are over completed rows. */
export interface Block {
  earliest: number;
  latest: number;
  longestPauseMs: number;
  minId: number;
  maxId: number;
  completed: number;
  failed: number;
  durationCount: number;
  durationSum: number;
  minDuration: Figure;
  maxCheckpointedSize: Figure;
  maxStateSize: Figure;
  maxFailedDuration: Figure;
  peak: Peak | undefined;
}

export const least = (a: Figure, b: Figure): Figure => (a === undefined || b! < a ? b : a);
export const greatest = (a: Figure, b: Figure): Figure => (a === undefined || b! > a ? b : a);

function outranks(peak: Peak, other: Peak | undefined): boolean {
  if (!other) return true;
  return peak.completed === other.completed ? (peak.duration ?? -1) > (other.duration ?? -1) : peak.completed;
}

/** Adds to a block the one that follows it. */
export function absorb(block: Block, next: Block): Block {
  block.longestPauseMs = Math.max(block.longestPauseMs, next.longestPauseMs, next.earliest - block.latest);
  block.latest = next.latest;
  block.minId = Math.min(block.minId, next.minId);
  block.maxId = Math.max(block.maxId, next.maxId);
  block.completed += next.completed;
  block.failed += next.failed;
  block.durationCount += next.durationCount;
  block.durationSum += next.durationSum;
  block.minDuration = least(block.minDuration, next.minDuration);
  block.maxCheckpointedSize = greatest(block.maxCheckpointedSize, next.maxCheckpointedSize);
  block.maxStateSize = greatest(block.maxStateSize, next.maxStateSize);
  block.maxFailedDuration = greatest(block.maxFailedDuration, next.maxFailedDuration);
  if (next.peak && outranks(next.peak, block.peak)) block.peak = next.peak;
  return block;
}

export function packBlock(block: Block): Buffer {
  const { earliest, minId, peak } = block;
  const packer = new Packer();
  const figures = [earliest, block.latest - earliest, block.longestPauseMs, minId, block.maxId - minId];
  figures.push(block.completed, block.failed, block.durationCount, block.durationSum);
  for (const figure of figures) packer.put(figure);
  packer.put(block.minDuration);
  packer.put(block.maxCheckpointedSize);
  packer.put(block.maxStateSize);
  packer.put(block.maxFailedDuration);
  packer.putFlag(peak?.completed);
  if (!peak) return packer.bytes();
  const { duration, stateSize, startDelay, alignment, sync, async } = peak;
  packer.put(peak.triggeredAt - earliest);
  packer.put(peak.id - minId);
  for (const figure of [duration, stateSize, startDelay, alignment, sync, async]) packer.put(figure);
  return packer.bytes();
}

function unpackBlock(packed: Unpacker): Block {
  const earliest = packed.number();
  const latest = earliest + packed.number();
  const longestPauseMs = packed.number();
  const minId = packed.number();
  return {
    earliest,
    latest,
    longestPauseMs,
    minId,
    maxId: minId + packed.number(),
    completed: packed.number(),
    failed: packed.number(),
    durationCount: packed.number(),
    durationSum: packed.number(),
    minDuration: packed.figure(),
    maxCheckpointedSize: packed.figure(),
    maxStateSize: packed.figure(),
    maxFailedDuration: packed.figure(),
    peak: unpackPeak(packed, earliest, minId),
  };
}

function unpackPeak(packed: Unpacker, earliest: number, minId: number): Peak | undefined {
  const completed = packed.flag();
  if (completed === undefined) return undefined;
  return {
    triggeredAt: earliest + packed.number(),
    id: minId + packed.number(),
    completed,
    duration: packed.figure(),
    stateSize: packed.figure(),
    startDelay: packed.figure(),
    alignment: packed.figure(),
    sync: packed.figure(),
    async: packed.figure(),
  };
}

export const blockOf = (bytes: Buffer): Block => unpackBlock(new Unpacker(bytes));

/** The blocks of a level that begin in the span, oldest first. */
export function readBlocks(store: Store, job: number, level: number, { from, to }: Span): Block[] {
  // Joined inside SQLite, because a Buffer for each block would cost more than all the rest.
  const bytes = store.value<Buffer>(
    `SELECT CAST(group_concat(figures, '') AS BLOB) FROM blocks WHERE job = ? AND level = ? AND earliest BETWEEN ? AND ?`,
    job,
    level,
    from,
    to,
  );
  const blocks: Block[] = [];
  if (bytes) for (const packed = new Unpacker(bytes); !packed.done; ) blocks.push(unpackBlock(packed));
  return blocks.sort((a, b) => a.earliest - b.earliest);
}
