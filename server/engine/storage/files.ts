import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { engineText } from '../../text/engine.js';
import { Refusal, refusal } from '../../text/refusal.js';
import type { Disk } from '../protocol/ports.js';
import { bytesOf } from '../state/rows.js';

/** A file as the snapshot that needs it remembers it. */
export interface StoredFile {
  name: string;
  bytes: number;
  crc: number;
}

export const FORMAT_VERSION = 1;
export const PENDING_ENDING = '.pending';

export type Damage = keyof typeof engineText.en.damage;

export const damaged = (path: string, damage: Damage): Refusal =>
  refusal('invalid', engineText, (t) => t.damaged(path, t.damage[damage]));

/** An error of the file system, such as a full disk, is one that users can act on. */
export const asRefusal = (error: unknown): unknown =>
  error instanceof Error && !(error instanceof Refusal) && 'syscall' in error
    ? refusal('unavailable', engineText, (t) => t.diskFailed(error.message))
    : error;

export async function readVerified(disk: Disk, directory: string, file: StoredFile): Promise<Uint8Array> {
  const path = join(directory, file.name);
  const bytes = await disk.read(path);
  if (!bytes) throw damaged(path, 'missing');
  if (bytes.length !== file.bytes) throw damaged(path, 'size');
  if (crc32(bytes) !== file.crc) throw damaged(path, 'checksum');
  return bytes;
}

/** Readers see the old content or the new, never a part. */
export async function replaceFile(disk: Disk, path: string, text: string): Promise<void> {
  await disk.write(path + PENDING_ENDING, [[Buffer.from(text)]]);
  await disk.rename(path + PENDING_ENDING, path);
}

type DocumentKind = 'metadata' | 'job';
const DOCUMENT_HEAD = /^checkpoint-lens (\w+) v(\d+) crc32=(\d+)\n/;

/** A line that gives the kind, the format's version and a checksum, and then JSON. */
export async function writeDocument(disk: Disk, path: string, kind: DocumentKind, content: object): Promise<void> {
  const json = `${JSON.stringify(content)}\n`;
  await replaceFile(disk, path, `checkpoint-lens ${kind} v${FORMAT_VERSION} crc32=${crc32(json)}\n${json}`);
  await disk.syncDirectory(dirname(path));
}

export async function readDocument<Content>(
  disk: Disk,
  path: string,
  kind: DocumentKind,
): Promise<Content | undefined> {
  const bytes = await disk.read(path);
  if (!bytes) return undefined;
  const [head, foundKind, version, crc] = DOCUMENT_HEAD.exec(bytesOf(bytes).toString('latin1', 0, 100)) ?? [];
  if (head === undefined || foundKind !== kind) throw damaged(path, 'format');
  if (Number(version) !== FORMAT_VERSION) throw damaged(path, 'version');
  const json = bytesOf(bytes).subarray(head.length);
  if (crc32(json) !== Number(crc)) throw damaged(path, 'checksum');
  return JSON.parse(json.toString());
}
