import type { CheckpointPage } from '../../server/model/queries.js';
import { LARGEST_JOB, MONTH_MS, noise } from './fleet-data.js';

export const JOB_PATH = `/api/jobs/${LARGEST_JOB}`;

const FILTERS = [
  'status=FAILED',
  'status=COMPLETED',
  'type=SAVEPOINT',
  'type=UNALIGNED_CHECKPOINT&status=FAILED',
  'reason=CHECKPOINT_DECLINED',
  'reason=IO_EXCEPTION',
];

export interface Seeded {
  /** The trigger time of the largest job's newest seeded row, and its id. */
  endsAt: number;
  lastId: number;
  get<Reply>(path: string): Promise<Reply>;
}

/** The reads that the page makes, each as the path of its Nth request. Ranges run from 40 minutes to the whole month. */
export function historyReads({ endsAt, lastId, get }: Seeded): Record<string, (n: number) => string | Promise<string>> {
  const range = (n: number): string => {
    const lengthMs = MONTH_MS * Math.exp(-7 * noise(n, 1));
    const from = Math.round(endsAt - lengthMs - noise(n, 2) * (MONTH_MS - lengthMs));
    return `from=${from}&to=${from + Math.round(lengthMs)}`;
  };
  const filter = (n: number): string => FILTERS[n % FILTERS.length]!;
  const sort = (n: number): string => `sort=${noise(n, 3) < 0.5 ? 'duration' : 'size'}`;
  /** The page that follows a row taken at random from the month. */
  const deep = async (n: number, query: string): Promise<string> => {
    const at = Math.round(endsAt - (0.01 + 0.98 * noise(n, 4)) * MONTH_MS);
    const { checkpoints } = await get<CheckpointPage>(`${JOB_PATH}/checkpoints?limit=2&to=${at}`);
    const pair = `from=${checkpoints[1]!.triggerTimestamp}&to=${at}`;
    const { nextCursor } = await get<CheckpointPage>(`${JOB_PATH}/checkpoints?limit=1&${pair}&${query}`);
    return `${JOB_PATH}/checkpoints?${query}&cursor=${nextCursor}`;
  };
  return {
    fleet: () => '/api/jobs',
    'page, newest': () => `${JOB_PATH}/checkpoints`,
    'page, any depth': (n) => deep(n, 'sort=newest'),
    'page, filter and depth': async (n) => `${await deep(n, 'sort=newest')}&${filter(n)}`,
    'page, sorted': (n) => `${JOB_PATH}/checkpoints?${sort(n)}`,
    'page, sorted, any depth': (n) => deep(n, sort(n)),
    'page, sorted, any range': (n) => `${JOB_PATH}/checkpoints?${sort(n)}&${range(n)}`,
    'page, all combined': async (n) => `${await deep(n, sort(n))}&${range(n)}&${filter(n)}`,
    'jump to an id': (n) => `${JOB_PATH}/checkpoints/${Math.ceil(noise(n, 5) * lastId)}`,
    'summary, everything': () => `${JOB_PATH}/summary`,
    'summary, any range': (n) => `${JOB_PATH}/summary?${range(n)}`,
    'chart, everything': () => `${JOB_PATH}/series`,
    'chart, any range': (n) => `${JOB_PATH}/series?${range(n)}`,
    advice: () => `${JOB_PATH}/advice`,
  };
}
