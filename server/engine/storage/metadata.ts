import { join } from 'node:path';
import { type CheckpointType, isSavepoint } from '../../model/vocabulary.js';
import { engineText } from '../../text/engine.js';
import { refusal } from '../../text/refusal.js';
import { type Job, vertexNames } from '../job.js';
import type { Disk } from '../protocol/ports.js';
import { damaged, readDocument, type StoredFile } from './files.js';

export const METADATA_FILE = '_metadata';
export const SHARED_DIRECTORY = 'shared';

/** What one subtask needs to start again. Small state lies in the metadata itself. */
export interface SubtaskState {
  /** Of a source: the next `seq` of each of its partitions. */
  offsets?: number[];
  /** Of a keyed operator: a full state file, then its increments. */
  chain?: StoredFile[];
  /** Of a sink: output files that are written but not known to be committed. */
  transactions?: StoredFile[];
  inFlight?: StoredFile;
}

export interface Metadata {
  job: string;
  layout: string;
  id: number;
  triggerTimestamp: number;
  type: CheckpointType;
  /** By vertex, then by subtask. */
  vertices: SubtaskState[][];
}

export interface StoredSnapshot {
  metadata: Metadata;
  filesDirectory: string;
}

/** Stored rows mean something only to a job with the same steps and fields. */
export const layoutOf = (job: Job): string =>
  JSON.stringify([vertexNames(job), job.record, job.operators.map(({ state }) => state)]);

export const stateFilesOf = ({ chain = [], inFlight }: SubtaskState): StoredFile[] =>
  inFlight ? [...chain, inFlight] : chain;

export const totalBytes = (files: StoredFile[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

export async function readSnapshot(disk: Disk, directory: string, job: Job): Promise<StoredSnapshot> {
  const path = join(directory, METADATA_FILE);
  const metadata = await readDocument<Metadata>(disk, path, 'metadata');
  if (!metadata) throw damaged(path, 'missing');
  if (metadata.job !== job.name) throw refusal('invalid', engineText, (t) => t.otherJob(directory, metadata.job));
  if (metadata.layout !== layoutOf(job)) throw damaged(path, 'layout');
  // A savepoint holds its own files, so it can be moved. Checkpoints share theirs.
  return { metadata, filesDirectory: isSavepoint(metadata.type) ? directory : join(directory, '..', SHARED_DIRECTORY) };
}
