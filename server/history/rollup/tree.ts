import type { Span, Store } from '../store/store.js';
import { type Block, readBlocks } from './block.js';

// Each job's rows are summed up in a tree of blocks. At every level the blocks follow one another in time, and cover
// all of the level below but for its newest few. Rows with the same trigger time are never parted.

export const ROWS_PER_BLOCK = 16;
export const BLOCKS_PER_BLOCK = 4;
/** About a million rows a block. */
export const TOP_LEVEL = 8;
/** Blocks carry a digest from this level up: about a thousand rows. */
export const DIGEST_LEVEL = 3;

export type Piece = { level: number; block: Block } | { rows: Span };

export interface Descent {
  /** Whether the block will do as it is, or must be looked into. */
  accept(block: Block): boolean;
  lowestLevel: number;
}

/** Covers a span, newest first, with the largest blocks that will do, and with spans of rows where none does. */
export function cover(store: Store, job: number, whole: Span, { accept, lowestLevel }: Descent): Iterable<Piece> {
  function* descend(level: number, span: Span): Iterable<Piece> {
    if (span.from > span.to) return;
    if (level < lowestLevel) {
      yield { rows: span };
      return;
    }
    let to = span.to;
    let uncovered = true;
    for (const block of readBlocks(store, job, level, span).reverse()) {
      if (block.latest > span.to || !accept(block)) {
        uncovered = true;
        continue;
      }
      if (uncovered) yield* descend(level - 1, { from: block.latest + 1, to });
      yield { level, block };
      to = block.earliest - 1;
      uncovered = false;
    }
    yield* descend(level - 1, { from: span.from, to });
  }
  return descend(TOP_LEVEL, whole);
}
