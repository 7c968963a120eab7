import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunRef, SourceEvent } from '../../model/events.js';
import { fileRefusal } from '../../text/files.js';

// Events wait here until every file has been read, so that a bad file changes nothing however large the others are.
// A batch is its length in four bytes and then its JSON, in which each run is written once.

/** In rows and subtasks. One batch is one transaction, and is decoded in a millisecond or two. */
const BATCH_WEIGHT = 1000;
const HEADER_BYTES = 4;

type Stored = Omit<SourceEvent, 'run'> & { run: number | RunRef };

/** A temporary file that has no name, so that nothing is left of it even after a kill. */
export async function openSpool(): Promise<FileHandle> {
  const path = join(tmpdir(), `checkpoint-lens-${randomUUID()}`);
  const spool = await open(path, 'wx+', 0o600).catch((error) => Promise.reject(noRoom(error)));
  await unlink(path);
  return spool;
}

export class SpoolWriter {
  batches = 0;
  private events: Stored[] = [];
  private readonly runs = new Map<RunRef, number>();
  private weight = 0;

  constructor(private readonly descriptor: number) {}

  add(event: SourceEvent): void {
    if (!this.runs.has(event.run)) this.runs.set(event.run, this.runs.size);
    this.events.push({ ...event, run: this.runs.get(event.run)! });
    this.weight += weightOf(event);
    if (this.weight >= BATCH_WEIGHT) this.flush();
  }

  flush(): void {
    if (this.events.length === 0) return;
    const bytes = Buffer.from(`${' '.repeat(HEADER_BYTES)}${JSON.stringify([[...this.runs.keys()], this.events])}`);
    bytes.writeUInt32LE(bytes.length - HEADER_BYTES);
    try {
      writeFileSync(this.descriptor, bytes);
    } catch (error) {
      throw noRoom(error as NodeJS.ErrnoException);
    }
    this.batches++;
    this.events = [];
    this.runs.clear();
    this.weight = 0;
  }
}

export async function* batchesIn(spool: FileHandle, count: number): AsyncGenerator<SourceEvent[]> {
  let buffer = Buffer.allocUnsafe(HEADER_BYTES);
  for (let position = 0, left = count; left > 0; left--) {
    await spool.read(buffer, 0, HEADER_BYTES, position);
    const length = buffer.readUInt32LE();
    if (length > buffer.length) buffer = Buffer.allocUnsafe(2 * length);
    await spool.read(buffer, 0, length, position + HEADER_BYTES);
    position += HEADER_BYTES + length;
    const [runs, events]: [RunRef[], Stored[]] = JSON.parse(buffer.toString('utf8', 0, length));
    for (const event of events) event.run = runs[event.run as number]!;
    yield events as SourceEvent[];
  }
}

function weightOf(event: SourceEvent): number {
  if (event.kind !== 'checkpoint') return event.kind === 'incident' && event.incident.kind === 'exception' ? 10 : 1;
  return event.checkpoint.operators?.reduce((sum, { subtasks = [] }) => sum + 1 + subtasks.length, 1) ?? 1;
}

export const noRoom = (error: NodeJS.ErrnoException): Error =>
  fileRefusal('unavailable', (t) => t.noTemporaryRoom(tmpdir(), error.code ?? error.message));
