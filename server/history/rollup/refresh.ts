import { ALL_TIME, type Span, type Store } from '../store/store.js';
import { absorb, type Block, blockOf, packBlock, readBlocks } from './block.js';
import { Digest } from './digest.js';
import type { RowFigures } from './figures.js';
import { BLOCKS_PER_BLOCK, DIGEST_LEVEL, ROWS_PER_BLOCK, TOP_LEVEL } from './tree.js';

/** The newest rows still change, so they stay out of the blocks, and a live record rarely rebuilds one. */
const ROWS_LEFT_OUT = 4;

/** Brings a job's blocks up to date, after rows with these trigger times were added, changed or deleted. */
export function refreshBlocks(rows: RowFigures, changedTimes: number[]): void {
  let times: Iterable<number> = Float64Array.from(changedTimes).sort();
  for (let level = 0; level <= TOP_LEVEL; level++) {
    const changedBlocks: number[] = [];
    let doneUntil = Number.NEGATIVE_INFINITY;
    for (const time of times) {
      if (time <= doneUntil) continue;
      const span = spanToRebuild(rows.store, rows.job, level, time);
      if (rebuild(rows, level, span)) changedBlocks.push(span.from);
      doneUntil = span.to;
    }
    times = changedBlocks;
  }
}

/** A block answers for the time up to the next block. The first also answers for all time before it. */
function spanToRebuild(store: Store, job: number, level: number, time: number): Span {
  const startAfter = (after: number): number | undefined =>
    store.value('SELECT min(earliest) FROM blocks WHERE job = ? AND level = ? AND earliest > ?', job, level, after);
  const bytes = store.value<Buffer>(
    'SELECT figures FROM blocks WHERE job = ? AND level = ? AND earliest <= ? ORDER BY earliest DESC LIMIT 1',
    job,
    level,
    time,
  );
  const next = startAfter(time);
  if (!bytes) {
    const second = next === undefined ? undefined : startAfter(next);
    return { from: ALL_TIME.from, to: second === undefined ? ALL_TIME.to : second - 1 };
  }
  const owner = blockOf(bytes);
  if (next !== undefined) return { from: owner.earliest, to: next - 1 };
  return { from: time > owner.latest ? owner.latest + 1 : owner.earliest, to: ALL_TIME.to };
}

/** Returns whether any block came or went. */
function rebuild(rows: RowFigures, level: number, span: Span): boolean {
  const { store, job } = rows;
  const where = 'WHERE job = ? AND level = ? AND earliest BETWEEN ? AND ?';
  const deleted = store.run(`DELETE FROM blocks ${where}`, job, level, span.from, span.to);
  if (level >= DIGEST_LEVEL) store.run(`DELETE FROM digests ${where}`, job, level, span.from, span.to);

  const parts = level === 0 ? rows.blocks(span) : readBlocks(store, job, level - 1, span);
  const blocks = join(parts, level, span.to === ALL_TIME.to);
  for (const block of blocks) {
    store.run('INSERT INTO blocks VALUES (?, ?, ?, ?)', job, level, block.earliest, packBlock(block));
    if (level >= DIGEST_LEVEL) writeDigest(rows, level, block);
  }
  return deleted + blocks.length > 0;
}

/** At the newest end, parts too few for a block wait for more. Elsewhere they go into the last block. */
function join(parts: Block[], level: number, isNewestEnd: boolean): Block[] {
  const size = level === 0 ? ROWS_PER_BLOCK : BLOCKS_PER_BLOCK;
  const usable = parts.length - (isNewestEnd && level === 0 ? ROWS_LEFT_OUT : 0);
  const blocks: Block[] = [];
  for (let start = 0, end = 0; start < parts.length; start = end) {
    end = start + size;
    if (isNewestEnd && end > usable) break;
    if (!isNewestEnd && parts.length - end < size / 2) end = parts.length;
    while (end < parts.length && parts[end]!.earliest === parts[end - 1]!.latest) end++;
    blocks.push(parts.slice(start, end).reduce(absorb));
  }
  return blocks;
}

function writeDigest(rows: RowFigures, level: number, { earliest, latest }: Block): void {
  const digest = new Digest(rows);
  if (level === DIGEST_LEVEL) digest.addRows({ from: earliest, to: latest });
  else digest.addBlocks(level - 1, { from: earliest, to: latest });
  rows.store.run('INSERT INTO digests VALUES (?, ?, ?, ?)', rows.job, level, earliest, digest.pack());
}
