import type { CheckpointFilter } from '../../model/queries.js';
import { isSavepoint } from '../../model/vocabulary.js';
import type { Kind } from '../store/kinds.js';
import type { StoredRow } from '../store/rows.js';
import { ID, TRIGGERED_AT } from '../store/rows.js';
import type { Span, Store } from '../store/store.js';

export type KindTest = (kind: Kind) => boolean;

export const isGood: KindTest = ({ status, type }) => status === 'COMPLETED' && !isSavepoint(type ?? undefined);
export const isGoodSavepoint: KindTest = (kind) => kind.status === 'COMPLETED' && !isGood(kind);

export const matching =
  ({ status, type, reason }: CheckpointFilter): KindTest =>
  (kind) =>
    (!status || kind.status === status) && (!type || kind.type === type) && (!reason || kind.reason === reason);

/** The kinds of row that a job holds, among those that pass the test. */
export const kindsHeld = (store: Store, job: number, test: KindTest): number[] =>
  store
    .values<number>('SELECT DISTINCT kind FROM shelves WHERE job = ?', job)
    .filter((kind) => test(store.kinds.get(kind)));

export const newestFirst = (a: StoredRow, b: StoredRow): number => b[TRIGGERED_AT] - a[TRIGGERED_AT] || b[ID] - a[ID];

/** The newest rows in the span whose kind passes the test, newest first. */
export function newestOfKinds(store: Store, job: number, test: KindTest, span: Span, limit: number): StoredRow[] {
  const newest = (kind: number): StoredRow[] =>
    store.tuples(
      `SELECT * FROM checkpoints INDEXED BY checkpoints_by_kind WHERE job = ? AND kind = ? AND triggered_at BETWEEN ? AND ?
       ORDER BY triggered_at DESC, id DESC LIMIT +?`,
      job,
      kind,
      span.from,
      span.to,
      limit,
    );
  return kindsHeld(store, job, test).flatMap(newest).sort(newestFirst).slice(0, limit);
}
