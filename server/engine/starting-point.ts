import { basename, dirname, resolve } from 'node:path';
import type { Snapshot } from '../model/controls.js';
import { isSavepoint } from '../model/vocabulary.js';
import { engineText } from '../text/engine.js';
import { refusal } from '../text/refusal.js';
import { readVerified } from './storage/files.js';
import { continuesOutput, type JobRecord, restoredFrom, type SnapshotRef } from './storage/job-record.js';
import { type JobStore, refOf } from './storage/job-store.js';
import { METADATA_FILE, readSnapshot, stateFilesOf } from './storage/metadata.js';
import { uncommitted } from './storage/output-folder.js';

const ownSnapshots = ({ record }: JobStore): SnapshotRef[] => [...record.checkpoints, ...record.kept];

const isTransactional = (store: JobStore): boolean => store.place.job.sink?.kind === 'two-phase-commit';

/** Newest first. */
export const listSnapshots = (store: JobStore): Snapshot[] =>
  ownSnapshots(store)
    .sort((a, b) => b.triggerTimestamp - a.triggerTimestamp || b.id - a.id)
    .map((snapshot) => ({
      path: store.pathOf(snapshot),
      checkpointId: snapshot.id,
      isSavepoint: isSavepoint(snapshot.type),
      timestamp: snapshot.triggerTimestamp,
      needsFreshOutput: isTransactional(store) && !continuesOutput(store.record, snapshot),
    }));

/** People name a snapshot by its directory or by its metadata file. */
export const snapshotDirectory = (path: string): string =>
  resolve(basename(path) === METADATA_FILE ? dirname(path) : path);

/**
 * Makes the snapshot in `from`, or empty state, the point that the job's next run starts from, and applies `changes`
 * in the same write. A snapshot that is damaged, or that would repeat committed output, is refused before any change.
 */
export async function setStartingPoint(
  store: JobStore,
  { from, freshOutput }: { from?: string; freshOutput?: boolean },
  changes: Partial<JobRecord>,
): Promise<void> {
  const { disk } = store.place;
  let snapshot = from === undefined ? undefined : await verifiedSnapshot(store, from);
  const continues = snapshot !== undefined && continuesOutput(store.record, snapshot);
  const hasOutput = store.record.outputFolder !== undefined && (await disk.list(store.outputDirectory)).length > 0;
  const wouldRepeat = isTransactional(store) && hasOutput && !continues;
  if (snapshot && wouldRepeat && !freshOutput) throw refusal('conflict', engineText, (t) => t.needsFreshOutput(from!));
  const movesOn = store.record.outputFolder === undefined || freshOutput || wouldRepeat;
  if (continues && !movesOn) await uncommitted(disk, store.outputDirectory, snapshot!.transactions);
  if (continues && movesOn) await completeOldFolder(store, snapshot!);
  if (snapshot && (movesOn || !continues)) snapshot = { ...snapshot, transactions: [] };
  const outputFolder = movesOn ? await store.freeOutputFolder() : store.record.outputFolder;
  await store.update((record) => ({ ...restoredFrom(record, snapshot), ...changes, outputFolder, state: 'RUNNING' }));
}

async function verifiedSnapshot(store: JobStore, directory: string): Promise<SnapshotRef> {
  const { disk, job } = store.place;
  const { metadata, filesDirectory } = await readSnapshot(disk, directory, job);
  for (const file of metadata.vertices.flat().flatMap(stateFilesOf)) await readVerified(disk, filesDirectory, file);
  // The base comes first: it alone knows if the output folder has changed since the snapshot was taken.
  const known = [store.record.base ?? [], ownSnapshots(store)].flat();
  return known.find((snapshot) => store.pathOf(snapshot) === directory) ?? refOf(metadata, directory);
}

/** What a savepoint left pending belongs in the old folder, since the new one begins where the savepoint ends. */
async function completeOldFolder(store: JobStore, snapshot: SnapshotRef): Promise<void> {
  const names = await store.place.disk.list(store.outputDirectory);
  const transactions = snapshot.transactions.filter(({ name }) => names.includes(name));
  if (transactions.length === 0) return;
  await store.update((record) => restoredFrom(record, { ...snapshot, transactions }));
  await store.commitOutput();
}
