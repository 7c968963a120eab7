import type { Span, Store } from '../store/store.js';
import type { Block } from './block.js';

type Figure = number | null;

/** The columns of a row that summaries are made from. */
export type Measured = [
  kind: number,
  duration: Figure,
  checkpointedSize: Figure,
  stateSize: Figure,
  processedData: Figure,
  persistedData: Figure,
];
export const MEASURED = 'kind, duration, checkpointed_size, state_size, processed_data, persisted_data';

type Charted = [
  triggeredAt: number,
  id: number,
  kind: number,
  duration: Figure,
  checkpointedSize: Figure,
  stateSize: Figure,
  startDelay: Figure,
  alignment: Figure,
  sync: Figure,
  async: Figure,
];

const IN_SPAN = 'FROM checkpoints WHERE job = ? AND triggered_at BETWEEN ? AND ?';

export const readMeasured = (store: Store, job: number, { from, to }: Span): Measured[] =>
  store.tuples(`SELECT ${MEASURED} ${IN_SPAN}`, job, from, to);

/** Each row of the span as a block of its own, oldest first. */
export const readRowBlocks = (store: Store, job: number, { from, to }: Span): Block[] =>
  store
    .tuples<Charted>(
      `SELECT triggered_at, id, kind, duration, checkpointed_size, state_size, start_delay, alignment, sync, async
       ${IN_SPAN} ORDER BY triggered_at, id`,
      job,
      from,
      to,
    )
    .map((row) => rowBlock(store, row));

function rowBlock(store: Store, row: Charted): Block {
  const [triggeredAt, id, kind, durationOrNull, checkpointedSize, stateSize, startDelay, alignment, sync, async] = row;
  const { status } = store.kinds.get(kind);
  const completed = status === 'COMPLETED';
  const failed = status === 'FAILED';
  const duration = durationOrNull ?? undefined;
  const timed = completed && duration !== undefined;
  const peak = {
    triggeredAt,
    id,
    completed,
    duration,
    stateSize: stateSize ?? undefined,
    startDelay: startDelay ?? undefined,
    alignment: alignment ?? undefined,
    sync: sync ?? undefined,
    async: async ?? undefined,
  };
  return {
    earliest: triggeredAt,
    latest: triggeredAt,
    longestPauseMs: 0,
    minId: id,
    maxId: id,
    completed: Number(completed),
    failed: Number(failed),
    durationCount: Number(timed),
    durationSum: timed ? duration : 0,
    minDuration: timed ? duration : undefined,
    maxCheckpointedSize: completed ? (checkpointedSize ?? undefined) : undefined,
    maxStateSize: completed ? peak.stateSize : undefined,
    maxFailedDuration: failed ? duration : undefined,
    peak: completed || failed ? peak : undefined,
  };
}
