import type { Settings } from '../../model/settings.js';
import type { FlinkClient } from '../client/client.js';
import type { ClusterFacts } from '../client/cluster-reads.js';
import type { JobReads } from '../client/job-reads.js';
import type { ListedJob } from '../replies.js';
import type { RunEvents } from '../run-events.js';
import type { Loop, Pause } from './loop.js';
import type { Outbox } from './outbox.js';
import type { ClusterPace } from './pace.js';

/** What the watchers of a cluster's jobs share. */
export interface WatchedCluster {
  readonly name: string;
  readonly client: FlinkClient;
  readonly outbox: Outbox;
  readonly facts: ClusterFacts;
  readonly pace: ClusterPace;
  /** Whether the last attempt to list the jobs failed. */
  readonly isUnreachable: boolean;
}

/** What the readers of one run share. */
export interface WatchedRun {
  readonly cluster: WatchedCluster;
  readonly reads: JobReads;
  readonly events: RunEvents;
  /** As the cluster last listed it. */
  readonly job: ListedJob;
  /** Once it is, replies under its job id may be about another run. */
  readonly isRetired: boolean;
  settings: Settings;
  /** A loop that backs off when a step fails, and that stops when the run is retired. */
  loop(step: () => Promise<Pause>): Loop;
}

/** Whether a reply under the run's job id is about a later deployment. */
export const isSuccessor = (run: WatchedRun, { startedAt }: ListedJob): boolean =>
  startedAt !== undefined && run.job.startedAt !== undefined && startedAt > run.job.startedAt;

/** Flink caches its answers, so a change that has just been listed is only sure to show in them this much later. */
export const cacheExpiryMs = ({ cluster }: WatchedRun): number => cluster.facts.cacheMs + 500;
