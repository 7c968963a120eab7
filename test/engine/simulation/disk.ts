import { basename, dirname } from 'node:path';
import type { Disk } from '../../../server/engine/protocol/ports.js';
import type { Owner, Scheduler } from './scheduler.js';

interface File {
  bytes: Uint8Array;
  syncedLength: number;
}

interface Directory {
  files: Map<string, File>;
  synced: Map<string, File>;
}

const joined = (chunks: Uint8Array[]) => new Uint8Array(Buffer.concat(chunks));
const diskError = (code: string) => Object.assign(new Error(code), { code, syscall: 'simulated' });

/** A disk in memory. Each operation is a step of the schedule, and a power cut loses what has not been synced. */
export class SimulatedDisk {
  readonly #directories = new Map<string, Directory>();
  /** The share of changes that fail. */
  failureRate = 0;
  onRename = (_path: string, _bytes: Uint8Array) => {};

  constructor(private readonly scheduler: Scheduler) {}

  peek(path: string) {
    return this.#directories.get(dirname(path))?.files.get(basename(path))?.bytes.slice();
  }

  names(path: string) {
    const children = [...this.#directories.keys()].filter((other) => other !== path && dirname(other) === path);
    return [...(this.#directories.get(path)?.files.keys() ?? []), ...children.map((child) => basename(child))];
  }

  cutPower() {
    const { random } = this.scheduler;
    for (const directory of this.#directories.values()) {
      if (random.chance(0.7)) directory.files = new Map(directory.synced);
      directory.synced = new Map(directory.files);
      for (const file of directory.files.values()) file.bytes = file.bytes.slice(0, file.syncedLength);
    }
  }

  usedBy(owner: Owner): Disk {
    const step = <Result>(work: () => Result) =>
      new Promise<void>((resolve, reject) =>
        this.scheduler.soon(owner, () => {
          try {
            resolve(work() as never);
          } catch (error) {
            reject(error);
          }
        }),
      ) as Promise<Result>;
    const change = <Result>(work: () => Result) =>
      step(() => {
        if (this.scheduler.random.chance(this.failureRate)) throw diskError('ENOSPC');
        return work();
      });
    const sync = (file: File) => {
      file.syncedLength = file.bytes.length;
    };
    const add = (file: File, chunks: Uint8Array[]) => {
      file.bytes = joined([file.bytes, ...chunks]);
    };
    return {
      write: async (path, pieces) => {
        const file = await change(() => this.#create(path));
        for await (const piece of pieces) await change(() => add(file, piece));
        await change(() => sync(file));
      },
      append: (path, bytes) => change(() => add(this.peek(path) ? this.#file(path) : this.#create(path), [bytes])),
      syncFile: (path) => change(() => sync(this.#file(path))),
      syncDirectory: (path) =>
        change(() => {
          this.#directory(path).synced = new Map(this.#directory(path).files);
        }),
      read: (path) => step(() => this.peek(path)),
      list: (path) => step(() => this.names(path)),
      rename: (from, to) =>
        change(() => {
          const file = this.#file(from);
          this.#directory(dirname(from)).files.delete(basename(from));
          this.#directory(dirname(to)).files.set(basename(to), file);
          this.onRename(to, file.bytes);
        }),
      remove: (path) =>
        change(() => {
          this.#directories.delete(path);
          this.#directories.get(dirname(path))?.files.delete(basename(path));
        }),
      makeDirectory: (path) =>
        change(() => {
          for (let made = path; !this.#directories.has(made); made = dirname(made)) {
            this.#directories.set(made, { files: new Map(), synced: new Map() });
          }
        }),
    };
  }

  #directory(path: string) {
    const directory = this.#directories.get(path);
    if (!directory) throw diskError('ENOENT');
    return directory;
  }

  #file(path: string) {
    const file = this.#directory(dirname(path)).files.get(basename(path));
    if (!file) throw diskError('ENOENT');
    return file;
  }

  #create(path: string) {
    const file = { bytes: new Uint8Array(0), syncedLength: 0 };
    this.#directory(dirname(path)).files.set(basename(path), file);
    return file;
  }
}
