import type { RefObject } from 'preact';
import { useState } from 'preact/hooks';
import type { CheckpointRow } from '../../../../server/model/checkpoint.js';
import { checkpointKey } from '../../../../server/model/checkpoint-key.js';
import { FAILURE_REASONS } from '../../../../server/model/failure-reasons.js';
import type { CheckpointFilter, CheckpointPage, CheckpointQuery } from '../../../../server/model/queries.js';
import { CHECKPOINT_STATUSES, CHECKPOINT_TYPES } from '../../../../server/model/vocabulary.js';
import { pushedRows } from '../../data/live.js';
import { type Query, useApi } from '../../data/queries.js';
import { joinRows, matchesFilter, updateRows } from '../../data/rows.js';
import { isBeingRead, useHeld } from '../../data/use-held.js';
import { jobPath } from '../../paths.js';
import { useUrlState } from '../../url-state.js';
import { useRange } from '../range/use-range.js';

const PAGE_ROWS = 50;
export const SORTS = ['newest', 'oldest', 'duration', 'size'] as const;

export interface HistoryQuery {
  filter: CheckpointFilter;
  sort: NonNullable<CheckpointQuery['sort']>;
  cursor?: string;
  query: Query<CheckpointPage>;
}

/** The page of history that the URL asks for. */
export function useHistoryQuery(jobId: string): HistoryQuery {
  const [url] = useUrlState();
  const filter = {
    ...useRange().range,
    status: CHECKPOINT_STATUSES.find((status) => status === url.status),
    type: CHECKPOINT_TYPES.find((type) => type === url.type),
    reason: FAILURE_REASONS.find((reason) => reason === url.reason),
  };
  const sort = SORTS.find((each) => each === url.sort) ?? 'newest';
  const { cursor } = url;
  return {
    filter,
    sort,
    cursor,
    query: useApi(jobPath(jobId, 'checkpoints'), { ...filter, sort, cursor, limit: PAGE_ROWS }),
  };
}

/** The newest page with pushed rows on top. It grows until the next reply, so that its cursor stays right. */
function withArrivals(
  page: CheckpointPage,
  pushed: readonly CheckpointRow[],
  filter: CheckpointFilter,
): CheckpointPage {
  const oldest = page.nextCursor === undefined ? 0 : (page.checkpoints.at(-1)?.triggerTimestamp ?? 0);
  const rows = joinRows(
    page.checkpoints,
    pushed.filter((row) => row.triggerTimestamp >= oldest),
  );
  return { ...page, checkpoints: rows.filter((row) => matchesFilter(row, filter)) };
}

export interface ShownPage extends CheckpointPage {
  /** Rows that have come since, and wait so as not to move the others. */
  waiting: number;
  showWaiting: () => void;
}

const NO_PAGE: CheckpointPage = { checkpoints: [] };

/** Only the newest page takes in new rows by itself, and only while nobody is reading it. Figures always stay live. */
export function useShownPage(
  jobId: string,
  { filter, sort, cursor, query }: HistoryQuery,
  frame: RefObject<HTMLElement>,
  isPicking: boolean,
): ShownPage {
  const [url] = useUrlState();
  const [releases, setReleases] = useState(0);
  const pushed = pushedRows(jobId);
  const fetched = query.data ?? NO_PAGE;
  const follows = sort === 'newest' && cursor === undefined;
  const isFresh = query.data !== undefined && !query.isPlaceholderData;
  const current = follows && query.data ? withArrivals(fetched, pushed, filter) : { ...fetched };
  const hold = !follows || isPicking || isBeingRead(frame);
  const held = useHeld(current, hold, isFresh ? JSON.stringify([url, releases]) : undefined);
  // Kept with the held page, since a row that ends may later drop out of both the pushed rows and the reply.
  held.checkpoints = updateRows(held.checkpoints, joinRows(current.checkpoints, pushed));
  const shownKeys = new Set(held.checkpoints.map(checkpointKey));
  return {
    ...held,
    waiting: isFresh ? current.checkpoints.filter((row) => !shownKeys.has(checkpointKey(row))).length : 0,
    showWaiting: () => setReleases(releases + 1),
  };
}
