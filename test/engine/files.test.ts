import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDocument, writeDocument } from '../../server/engine/storage/files.js';
import { localDisk } from '../../server/engine/storage/local-disk.js';
import {
  committedName,
  KEPT_OUTPUT_FILES,
  pendingName,
  pruneOutput,
} from '../../server/engine/storage/output-folder.js';
import { encodeSections, readSections } from '../../server/engine/storage/state-file.js';
import { Refusal } from '../../server/text/refusal.js';
import { scratchDir } from '../support/server.js';

const holding = (bytes: Uint8Array) => ({ ...localDisk, read: async () => new Uint8Array(bytes) });

test('a document comes back as it was written, and no changed or cut copy of it is read', async () => {
  const path = join(scratchDir(), '_job');
  const content = { lastId: 12, note: '检查点' };
  await writeDocument(localDisk, path, 'job', content);
  expect(await readDocument(localDisk, path, 'job')).toEqual(content);
  const bytes = readFileSync(path);
  for (let at = 0; at < bytes.length; at++) {
    const flipped = Buffer.from(bytes);
    flipped[at]! ^= 1;
    for (const copy of [flipped, bytes.subarray(0, at)]) {
      await expect(readDocument(holding(copy), path, 'job')).rejects.toThrow(path);
    }
  }
});

test('a document of another version or kind is refused as that', async () => {
  const read = (text: string) => readDocument(holding(Buffer.from(text)), '/_job', 'job');
  await expect(read('checkpoint-lens job v2 crc32=0\n')).rejects.toThrow('another version');
  await expect(read('checkpoint-lens metadata v1 crc32=0\n')).rejects.toThrow('not in the format');
});

test('any other bytes are refused', () =>
  fc.assert(
    fc.asyncProperty(fc.uint8Array(), async (bytes) => {
      await expect(readDocument(holding(bytes), '/_job', 'job')).rejects.toBeInstanceOf(Refusal);
    }),
    { seed: 1 },
  ));

test('a state file gives back its sections, and is refused with any bit changed', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.int32Array()), fc.nat(), async (sections, bit) => {
      const bytes = Buffer.concat(encodeSections(sections));
      const file = { name: '1-visits-0.state', bytes: bytes.length, crc: crc32(bytes) };
      expect(await readSections(holding(bytes), '/', file)).toEqual(sections);
      await expect(readSections(holding(bytes.subarray(4)), '/', file)).rejects.toThrow('size');
      bytes[(bit >> 3) % bytes.length]! ^= 1 << (bit % 8);
      await expect(readSections(holding(bytes), '/', file)).rejects.toThrow(
        '1-visits-0.state does not match its checksum',
      );
    }),
    { seed: 1 },
  ));

test('pruning keeps the newest files, those that recovery needs, and whatever is not committed output', async () => {
  const directory = scratchDir();
  const files = Array.from({ length: KEPT_OUTPUT_FILES + 3 }, (_, id) => ({
    name: pendingName(id, 0, 0),
    bytes: 0,
    crc: 0,
  }));
  const others = ['notes.txt', pendingName(0, 1, 0)];
  for (const name of [...files.map(committedName), ...others]) writeFileSync(join(directory, name), '');
  await pruneOutput(localDisk, directory, [files[1]!]);
  expect(readdirSync(directory).sort()).toEqual(
    [...[files[1]!, ...files.slice(3)].map(committedName), ...others].sort(),
  );
});
