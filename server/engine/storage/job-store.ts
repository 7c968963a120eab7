import { basename, join, relative, resolve } from 'node:path';
import { isSavepoint } from '../../model/vocabulary.js';
import type { Job } from '../job.js';
import type { Disk } from '../protocol/ports.js';
import { damaged, readDocument, writeDocument } from './files.js';
import { type JobRecord, type SnapshotRef, withCompleted } from './job-record.js';
import { METADATA_FILE, type Metadata, SHARED_DIRECTORY, stateFilesOf } from './metadata.js';
import { pruneOutput, settleOutput } from './output-folder.js';

/** `serve` and `run` keep separate state and output, so that neither can disturb what the other has committed. */
export type Lineage = 'serve' | 'run';

export interface StorePlace {
  disk: Disk;
  dataDir: string;
  job: Job;
  lineage: Lineage;
}

const RECORD_FILE = '_job';
const ID_IN_NAME = /^(?:(?:chk|savepoint-\w+)-(\d+)$|(\d+)-)/;

/** The snapshot that a directory or a shared file belongs to; undefined for a name that the engine did not make. */
function idIn(name: string): number | undefined {
  const match = ID_IN_NAME.exec(name);
  return match ? Number(match[1] ?? match[2]) : undefined;
}

const rootOf = ({ dataDir, job }: StorePlace, lineage: Lineage): string =>
  resolve(dataDir, 'state', lineage === 'run' ? `${job.name}.run` : job.name);

/** One job's directory: its record, its snapshots, and the removal of what nothing needs. Changes run one at a time. */
export class JobStore {
  readonly root: string;
  readonly checkpointsDirectory: string;
  readonly sharedDirectory: string;
  readonly savepointsDirectory: string;
  record: JobRecord;
  /** The highest id handed out. */
  lastId = 0;
  /** Pending snapshots, each with the older files that it builds on. */
  readonly #pins = new Map<number, string[]>();
  #queue: Promise<unknown> = Promise.resolve();
  #nextSweep: Promise<void> | undefined;
  /** A write of the record has failed, so the disk may hold either version. */
  #inDoubt = false;

  constructor(readonly place: StorePlace) {
    this.root = rootOf(place, place.lineage);
    this.checkpointsDirectory = join(this.root, 'checkpoints');
    this.sharedDirectory = join(this.checkpointsDirectory, SHARED_DIRECTORY);
    this.savepointsDirectory = join(this.root, 'savepoints');
    const storageBytesPerSecond = place.lineage === 'serve' ? place.job.storageBytesPerSecond : undefined;
    const snapshots = { lastId: 0, checkpoints: [], kept: [], savepointsSince: [] };
    this.record = { state: 'CREATED', options: place.job.options, storageBytesPerSecond, ...snapshots };
  }

