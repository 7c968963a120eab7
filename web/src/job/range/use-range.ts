import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { TimeRange } from '../../../../server/model/queries.js';
import { coarseNowAt } from '../../data/clock.js';
import type { Params } from '../../paths.js';
import { useUrlState } from '../../url-state.js';
import { type RangeChoice, readRange } from './time-range.js';

interface RangeState extends RangeChoice {
  /** The range as the URL has it, for links that keep it. */
  params: Params;
  choose: (choice: TimeRange & { last?: string }) => void;
}

/** The source of the job on screen, by whose clock a rolling range moves. */
export const JobSource = createContext('');

/** The one time range that charts, summary, table and export follow. */
export function useRange(): RangeState {
  const [url, changeUrl] = useUrlState();
  const source = useContext(JobSource);
  return {
    ...readRange(url, () => coarseNowAt(source)),
    params: { last: url.last, from: url.from, to: url.to },
    choose: ({ last, from, to }) => changeUrl({ last, from, to, cursor: undefined }),
  };
}
