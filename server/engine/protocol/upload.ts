import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { StoredFile } from '../storage/files.js';
import { encodeSections } from '../storage/state-file.js';
import type { Faults } from './faults.js';
import { type Clock, type Disk, sleep } from './ports.js';

/** Small enough that the checksum of one piece does not hold up the thread's subtasks. */
const PIECE_BYTES = 2 ** 21;
const PIECES_PER_LIMITED_SECOND = 10;

/** The files that one subtask writes for one checkpoint, through the storage speed limit and the storage faults. */
export class Upload {
  #canceled = false;

  constructor(
    private readonly ports: { clock: Clock; disk: Disk },
    private readonly faults: Faults,
    private readonly target: { directory: string; isNew: boolean; stem: string },
  ) {}

  cancel(): void {
    this.#canceled = true;
  }

  async write(ending: string, sections: Int32Array[]): Promise<StoredFile> {
    const { directory, isNew, stem } = this.target;
    const file = { name: `${stem}.${ending}`, bytes: 0, crc: 0 };
    if (isNew) await this.ports.disk.makeDirectory(directory);
    await this.ports.disk.write(join(directory, file.name), this.#pieces(encodeSections(sections), file));
    return file;
  }

  async *#pieces(rest: Uint8Array[], file: StoredFile): AsyncIterable<Uint8Array[]> {
    const { clock } = this.ports;
    const startedAt = clock.monotonic();
    await this.#waitUntil(() => startedAt + this.faults.storage.stallMs);
    let dueAt = clock.monotonic();
    while (rest.length > 0) {
      if (this.faults.storage.fails) throw new Error(`EIO: the storage refused to write ${file.name}`);
      const limit = this.faults.storage.bytesPerSecond ?? Number.POSITIVE_INFINITY;
      const piece = takeBytes(rest, Math.min(PIECE_BYTES, Math.ceil(limit / PIECES_PER_LIMITED_SECOND)));
      for (const bytes of piece) {
        file.crc = crc32(bytes, file.crc);
        file.bytes += bytes.length;
        dueAt += (bytes.length * 1000) / limit;
      }
      await this.#waitUntil(() => dueAt);
      yield piece;
    }
  }

  /** In short sleeps, so that a cancel or a cured fault takes effect soon. */
  async #waitUntil(time: () => number): Promise<void> {
    const { clock } = this.ports;
    while (!this.#canceled && clock.monotonic() < time()) await sleep(clock, Math.min(200, time() - clock.monotonic()));
    if (this.#canceled) throw new Error('The upload was canceled, since its checkpoint has ended.');
  }
}

/** Removes up to `count` bytes from the front of `chunks`, without copying them. */
function takeBytes(chunks: Uint8Array[], count: number): Uint8Array[] {
  const taken: Uint8Array[] = [];
  for (let wanted = count; wanted > 0 && chunks.length > 0; wanted -= taken.at(-1)!.length) {
    const chunk = chunks.shift()!;
    taken.push(chunk.subarray(0, wanted));
    if (chunk.length > wanted) chunks.unshift(chunk.subarray(wanted));
  }
  return taken;
}
