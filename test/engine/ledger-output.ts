import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PARTITIONS } from '../../server/engine/job.js';

export const committedFiles = (directory: string) =>
  (existsSync(directory) ? readdirSync(directory) : []).filter((name) => name.endsWith('.jsonl')).sort();

/**
 * Checks that each partition's records are there once each and with no gap, and that each account's counts run from 1
 * in the order of `seq`. With `records`, that they are exactly the first so many. Returns how many lines there are.
 */
export function checkLedger(directory: string, records?: number) {
  const lines = committedFiles(directory)
    .flatMap((name) => readFileSync(join(directory, name), 'utf8').trimEnd().split('\n'))
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.seq - b.seq);
  const nextSeq = Array.from({ length: PARTITIONS }, (_, partition) => partition);
  const counts = new Map<number, number>();
  for (const { seq, account, count } of lines) {
    assert.equal(seq, nextSeq[seq % PARTITIONS], 'A record is missing or repeated');
    nextSeq[seq % PARTITIONS]! += PARTITIONS;
    counts.set(account, (counts.get(account) ?? 0) + 1);
    assert.equal(count, counts.get(account), "An account's count has a gap or a repeat");
  }
  if (records !== undefined) assert.deepEqual([lines.length, lines.at(-1).seq], [records, records - 1]);
  return lines.length;
}
