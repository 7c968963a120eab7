import { setTimeout as sleep } from 'node:timers/promises';
import type { Checkpoint } from '../model/checkpoint.js';
import type { SourceEvent } from '../model/events.js';
import type { LoadSample } from '../model/load.js';
import { FlinkClient } from './client/client.js';
import { type ClusterFacts, DEFAULT_FACTS, fetchClusterFacts, fetchJobs } from './client/cluster-reads.js';
import { statusOf } from './client/faults.js';
import { absentIfFaulty, JobReads, METRICS_DELAY_MS } from './client/job-reads.js';
import type { ClusterConfig } from './cluster-config.js';
import { type JobReply, type ListedJob, rowsOf } from './replies.js';
import { RunEvents } from './run-events.js';

/** The advisor reads the detail of no more than the newest dozen. */
const DETAILED_ROWS = 12;
const METRICS_RETRIES = 2;
const METRICS_RETRY_MS = 300;

/** All that the cluster can tell of each of its jobs right now. Throws a Refusal where it cannot be read. */
export async function readClusterOnce(config: ClusterConfig): Promise<SourceEvent[]> {
  const client = new FlinkClient(config);
  try {
    const [jobs, facts] = await Promise.all([fetchJobs(client), fetchClusterFacts(client).catch(absentIfFaulty)]);
    const readOne = (listed: ListedJob): Promise<SourceEvent[]> => {
      const run = { source: config.name, flinkJobId: listed.flinkJobId, startedAt: listed.startedAt };
      const events = new RunEvents(run, client.clock);
      const { name, state } = listed;
      // A job that is initializing has no statistics to give yet, and one may expire between two requests.
      if (state === 'INITIALIZING') return Promise.resolve([events.facts({ name, state })]);
      return readJobOnce(new JobReads(client, listed.flinkJobId), events, facts ?? DEFAULT_FACTS).catch((error) => {
        if (statusOf(error) === 404) return [events.facts({ name, state })];
        throw error;
      });
    };
    return (await Promise.all(jobs.map(readOne))).flat();
  } finally {
    await client.close();
  }
}

async function readJobOnce(reads: JobReads, events: RunEvents, facts: ClusterFacts): Promise<SourceEvent[]> {
  const job = await reads.job('poll');
  const [configured, exceptions = [], statistics, load] = await Promise.all([
    reads.settings(facts.settings),
    reads.exceptions().catch(absentIfFaulty),
    reads.checkpoints().then(async (reply) => reply && { ...reply, rows: await withDetail(reads, rowsOf(reply)) }),
    job.state === 'RUNNING' ? freshLoad(reads, job) : undefined,
  ]);
  const { name, state, endedAt, operators } = job;
  const { flinkVersion } = facts;
  const settings = { ...configured, ...job.settings };
  const incidents = [...job.stateChanges, ...exceptions, ...(statistics?.restore ? [statistics.restore] : [])];
  return [
    events.facts({ name, state, endedAt, operators, flinkVersion, settings, counts: statistics?.counts }),
    ...(statistics?.rows ?? []).map(events.checkpoint),
    ...incidents.map(events.incident),
    ...(load ? [events.load(load)] : []),
  ];
}

function withDetail(reads: JobReads, rows: Checkpoint[]): Promise<Checkpoint[]> {
  const detailed = async (row: Checkpoint, place: number): Promise<Checkpoint> =>
    place < rows.length - DETAILED_ROWS ? row : ((await reads.detail(row, 'detail').catch(absentIfFaulty)) ?? row);
  return Promise.all(rows.map(detailed));
}

/** Reading the job has just made Flink fetch its metrics. Until they arrive it answers with stale ones, or none. */
async function freshLoad(reads: JobReads, { operators }: JobReply): Promise<LoadSample | undefined> {
  await sleep(METRICS_DELAY_MS);
  for (let retries = 0; ; retries++) {
    const load = await reads.load(operators);
    if (!load || retries === METRICS_RETRIES || hasMetrics(load)) return load;
    await sleep(METRICS_RETRY_MS);
  }
}

const hasMetrics = ({ operators }: LoadSample): boolean =>
  operators.every(({ subtasks }) => subtasks.some((subtask) => subtask.backpressuredRatio !== undefined));
