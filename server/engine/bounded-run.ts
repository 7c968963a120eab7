import { writeOptions } from '../model/read-settings.js';
import type { FlinkOptions } from '../model/settings.js';
import type { KnownRun } from '../model/source.js';
import { engineText } from '../text/engine.js';
import { formatCount } from '../text/format.js';
import { refusal } from '../text/refusal.js';
import { PARTITIONS } from './job.js';
import { settingsOf } from './job-settings.js';
import { JobRun, type RunPorts } from './protocol/job-run.js';
import { settleRun } from './settle-run.js';
import { setStartingPoint } from './starting-point.js';
import type { JobStore } from './storage/job-store.js';
import { readSnapshot } from './storage/metadata.js';

export interface BoundedRequest {
  /** Absent runs until it is suspended. */
  records?: number;
  /** Changes to the job's own settings. */
  options: FlinkOptions;
  /** A snapshot's directory. */
  from?: string;
  freshOutput?: boolean;
  known?: KnownRun;
}

/**
 * Starts a job for `checkpoint-lens run`, or goes on from where the same request left off.
 * Gives undefined if that request has already been met.
 */
export async function startBoundedRun(
  ports: RunPorts,
  store: JobStore,
  { records, options, from, freshOutput, known }: BoundedRequest,
): Promise<JobRun | undefined> {
  const settings = settingsOf(store.place.job, options);
  await store.load();
  ports.emit(settleRun(known, store, ports.clock.now()));
  const { state, base, startedFrom, recordLimit } = store.record;
  // As in Flink, once a job has been started from a snapshot, its own checkpoints win over that snapshot.
  const resumes = state !== 'CREATED' && (from === undefined || from === startedFrom);
  if (resumes && state === 'FINISHED' && records !== undefined && records <= recordLimit!) return undefined;
  const start = resumes ? base && store.pathOf(base) : from;
  if (start !== undefined && records !== undefined) await refuseIfReadPast(store, start, records);
  const changes = { options: writeOptions(settings), recordLimit: records };
  if (resumes) await store.update((record) => ({ ...record, ...changes, state: 'RUNNING' }));
  else await setStartingPoint(store, { from, freshOutput }, { ...changes, startedFrom: from });
  return new JobRun(ports, store, settings, { faults: [] });
}

async function refuseIfReadPast({ place }: JobStore, directory: string, records: number): Promise<void> {
  const { metadata } = await readSnapshot(place.disk, directory, place.job);
  const read = Math.max(...metadata.vertices[0]!.flatMap(({ offsets }) => offsets!)) - PARTITIONS + 1;
  if (read > records) throw refusal('invalid', engineText, (t) => t.fewerRecords(formatCount(read)));
}