  async load(): Promise<void> {
    const { disk } = this.place;
    const path = join(this.root, RECORD_FILE);
    const record = await readDocument<JobRecord>(disk, path, 'job');
    if (!record) {
      if ((await disk.list(this.checkpointsDirectory)).length > 0) throw damaged(path, 'missing');
      return;
    }
    const present = await Promise.all(record.kept.map((kept) => this.#hasMetadata(this.pathOf(kept))));
    this.record = { ...record, kept: record.kept.filter((_, index) => present[index]) };
    // The ids of abandoned files are not used again, or a sweep could remove a new file in place of an old one.
    const names = [...(await disk.list(this.checkpointsDirectory)), ...(await disk.list(this.sharedDirectory))];
    this.lastId = names.reduce((highest, name) => Math.max(highest, idIn(name) ?? 0), record.lastId);
    // The last process may have died between replacing the record and syncing its directory.
    this.#inDoubt = true;
  }

  get outputDirectory(): string {
    return this.#outputPath(this.record.outputFolder ?? this.place.job.name);
  }

  pathOf({ directory }: SnapshotRef): string {
    return resolve(this.root, directory);
  }

  /** The job's name, or that with the first number that no folder has and the other lineage has not claimed. */
  async freeOutputFolder(): Promise<string> {
    const { disk, job, lineage } = this.place;
    const otherRecord = join(rootOf(this.place, lineage === 'run' ? 'serve' : 'run'), RECORD_FILE);
    const other = await readDocument<JobRecord>(disk, otherRecord, 'job').catch(() => undefined);
    const taken = new Set([...(await disk.list(this.#outputPath('.'))), other?.outputFolder]);
    let folder = job.name;
    for (let number = 2; taken.has(folder); number++) folder = `${job.name}-${number}`;
    return folder;
  }

  /** `record` changes only once the change is durable. Returns the checkpoints that it let go. */
  update(change: (record: JobRecord) => JobRecord): Promise<SnapshotRef[]> {
    return this.#inTurn(() => this.#save(change(this.record)));
  }

  /** Gives a new snapshot its id, and shields its files and those that it builds on from `sweep` until `release`. */
  begin(baseFiles: string[]): number {
    this.#pins.set(++this.lastId, baseFiles);
    return this.lastId;
  }

  release(id: number): void {
    this.#pins.delete(id);
  }

  /** Writes the metadata of a snapshot whose files are synced, and then names the snapshot in the record. */
  async complete(
    metadata: Metadata,
    { directory, run, numRetained }: { directory: string; run: SnapshotRef['run']; numRetained: number },
  ): Promise<{ snapshot: SnapshotRef; discarded: SnapshotRef[] }> {
    const { disk } = this.place;
    await disk.makeDirectory(directory);
    await disk.syncDirectory(isSavepoint(metadata.type) ? directory : this.sharedDirectory);
    await writeDocument(disk, join(directory, METADATA_FILE), 'metadata', metadata);
    const snapshot = { ...refOf(metadata, relative(this.root, directory)), run };
    return { snapshot, discarded: await this.update((record) => withCompleted(record, snapshot, numRetained)) };
  }

  /** While no sink runs: commits the output up to the base, and drops the rest but for what later savepoints need. */
  commitOutput(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.place.job.sink) return;
      await this.#save(this.record);
      const { base, savepointsSince } = this.record;
      const keep = savepointsSince.flatMap(({ transactions }) => transactions);
      await settleOutput(this.place.disk, this.outputDirectory, { commit: base?.transactions ?? [], keep });
    });
  }

  /** Removes checkpoints that the record no longer names, the files of abandoned snapshots, and old output. */
  sweep(): Promise<void> {
    this.#nextSweep ??= this.#inTurn(async () => {
      this.#nextSweep = undefined;
      await this.#save(this.record);
      await this.#sweepSnapshots();
      if (this.place.lineage === 'run') return;
      await pruneOutput(this.place.disk, this.outputDirectory, this.record.base?.transactions ?? []);
    });
    return this.#nextSweep;
  }

  async #sweepSnapshots(): Promise<void> {
    const { disk } = this.place;
    const named = [...this.record.checkpoints, ...this.record.kept];
    const directories = new Set(named.map((snapshot) => this.pathOf(snapshot)));
    const files = new Set([...named.flatMap(({ files }) => files), ...[...this.#pins.values()].flat()]);
    const pathsIn = async (parent: string): Promise<string[]> =>
      (await disk.list(parent)).map((name) => join(parent, name));
    const isUnneeded = (path: string): boolean => {
      const id = idIn(basename(path));
      return id !== undefined && !this.#pins.has(id) && !directories.has(path) && !files.has(basename(path));
    };
    for (const parent of [this.checkpointsDirectory, this.sharedDirectory]) {
      for (const path of await pathsIn(parent)) if (isUnneeded(path)) await disk.remove(path);
    }
    for (const path of await pathsIn(this.savepointsDirectory)) {
      const isOurs = basename(path).startsWith('savepoint-');
      if (isOurs && isUnneeded(path) && !(await this.#hasMetadata(path))) await disk.remove(path);
    }
  }

  async #save(record: JobRecord): Promise<SnapshotRef[]> {
    const before = this.record;
    if (!this.#inDoubt && JSON.stringify(record) === JSON.stringify(before)) return [];
    this.#inDoubt = true;
    await this.place.disk.makeDirectory(this.root);
    await writeDocument(this.place.disk, join(this.root, RECORD_FILE), 'job', record);
    this.#inDoubt = false;
    this.record = record;
    this.lastId = Math.max(this.lastId, record.lastId);
    return before.checkpoints.filter((old) => !record.checkpoints.includes(old) && !record.kept.includes(old));
  }

  async #hasMetadata(directory: string): Promise<boolean> {
    return (await this.place.disk.list(directory)).includes(METADATA_FILE);
  }

  #outputPath(folder: string): string {
    return resolve(this.place.dataDir, 'output', folder);
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}

export function refOf({ id, triggerTimestamp, type, vertices }: Metadata, directory: string): SnapshotRef {
  const subtasks = vertices.flat();
  const files = isSavepoint(type) ? [] : subtasks.flatMap(stateFilesOf).map(({ name }) => name);
  const transactions = subtasks.flatMap((subtask) => subtask.transactions ?? []);
  return { id, triggerTimestamp, type, directory, files, transactions };
}
