import { join } from 'node:path';
import type { Disk } from '../protocol/ports.js';
import { bytesOf, wordsOf } from '../state/rows.js';
import { damaged, FORMAT_VERSION, readVerified, type StoredFile } from './files.js';

// A state file is 32-bit words: MAGIC, the version, the number of sections, the length of each, and then the sections.

/** "CLST" on a little-endian machine. One of the other byte order reads it as another format. */
const MAGIC = 0x54534c43;
const HEAD_WORDS = 3;

export function encodeSections(sections: Int32Array[]): Uint8Array[] {
  const head = Int32Array.from([MAGIC, FORMAT_VERSION, sections.length, ...sections.map(({ length }) => length)]);
  return [head, ...sections].filter(({ length }) => length > 0).map(bytesOf);
}

/** The sections are views of one buffer: nothing is parsed or copied. */
export async function readSections(disk: Disk, directory: string, file: StoredFile): Promise<Int32Array[]> {
  const words = wordsOf(await readVerified(disk, directory, file));
  const [magic, version, count = 0] = words;
  if (magic !== MAGIC) throw damaged(join(directory, file.name), 'format');
  if (version !== FORMAT_VERSION) throw damaged(join(directory, file.name), 'version');
  let end = HEAD_WORDS + count;
  return Array.from(words.subarray(HEAD_WORDS, end), (length) => {
    end += length;
    return words.subarray(end - length, end);
  });
}
