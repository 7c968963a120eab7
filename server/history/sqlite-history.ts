import { statSync } from 'node:fs';
import type { SourceEvent } from '../model/events.js';
import type { Evidence } from '../model/evidence.js';
import type { History, JobChange, RetentionRules } from '../model/history.js';
import type { IncidentRow } from '../model/incident.js';
import type { JobDetail, JobOverview, Run } from '../model/job.js';
import type {
  CheckpointFilter,
  CheckpointPage,
  CheckpointQuery,
  DatabaseInfo,
  SeriesBucket,
  Summary,
  TimeRange,
} from '../model/queries.js';
import type { KnownRun } from '../model/source.js';
import type { CheckpointView } from '../model/views.js';
import { historyText } from '../text/history.js';
import { refusal } from '../text/refusal.js';
import { readCheckpoint } from './read/checkpoint.js';
import type { Copier } from './read/copier.js';
import { readEvidence } from './read/evidence.js';
import type { ExportFormat } from './read/export.js';
import { readIncidents } from './read/incidents.js';
import { Fleet, findJob, readJob, readKnownRun, readRuns, SELECT_JOBS, type StoredJob } from './read/jobs.js';
import { readPage } from './read/pages.js';
import { readSeries } from './read/series.js';
import { readSummary } from './read/summary.js';
import type { Connection } from './store/connection.js';
import { isReadOnlyFault, namingFaults } from './store/faults.js';
import { newestTriggerTime } from './store/rows.js';
import { type Store, spanOf } from './store/store.js';
import type { Distant, Runner } from './threads/thread.js';
import type { Writer } from './write/writer.js';

const INCIDENTS_PER_KIND = 500;
/** No job has this number, so its reads are empty. */
const NO_JOB = 0;

export interface Runners {
  writes: Runner<Writer>;
  exports: Runner<Copier>;
  backups: Runner<Copier>;
}

/** Reads are short whatever the history's size, and run here. Longer work goes to the runners. */
export class SqliteHistory implements History {
  readonly #connection: Connection;
  readonly #runners: Runners;
  readonly #fleet = new Fleet();
  #foundReadOnly = false;
  #closing: Promise<void> | undefined;

  constructor(connection: Connection, runners: Runners) {
    this.#connection = connection;
    this.#runners = runners;
  }

  async record(events: readonly SourceEvent[]): Promise<JobChange[]> {
    return events.length === 0 ? [] : this.#write((writer) => writer.record(events));
  }

