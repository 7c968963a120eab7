import type { HeldCheckpoints } from '../flink/protocol/checkpoints.js';
import type { NamedRun } from '../flink/protocol/jobs.js';
import type { CheckpointRow } from '../model/checkpoint.js';
import { checkpointKey } from '../model/checkpoint-key.js';
import type { History } from '../model/history.js';
import type { IncidentRow } from '../model/incident.js';
import type { Run } from '../model/job.js';
import type { CheckpointQuery, TimeRange } from '../model/queries.js';
import { isSavepoint } from '../model/vocabulary.js';

/** Savepoints in a row that may come after the latest completed checkpoint. */
const LATEST_LOOKBACK = 50;

/** Every run under its Flink job id, newest first. Flink's clients expect each id once. */
export async function listRuns(history: History): Promise<NamedRun[]> {
  const runs: NamedRun[] = [];
  for (const { id, name } of await history.jobs())
    for (const run of await history.runs(id)) runs.push({ ...run, name });
  runs.sort((one, other) => other.startedAt - one.startedAt);
  const seen = new Set<string>();
  return runs.filter(({ flinkJobId }) => !seen.has(flinkJobId) && seen.add(flinkJobId));
}

/** The part of a job's history that Flink would call one job. */
export class FlinkView {
  private constructor(
    private readonly history: History,
    private readonly jobId: string,
    readonly run: NamedRun,
    private readonly runs: Run[],
    private readonly range: TimeRange,
  ) {}

  /** A Flink job id stands for the runs in a row that had it; the id of one of our jobs stands for all its runs. */
  static async of(history: History, id: string): Promise<FlinkView | undefined> {
    const job = await history.job((await history.jobIdOfRun(id.toLowerCase())) ?? id);
    if (!job) return undefined;
    const runs = await runsUpTo(history, job.id, id.toLowerCase());
    const newest = runs.findIndex((run) => run.flinkJobId === id.toLowerCase());
    if (newest < 0) return new FlinkView(history, job.id, { ...job.run, name: job.name }, runs, {});
    const before = runs.findIndex((run, index) => index > newest && run.flinkJobId !== runs[newest]!.flinkJobId);
    const own = runs.slice(newest, before < 0 ? undefined : before);
    const range = {
      from: before < 0 ? undefined : own.at(-1)!.startedAt,
      to: newest > 0 ? runs[newest - 1]!.startedAt - 1 : undefined,
    };
    return new FlinkView(history, job.id, { ...own[0]!, name: job.name }, own, range);
  }

  /** Newest first. */
  incidents(): Promise<IncidentRow[]> {
    return this.history.incidents(this.jobId, this.range);
  }

  /** `shown` narrows the history alone; counts and summary cover all that is held. */
  async checkpoints(shown: TimeRange & { limit: number }): Promise<HeldCheckpoints> {
    const from = Math.max(shown.from ?? 0, this.range.from ?? 0);
    const to = Math.min(shown.to ?? Number.MAX_SAFE_INTEGER, this.range.to ?? 8.64e15);
    const [summary, incidents, history, completed, [failed], ...savepoints] = await Promise.all([
      this.history.summary(this.jobId, this.range),
      this.incidents(),
      this.rows({ from, to, limit: shown.limit }),
      this.rows({ status: 'COMPLETED', limit: LATEST_LOOKBACK }),
      this.rows({ status: 'FAILED', limit: 1 }),
      this.rows({ status: 'COMPLETED', type: 'SAVEPOINT', limit: 1 }),
      this.rows({ status: 'COMPLETED', type: 'SYNC_SAVEPOINT', limit: 1 }),
    ]);
    const restores = incidents.filter((incident) => incident.kind === 'restore');
    const triggerFailures = incidents.filter((incident) => incident.kind === 'trigger-failure').length;
    // Flink's own counters take in checkpoints that we missed, but start again with its JobManager.
    const counted = (field: 'completed' | 'failed' | 'restored', held: number): number =>
      Math.max(
        held,
        this.runs.reduce((sum, run) => sum + (run.counts?.[field] ?? 0), 0),
      );
    return {
      summary,
      history,
      counts: {
        inProgress: summary.counts.inProgress,
        completed: counted('completed', summary.counts.completed),
        failed: counted('failed', summary.counts.failed + triggerFailures),
        restored: counted('restored', restores.length),
      },
      latest: {
        completed: completed.find((row) => !isSavepoint(row.type)),
        savepoint: savepoints.flat().sort((one, other) => other.triggerTimestamp - one.triggerTimestamp)[0],
        failed,
        restored: restores[0],
      },
    };
  }

  /** With its operators. Where an id was used more than once, this is the newest. */
  async checkpoint(id: number): Promise<CheckpointRow | undefined> {
    const newest = (await this.history.checkpoint(this.jobId, String(id)))?.checkpoint;
    if (!newest || newest.triggerTimestamp < (this.range.from ?? 0)) return undefined;
    if (this.range.to === undefined || newest.triggerTimestamp <= this.range.to) return newest;
    const row = await this.search(id, this.range.from ?? 0, this.range.to);
    return row && (await this.history.checkpoint(this.jobId, checkpointKey(row)))?.checkpoint;
  }

  /** A later run has used the id again. Within a run ids rise with time, so halving the time finds it. */
  private async search(id: number, from: number, to: number): Promise<CheckpointRow | undefined> {
    if (from > to) return undefined;
    const middle = Math.floor((from + to) / 2);
    const [row] = await this.rows({ from: middle, to, sort: 'oldest', limit: 1 });
    if (row?.id === id) return row;
    return row && row.id < id ? this.search(id, row.triggerTimestamp + 1, to) : this.search(id, from, middle - 1);
  }

  private async rows(query: CheckpointQuery): Promise<CheckpointRow[]> {
    return (await this.history.checkpoints(this.jobId, { ...this.range, ...query })).checkpoints;
  }
}

/** Newest first, reaching back at least to the newest run with this id. History gives them a page at a time. */
async function runsUpTo(history: History, jobId: string, flinkJobId: string): Promise<Run[]> {
  const runs = await history.runs(jobId);
  while (jobId !== flinkJobId && runs.length > 0 && !runs.slice(0, -1).some((run) => run.flinkJobId === flinkJobId)) {
    const { startedAt } = runs.at(-1)!;
    const older = (await history.runs(jobId, { to: startedAt - 1 })).filter((run) => run.startedAt < startedAt);
    if (older.length === 0) break;
    runs.push(...older);
  }
  return runs;
}
