import type { TimeRange } from '../../../../server/model/queries.js';
import { coarseNow } from '../../data/clock.js';
import type { Params } from '../../paths.js';
import { useUrlState } from '../../url-state.js';
import { type RangeChoice, readRange } from './time-range.js';

interface RangeState extends RangeChoice {
  /** The range as the URL has it, for links that keep it. */
  params: Params;
  choose: (choice: TimeRange & { last?: string }) => void;
}

/** The one time range that charts, summary, table and export follow. */
export function useRange(): RangeState {
  const [url, changeUrl] = useUrlState();
  return {
    ...readRange(url, () => coarseNow.value),
    params: { last: url.last, from: url.from, to: url.to },
    choose: ({ last, from, to }) => changeUrl({ last, from, to, cursor: undefined }),
  };
}
