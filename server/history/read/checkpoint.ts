import { parseCheckpointKey } from '../../model/checkpoint-key.js';
import type { LoadSample } from '../../model/load.js';
import type { CheckpointView } from '../../model/views.js';
import type { Block } from '../rollup/block.js';
import { cover } from '../rollup/tree.js';
import { readDetail } from '../store/details.js';
import { LOAD_REACH_MS, unpackLoad } from '../store/loads.js';
import { findStoredRow, type StoredRow } from '../store/rows.js';
import { decodeRun, RUN_BY_NUMBER } from '../store/runs.js';
import { ALL_TIME, type Store } from '../store/store.js';
import { presentRows } from './outcomes.js';

export function readCheckpoint(store: Store, job: number, key: string): CheckpointView | undefined {
  const { id, triggerTimestamp } = parseCheckpointKey(key);
  const stored =
    triggerTimestamp === undefined ? newestWithId(store, job, id) : findStoredRow(store, job, triggerTimestamp, id);
  if (!stored) return undefined;
  const checkpoint = presentRows(store, job, [stored])[0]!;
  const operators = readDetail(store, job, checkpoint);
  if (operators) checkpoint.operators = operators;
  const run = decodeRun(store.row(RUN_BY_NUMBER, checkpoint.runId)!);
  const load = nearestLoad(store, job, run.id, checkpoint.triggerTimestamp, checkpoint.endToEndDuration ?? 0);
  return load ? { checkpoint, run, load } : { checkpoint, run };
}

/** Blocks know their range of ids, which saves an index. */
function newestWithId(store: Store, job: number, id: number): StoredRow | undefined {
  if (!Number.isInteger(id)) return undefined;
  const lacksId = (block: Block): boolean => id < block.minId || id > block.maxId;
  for (const piece of cover(store, job, ALL_TIME, { accept: lacksId, lowestLevel: 0 })) {
    if (!('rows' in piece)) continue;
    const [row] = store.tuples<StoredRow>(
      'SELECT * FROM checkpoints WHERE job = ? AND triggered_at BETWEEN ? AND ? AND id = ? ORDER BY triggered_at DESC LIMIT 1',
      job,
      piece.rows.from,
      piece.rows.to,
      id,
    );
    if (row) return row;
  }
  return undefined;
}

function nearestLoad(
  store: Store,
  job: number,
  run: number,
  start: number,
  durationMs: number,
): LoadSample | undefined {
  const bytes = store.value<Buffer>(
    'SELECT sample FROM loads WHERE job = ? AND sampled_at BETWEEN ? AND ? AND run = ? ORDER BY abs(sampled_at - ?) LIMIT 1',
    job,
    start - LOAD_REACH_MS,
    start + durationMs + LOAD_REACH_MS,
    run,
    start + durationMs / 2,
  );
  return bytes && unpackLoad(bytes);
}
