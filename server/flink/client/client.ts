import type { ClusterConfig } from '../cluster-config.js';
import { accessOf } from './access.js';
import { type Lane, RequestBudget } from './budget.js';
import { ClusterClock } from './cluster-clock.js';
import { RequestFault } from './faults.js';
import { FlinkHttp } from './http.js';

export const DEFAULT_REQUEST_BUDGET = 300;
const DEFAULT_TIMEOUT_MS = 10_000;

export interface FlinkRequest<Reply> {
  path: string;
  lane: Lane;
  /** Gives undefined for JSON that is not this reply. `sentAt` is on the monotonic clock. */
  read(json: unknown, sentAt: number): Reply | undefined;
  /** Makes it a POST. */
  body?: object;
  signal?: AbortSignal;
}

/** The only way to one cluster, so that every request counts toward its budget. */
export class FlinkClient {
  readonly address: string;
  readonly budget: RequestBudget;
  readonly clock = new ClusterClock();
  /** When the last good reply came, by our wall clock. */
  lastContactAt?: number;
  readonly #http: FlinkHttp;

  constructor(config: ClusterConfig) {
    const access = accessOf(config);
    this.address = access.address;
    this.budget = new RequestBudget(config.requestBudget ?? DEFAULT_REQUEST_BUDGET);
    this.#http = new FlinkHttp(access, config.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  }

  request<Reply>({ path, lane, read, body, signal }: FlinkRequest<Reply>): Promise<Reply> {
    const exchange = async (): Promise<Reply> => {
      const sentAt = performance.now();
      const reply = read(await this.#http.json(path, body), sentAt);
      if (reply === undefined) throw new RequestFault((t) => t.notFlink(this.address + path));
      this.lastContactAt = Date.now();
      return reply;
    };
    return this.budget.spend(lane, exchange, signal);
  }

  async close(): Promise<void> {
    this.budget.close();
    await this.#http.close();
  }
}
