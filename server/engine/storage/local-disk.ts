import { appendFile, type FileHandle, mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Disk } from '../protocol/ports.js';

export const localDisk: Disk = {
  write: (path, pieces) =>
    withFile(path, 'w', async (file) => {
      for await (const piece of pieces) await writeAll(file, piece);
      await file.datasync();
    }),
  append: (path, bytes) => appendFile(path, bytes),
  syncFile: (path) => withFile(path, 'r+', (file) => file.datasync()),
  async syncDirectory(path) {
    // Windows cannot sync a directory; NTFS journals names by itself.
    if (process.platform !== 'win32') await withFile(path, 'r', (directory) => directory.sync());
  },
  read: (path) => withFile(path, 'r', readAll).catch(ifMissing(undefined)),
  list: (path) => readdir(path).catch(ifMissing([])),
  rename,
  remove: (path) => rm(path, { recursive: true, force: true }),
  async makeDirectory(path) {
    if ((await stat(path).catch(ifMissing(undefined)))?.isDirectory()) return;
    await localDisk.makeDirectory(dirname(path));
    // Not `recursive`, which reports a read-only disk as a missing file. Another thread may have made it meanwhile.
    await mkdir(path).catch(async (error) => {
      if (error.code !== 'EEXIST' || !(await stat(path)).isDirectory()) throw error;
    });
    await localDisk.syncDirectory(dirname(path));
  },
};

async function withFile<Result>(
  path: string,
  flags: string,
  use: (file: FileHandle) => Promise<Result>,
): Promise<Result> {
  const file = await open(path, flags);
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}

/** A disk that fills up takes part of a write and reports no error. */
async function writeAll(file: FileHandle, chunks: Uint8Array[]): Promise<void> {
  const { bytesWritten } = await file.writev(chunks);
  const wanted = chunks.reduce((sum, { length }) => sum + length, 0);
  if (bytesWritten < wanted) await file.writeFile(Buffer.concat(chunks).subarray(bytesWritten));
}

/** `readFile` goes back to the event loop for every 512 kB. */
async function readAll(file: FileHandle): Promise<Uint8Array> {
  const bytes = Buffer.allocUnsafeSlow((await file.stat()).size);
  let length = 0;
  while (length < bytes.length) {
    const { bytesRead } = await file.read(bytes, length, Math.min(bytes.length - length, 2 ** 30));
    if (bytesRead === 0) break;
    length += bytesRead;
  }
  return bytes.subarray(0, length);
}

const ifMissing =
  <Value>(value: Value) =>
  (error: NodeJS.ErrnoException): Value => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return value;
    throw error;
  };
