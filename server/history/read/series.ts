import { checkpointKey } from '../../model/checkpoint-key.js';
import type { SeriesBucket } from '../../model/queries.js';
import { absorb, type Block } from '../rollup/block.js';
import { RowFigures } from '../rollup/figures.js';
import { cover } from '../rollup/tree.js';
import type { Span, Store } from '../store/store.js';

export const readSeries = (store: Store, job: number, span: Span, buckets: number): SeriesBucket[] =>
  evenBlocks(store, job, span, buckets).map(bucketOf);

/** The span's finished rows, in about `wanted` blocks of equal time, or one by one where they are no more than that. */
function evenBlocks(store: Store, job: number, span: Span, wanted: number): Block[] {
  const [earliest, latest, beyondWanted] = store.tuples<[number | null, number, number | null]>(
    `WITH held AS NOT MATERIALIZED (SELECT triggered_at FROM checkpoints WHERE job = @job AND triggered_at BETWEEN @from AND @to)
     SELECT (SELECT min(triggered_at) FROM held), (SELECT max(triggered_at) FROM held), (SELECT 1 FROM held LIMIT 1 OFFSET +@wanted)`,
    { job, ...span, wanted },
  )[0]!;
  if (earliest === null) return [];
  const rows = new RowFigures(store, job);
  if (beyondWanted === null) return rows.blocks(span).filter(isFinished);

  const widthMs = (latest - earliest) / wanted;
  // Stored blocks grow fourfold by level, so taking them up to twice the width keeps the count near what was asked.
  const accept = (block: Block): boolean =>
    block.latest - block.earliest <= 2 * widthMs && block.longestPauseMs <= widthMs;
  const parts = [...cover(store, job, span, { accept, lowestLevel: 0 })]
    .reverse()
    .flatMap((piece) => ('rows' in piece ? rows.blocks(piece.rows) : piece.block));
  return gather(parts.filter(isFinished), widthMs);
}

const isFinished = (block: Block): boolean => block.peak !== undefined;

function gather(parts: Block[], widthMs: number): Block[] {
  const blocks: Block[] = [];
  for (const part of parts) {
    const open = blocks.at(-1);
    const middle = (part.earliest + part.latest) / 2;
    if (open && middle - open.earliest <= widthMs) absorb(open, part);
    else blocks.push(part);
  }
  return blocks;
}

function bucketOf(block: Block): SeriesBucket {
  const { triggeredAt, id, completed, duration, startDelay, alignment, sync, async } = block.peak!;
  return {
    from: block.earliest,
    to: block.latest,
    completed: block.completed,
    failed: block.failed,
    minDuration: block.minDuration,
    avgDuration: block.durationCount === 0 ? undefined : block.durationSum / block.durationCount,
    maxDuration: completed ? duration : undefined,
    maxCheckpointedSize: block.maxCheckpointedSize,
    maxStateSize: block.maxStateSize,
    maxFailedDuration: block.maxFailedDuration,
    key: checkpointKey({ id, triggerTimestamp: triggeredAt }),
    phases:
      (startDelay ?? alignment ?? sync ?? async) === undefined ? undefined : { startDelay, alignment, sync, async },
  };
}
