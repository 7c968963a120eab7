import type { Checkpoint, OperatorStats } from '../../model/checkpoint.js';
import type { IncidentOf } from '../../model/incident.js';
import type { Operator } from '../../model/job.js';
import type { LoadSample } from '../../model/load.js';
import type { Settings } from '../../model/settings.js';
import {
  type CheckpointsReply,
  type JobReply,
  jobSettings,
  readCheckpoint,
  readCheckpointConfig,
  readCheckpoints,
  readExceptions,
  readJob,
  readJobConfig,
  readOperatorStats,
  readSubtaskLoads,
} from '../replies.js';
import type { Lane } from './budget.js';
import type { FlinkClient, FlinkRequest } from './client.js';
import { absentIfDenied } from './cluster-reads.js';
import { RequestFault } from './faults.js';

/** Flink fetches metrics only when asked, and answers with the ones it had. Fresh ones are there about this much later. */
export const METRICS_DELAY_MS = 500;

/** The read-only requests about one job. */
export class JobReads {
  constructor(
    private readonly client: FlinkClient,
    private readonly flinkJobId: string,
  ) {}

  /** Also sets the cluster's clock, and makes Flink start fetching metrics. */
  job(lane: Lane): Promise<JobReply> {
    return this.#get('', lane, (json, sentAt) => {
      const job = readJob(json);
      if (job?.flinkJobId !== this.flinkJobId) return undefined;
      if (job.now !== undefined) this.client.clock.learn(job.now, sentAt);
      return job;
    });
  }

  async settings(cluster: Settings | undefined): Promise<Settings> {
    const [checkpoints, job] = await Promise.all([
      this.#get('/checkpoints/config', 'describe', (json) => readCheckpointConfig(json) ?? {}).catch(
        (error) => withoutCoordinator(error) ?? absentIfDenied(error),
      ),
      this.#get('/config', 'describe', (json) => readJobConfig(json) ?? {}).catch(absentIfDenied),
    ]);
    return jobSettings({ cluster, job, checkpoints });
  }

  async exceptions(): Promise<IncidentOf<'exception'>[]> {
    const read = (json: unknown): IncidentOf<'exception'>[] => readExceptions(json) ?? [];
    return (await this.#get('/exceptions', 'describe', read).catch(absentIfDenied)) ?? [];
  }

  /** Undefined for a job that cannot checkpoint at all. */
  checkpoints(): Promise<CheckpointsReply | undefined> {
    return this.#get('/checkpoints', 'poll', readCheckpoints).catch((error) => {
      if (!withoutCoordinator(error)) throw error;
      return undefined;
    });
  }

  /**
   * The checkpoint with its operators and as many of their subtasks as could be read; undefined once Flink has evicted
   * it. For an evicted id Flink may answer with another job's checkpoint, so every reply is checked against the row.
   */
  async detail(row: Checkpoint, lane: Lane, signal?: AbortSignal): Promise<Checkpoint | undefined> {
    const path = `/checkpoints/details/${row.id}`;
    const checkpoint = await this.#get(path, lane, readCheckpoint, signal).catch(absentIfDenied);
    if (checkpoint?.id !== row.id || checkpoint.triggerTimestamp !== row.triggerTimestamp) return undefined;
    const withSubtasks = async (entry: OperatorStats): Promise<OperatorStats> => {
      const read = (json: unknown): OperatorStats | undefined => readOperatorStats(entry.operatorId, json);
      const full = await this.#get(`${path}/subtasks/${entry.operatorId}`, 'begun', read).catch(absentIfFaulty);
      return full && isSameCheckpoint(entry, full, row.triggerTimestamp) ? full : entry;
    };
    return checkpoint.operators
      ? { ...checkpoint, operators: await Promise.all(checkpoint.operators.map(withSubtasks)) }
      : checkpoint;
  }

  /** Undefined where Flink gave nothing for any operator. */
  async load(operators: readonly Operator[]): Promise<LoadSample | undefined> {
    const raw = (path: string): Promise<unknown> => this.#get(path, 'load', (json) => json).catch(absentIfFaulty);
    const sampled = await Promise.all(
      operators.map(async ({ id }) => {
        const [vertex, backpressure] = await Promise.all([raw(`/vertices/${id}`), raw(`/vertices/${id}/backpressure`)]);
        return { operatorId: id, subtasks: readSubtaskLoads(vertex, backpressure) };
      }),
    );
    const answered = sampled.filter(({ subtasks }) => subtasks.length > 0);
    return answered.length > 0 ? { timestamp: this.client.clock.now(), operators: answered } : undefined;
  }

  #get<Reply>(path: string, lane: Lane, read: FlinkRequest<Reply>['read'], signal?: AbortSignal): Promise<Reply> {
    return this.client.request({ path: `/jobs/${this.flinkJobId}${path}`, lane, read, signal });
  }
}

const withoutCoordinator = (error: unknown): Settings | undefined =>
  error instanceof RequestFault && error.status === 404 ? readCheckpointConfig(error.json) : undefined;

/** For a part whose loss must not lose the rest. */
export function absentIfFaulty(error: unknown): undefined {
  if (error instanceof RequestFault) return undefined;
  throw error;
}

/** The subtasks' reply has no trigger time, but its last acknowledgement minus its duration gives one. */
function isSameCheckpoint(entry: OperatorStats, full: OperatorStats, triggerTimestamp: number): boolean {
  const { latestAckTimestamp = Number.NaN, endToEndDuration = Number.NaN } = full;
  return (
    full.latestAckTimestamp === entry.latestAckTimestamp || latestAckTimestamp - endToEndDuration === triggerTimestamp
  );
}
