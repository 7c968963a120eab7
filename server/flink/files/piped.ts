import { createReadStream } from 'node:fs';
import { type FileHandle, stat } from 'node:fs/promises';
import { fileRefusal } from '../../text/files.js';
import { MAX_TEXT_BYTES } from './limits.js';
import { explained, type SavedFile } from './saved-file.js';
import { noRoom, openSpool } from './spool.js';

const STANDARD_INPUT = ['-', '/dev/stdin'];

/** Files are read more than once and a pipe can be read only once, so `use` gets a temporary copy of each pipe. */
export async function withPipesCopied<Result>(
  files: readonly SavedFile[],
  use: (files: SavedFile[]) => Promise<Result>,
): Promise<Result> {
  const copies: FileHandle[] = [];
  try {
    const rereadable: SavedFile[] = [];
    for (const file of files) {
      const copy = (await isPiped(file)) ? await openSpool() : undefined;
      if (copy) {
        copies.push(copy);
        await fill(copy, file);
      }
      rereadable.push({ ...file, descriptor: copy?.fd });
    }
    return await use(rereadable);
  } finally {
    await Promise.all(copies.map((copy) => copy.close()));
  }
}

/** What is wrong with a path that cannot be looked at is said when it is read. */
const isPiped = async ({ path }: SavedFile): Promise<boolean> =>
  STANDARD_INPUT.includes(path) || (await stat(path).catch(() => undefined))?.isFIFO() === true;

async function fill(copy: FileHandle, file: SavedFile): Promise<void> {
  let total = 0;
  try {
    for await (const bytes of STANDARD_INPUT.includes(file.path) ? process.stdin : createReadStream(file.path)) {
      total += bytes.length;
      if (total > MAX_TEXT_BYTES) throw fileRefusal('too-large', (t) => t.tooLarge(file.name, MAX_TEXT_BYTES));
      await copy.writeFile(bytes).catch((error) => Promise.reject(noRoom(error)));
    }
  } catch (error) {
    throw explained(error as NodeJS.ErrnoException, file);
  }
}
