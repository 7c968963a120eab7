import { dirname } from 'node:path';
import { checkpointKey } from '../../../model/checkpoint-key.js';
import type { RunEvent } from '../../../model/events.js';
import { overlay } from '../../../model/merge.js';
import { fileRefusal } from '../../../text/files.js';
import type { EventSink } from '../event-sink.js';
import { madeUpJobId } from '../made-up-job-id.js';
import type { Reply } from './reply.js';
import { SavedJob } from './saved-job.js';
import { placeSubtasks } from './subtasks.js';

export interface SavedReply extends Reply {
  fileName: string;
}

const JOB_IN_PATH = /\/([0-9a-f]{32})\/chk-\d+\/?$/;

/**
 * Sorts replies into jobs. `others` are the runs of the files that were given with them.
 * A job that nothing dates is dated `undatedAt`, or else left out.
 */
export function readReplies(
  replies: readonly SavedReply[],
  sink: EventSink,
  { others = [], undatedAt }: { others?: readonly RunEvent[]; undatedAt?: number } = {},
): void {
  const cluster = replies.reduce<NonNullable<Reply['cluster']>>((all, reply) => overlay(all, reply.cluster ?? {}), {});
  const owners = new Owners(others, cluster.jobs?.map((job) => job.flinkJobId) ?? []);
  const ofJobs = replies.filter((reply) => !reply.cluster && !reply.subtasks);
  for (const reply of ofJobs.toSorted((one, other) => certaintyOf(other) - certaintyOf(one))) owners.place(reply);
  const jobs = [...owners.jobs.values()];
  placeSubtasks(
    replies.flatMap(({ fileName, subtasks }) => (subtasks ? { fileName, ...subtasks } : [])),
    jobs,
  );
  for (const job of jobs) job.emit(sink, cluster, undatedAt);
}

/** Most replies do not name their job, but a checkpoint's path does. The path restored from may be another job's. */
const statedJobId = ({ flinkJobId, checkpoints = [] }: Reply): string | undefined =>
  flinkJobId ?? checkpoints.map(({ externalPath = '' }) => JOB_IN_PATH.exec(externalPath)?.[1]).find(Boolean);

/** Replies that say more of their job are placed first, so that the others can follow them. */
const certaintyOf = (reply: Reply): number =>
  statedJobId(reply) ? 3 : reply.statistics ? 2 : reply.checkpoints ? 1 : 0;

class Owners {
  readonly jobs = new Map<string, SavedJob>();
  private readonly byCheckpoint = new Map<string, SavedJob>();

  constructor(
    private readonly others: readonly RunEvent[],
    private readonly listedIds: readonly string[],
  ) {}

  place(reply: SavedReply): void {
    const keys = reply.checkpoints?.map(checkpointKey) ?? [];
    const sharing = keys.map((key) => this.byCheckpoint.get(key)?.flinkJobId).find(Boolean);
    const flinkJobId =
      statedJobId(reply) ?? sharing ?? this.likelyJobId(reply) ?? madeUpJobId(keys[0] ?? reply.fileName);
    const job =
      this.jobs.get(flinkJobId) ??
      new SavedJob(flinkJobId, this.others.findLast(({ run }) => run.flinkJobId === flinkJobId)?.lastSeenAt);
    this.jobs.set(flinkJobId, job);
    job.add(reply);
    job.folders.add(dirname(reply.fileName));
    for (const key of keys) this.byCheckpoint.set(key, job);
  }

  private likelyJobId({ fileName, checkpoints = [] }: SavedReply): string | undefined {
    const elsewhere = [...this.others.map(({ run }) => run.flinkJobId), ...this.listedIds];
    const inName = fileName.match(/[0-9a-f]{32}/g) ?? [];
    const named = inName.find((id) => this.jobs.has(id) || elsewhere.includes(id));
    if (named) return named;
    const possible = [...this.jobs.values()].filter((job) => !job.contradicts(checkpoints));
    const beside = possible.filter((job) => job.folders.has(dirname(fileName)));
    const candidates =
      this.jobs.size > 0
        ? (beside.length > 0 ? beside : possible).map((job) => job.flinkJobId)
        : [...new Set(elsewhere)];
    if (candidates.length === 1) return candidates[0];
    if (candidates.length > 1 && checkpoints.length === 0) throw fileRefusal('invalid', (t) => t.whichJob(fileName));
    return inName[0];
  }
}