  knownRuns(source: string): Promise<KnownRun[]> {
    return this.#read((store) =>
      store
        .rows<StoredJob>(`${SELECT_JOBS} WHERE source = ? ORDER BY job`, source)
        .map((job) => readKnownRun(store, job)),
    );
  }

  jobs(): Promise<JobOverview[]> {
    return this.#read((store) => this.#fleet.read(store));
  }

  job(jobId: string): Promise<JobDetail | undefined> {
    return this.#read((store) => {
      const job = findJob(store, jobId);
      return job && readJob(store, job);
    });
  }

  jobIdOfRun(flinkJobId: string): Promise<string | undefined> {
    const sql = 'SELECT slug FROM runs JOIN jobs USING (job) WHERE flink_job_id = ? ORDER BY started_at DESC LIMIT 1';
    return this.#read((store) => store.value<string>(sql, flinkJobId));
  }

  runs(jobId: string, range: TimeRange = {}): Promise<Run[]> {
    return this.#readJob(jobId, (store, job) => readRuns(store, job, spanOf(range)));
  }

  checkpoints(jobId: string, query: CheckpointQuery): Promise<CheckpointPage> {
    return this.#readJob(jobId, (store, job) => readPage(store, job, query));
  }

  checkpoint(jobId: string, key: string): Promise<CheckpointView | undefined> {
    return this.#readJob(jobId, (store, job) => readCheckpoint(store, job, key));
  }

  summary(jobId: string, range: TimeRange): Promise<Summary> {
    return this.#readJob(jobId, (store, job) => readSummary(store, job, spanOf(range)));
  }

  series(jobId: string, range: TimeRange, buckets: number): Promise<SeriesBucket[]> {
    return this.#readJob(jobId, (store, job) => readSeries(store, job, spanOf(range), buckets));
  }

  incidents(jobId: string, range: TimeRange): Promise<IncidentRow[]> {
    return this.#readJob(jobId, (store, job) =>
      readIncidents(store, { job, run: null, ...spanOf(range), limitPerKind: INCIDENTS_PER_KIND }),
    );
  }

  evidence(jobId: string, runId?: number): Promise<Evidence | undefined> {
    return this.#read((store) => {
      const job = findJob(store, jobId);
      return job && readEvidence(store, job, runId);
    });
  }

  async *export(jobId: string, filter: CheckpointFilter, format: ExportFormat): AsyncIterable<string> {
    const { job, newest } = await this.#readJob(jobId, (store, job) => ({
      job,
      newest: newestTriggerTime(store, job),
    }));
    // It ends with the rows held now, however fast new ones arrive.
    const bounded = { ...filter, to: Math.min(spanOf(filter).to, newest ?? 0) };
    let cursor: string | undefined;
    do {
      this.#refuseIfClosed();
      const part = await this.#runners.exports.call((copier) =>
        copier.exportPart({ job, filter: bounded, format, cursor }),
      );
      cursor = part.nextCursor;
      yield part.text;
    } while (cursor !== undefined);
  }

  async readNote<Value>(name: string): Promise<Value | undefined> {
    const json = await this.#read((store) => store.value<string>('SELECT value FROM notes WHERE name = ?', name));
    return json === undefined ? undefined : JSON.parse(json);
  }

  writeNote(name: string, value: unknown): Promise<void> {
    return this.#write((writer) => writer.writeNote(name, JSON.stringify(value)));
  }

  async applyRetention({ keepCheckpointsMs, keepDetailMs }: RetentionRules, now: number): Promise<void> {
    for (const job of await this.#read((store) => store.values<number>('SELECT job FROM jobs'))) {
      if (keepCheckpointsMs !== undefined)
        await this.#repeat((writer) => writer.deleteOldRows(job, now - keepCheckpointsMs));
      if (keepDetailMs !== undefined) await this.#repeat((writer) => writer.thinOldDetail(job, now - keepDetailMs));
    }
    if (keepCheckpointsMs !== undefined) await this.#repeat((writer) => writer.deleteUnusedTexts());
    await this.#repeat((writer) => writer.shrinkFile());
  }

  async backup(file: string): Promise<void> {
    this.#refuseIfClosed();
    await this.#runners.backups.call((copier) => copier.backup(file));
  }

  info(): Promise<DatabaseInfo> {
    return this.#read((store) => {
      const info = store.row<DatabaseInfo>(
        `SELECT page_count * page_size AS sizeBytes, (SELECT count(*) FROM jobs) AS jobs,
           (SELECT ifnull(sum(row_count), 0) FROM shelves) AS checkpoints FROM pragma_page_count, pragma_page_size`,
      )!;
      const logBytes = statSync(`${this.#connection.file}-wal`, { throwIfNoEntry: false })?.size ?? 0;
      return { ...info, sizeBytes: info.sizeBytes + logBytes };
    });
  }

  /** Writes that were asked for before this are carried out. A retention pass stops between two steps. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      await Promise.all(Object.values(this.#runners).map((runner) => runner.close()));
      this.#connection.reset();
    })();
    return this.#closing;
  }

  async #read<Result>(work: (store: Store) => Result): Promise<Result> {
    this.#refuseIfClosed();
    return namingFaults(this.#connection.file, () => {
      const store = this.#connection.store();
      return store.read(() => work(store));
    });
  }

  #readJob<Result>(jobId: string, work: (store: Store, job: number) => Result): Promise<Result> {
    return this.#read((store) =>
      work(store, store.value<number>('SELECT job FROM jobs WHERE slug = ?', jobId) ?? NO_JOB),
    );
  }

  async #write<Result>(work: (writer: Distant<Writer>) => Result | Promise<Result>): Promise<Result> {
    this.#refuseIfClosed();
    // A process's connections share one mapping of the -shm file, which stays read-only until they have all closed.
    if (this.#foundReadOnly) this.#connection.reset();
    this.#foundReadOnly = false;
    return this.#runners.writes.call(work).catch((error) => {
      this.#foundReadOnly = isReadOnlyFault(error, this.#connection.file);
      throw error;
    });
  }

  async #repeat(step: (writer: Distant<Writer>) => unknown): Promise<void> {
    while (!this.#closing && (await this.#write(step)));
  }

  #refuseIfClosed(): void {
    if (this.#closing) throw refusal('unavailable', historyText, (text) => text.closed);
  }
}
