import type { EventSink } from '../event-sink.js';
import { kept } from './kept.js';
import { LoggedJob } from './logged-job.js';
import { LoggedCluster } from './logged-settings.js';

/** More than one JobManager runs at once. Past this, the jobs that have long been silent are taken to be over. */
const MAX_OPEN_JOBS = 4000;

/** The jobs of a log, and the ways to tell which one a line without a job id is about. */
export class LoggedJobs {
  cluster = new LoggedCluster();
  private readonly byId = new Map<string, LoggedJob>();
  private readonly byGraph = new Map<string, LoggedJob>();
  private readonly starting = new Set<LoggedJob>();

  constructor(private readonly sink: EventSink) {}

  has(flinkJobId: string): boolean {
    return this.byId.has(flinkJobId);
  }

  get(flinkJobId: string): LoggedJob {
    return this.byId.get(flinkJobId) ?? this.add(kept(flinkJobId));
  }

  /** A new JobMaster: a job id that comes again is a new deployment, or a JobManager that took over. */
  start(flinkJobId: string): LoggedJob {
    const earlier = this.byId.get(flinkJobId);
    if (earlier) this.close(earlier);
    const job = this.get(flinkJobId);
    this.starting.add(job);
    return job;
  }

  started(job: LoggedJob): void {
    this.starting.delete(job);
  }

  /** The job whose JobMaster is being set up, unless there are several. */
  get onlyStarting(): LoggedJob | undefined {
    return only(this.starting);
  }

  get onlyJob(): LoggedJob | undefined {
    return only(this.byId);
  }

  /** Since Flink 1.16 a task attempt's id is GRAPH_VERTEX_INDEX_ATTEMPT. */
  ofAttempt(attemptId: string): LoggedJob | undefined {
    return this.byGraph.get(attemptId.slice(0, 32));
  }

  link(graphId: string, job: LoggedJob): void {
    if (this.byGraph.size >= MAX_OPEN_JOBS) this.byGraph.delete(this.byGraph.keys().next().value!);
    this.byGraph.set(kept(graphId), job);
  }

  close(job: LoggedJob): void {
    job.close();
    this.byId.delete(job.run.flinkJobId);
    this.starting.delete(job);
  }

  closeAll(): void {
    for (const job of this.byId.values()) this.close(job);
  }

  private closeOldest(): void {
    const oldestFirst = [...this.byId.values()].sort((one, other) => one.lastAt - other.lastAt);
    for (const job of oldestFirst.slice(0, MAX_OPEN_JOBS / 4)) this.close(job);
  }

  private add(flinkJobId: string): LoggedJob {
    if (this.byId.size >= MAX_OPEN_JOBS) this.closeOldest();
    const job = new LoggedJob(flinkJobId, this.cluster, this.sink);
    this.byId.set(flinkJobId, job);
    return job;
  }
}

const only = (jobs: { size: number; values(): Iterator<LoggedJob> }): LoggedJob | undefined =>
  jobs.size === 1 ? jobs.values().next().value : undefined;
