import { join } from 'node:path';
import type { Disk } from '../protocol/ports.js';
import { damaged, PENDING_ENDING, readVerified, type StoredFile } from './files.js';

const COMMITTED_ENDING = '.jsonl';
export const KEPT_OUTPUT_FILES = 500;

const digits = (value: number, count: number): string => String(value).padStart(count, '0');

/** Names sort in the order of writing. Checkpoint ids never repeat in a folder, so neither do committed names. */
export const pendingName = (checkpointId: number, subtask: number, part: number): string =>
  `part-${digits(checkpointId, 10)}-${digits(subtask, 2)}-${digits(part, 4)}${PENDING_ENDING}`;

export const committedName = ({ name }: StoredFile): string => name.replace(PENDING_ENDING, COMMITTED_ENDING);

/** Those of a snapshot's output files that have still to be committed. Throws if one is damaged or gone. */
export async function uncommitted(disk: Disk, directory: string, files: StoredFile[]): Promise<StoredFile[]> {
  const names = new Set(await disk.list(directory));
  const pending = files.filter((file) => !names.has(committedName(file)));
  for (const file of pending) {
    if (!names.has(file.name)) throw damaged(join(directory, committedName(file)), 'missing');
    await readVerified(disk, directory, file);
  }
  return pending;
}

/** While no sink runs: commits the files of a completed snapshot, and drops all other pending ones but `keep`. */
export async function settleOutput(
  disk: Disk,
  directory: string,
  { commit, keep }: { commit: StoredFile[]; keep: StoredFile[] },
): Promise<void> {
  await disk.makeDirectory(directory);
  for (const file of await uncommitted(disk, directory, commit)) {
    await disk.rename(join(directory, file.name), join(directory, committedName(file)));
  }
  for (const name of await disk.list(directory)) {
    if (name.endsWith(PENDING_ENDING) && !keep.some((file) => file.name === name))
      await disk.remove(join(directory, name));
  }
  await disk.syncDirectory(directory);
}

/** Deletes the oldest committed files, but none that recovery will look for. */
export async function pruneOutput(disk: Disk, directory: string, needed: StoredFile[]): Promise<void> {
  const neededNames = new Set(needed.map(committedName));
  const committed = (await disk.list(directory)).filter((name) => name.endsWith(COMMITTED_ENDING)).sort();
  for (const name of committed.slice(0, -KEPT_OUTPUT_FILES)) {
    if (!neededNames.has(name)) await disk.remove(join(directory, name));
  }
}
