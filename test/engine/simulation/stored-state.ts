import { type Job, PARTITIONS } from '../../../server/engine/job.js';
import type { Disk } from '../../../server/engine/protocol/ports.js';
import { Cursor, fieldWords, Memory, rowWords, type Shape } from '../../../server/engine/state/rows.js';
import { foldParts, SECTIONS_PER_TABLE, type TablePart } from '../../../server/engine/state/table-image.js';
import { readSnapshot } from '../../../server/engine/storage/metadata.js';
import { readSections } from '../../../server/engine/storage/state-file.js';

function rowsIn(words: Int32Array, shape: Shape, count = words.length / rowWords(shape)) {
  const cursor = new Cursor(shape, new Memory(words.slice()));
  return Array.from({ length: count }, (_, row) => {
    cursor.at = row * rowWords(shape);
    return Object.fromEntries(Object.keys(shape).map((name) => [name, cursor.fields[name]]));
  });
}

/** A snapshot as plain values: the records that it has read, and each operator's state and waiting records. */
export async function readStoredState(disk: Disk, directory: string, job: Job) {
  const { metadata, filesDirectory } = await readSnapshot(disk, directory, job);
  const offsets = metadata.vertices[0]!.flatMap((source) => source.offsets!);
  const seqs = offsets.flatMap((next) =>
    Array.from({ length: Math.floor(next / PARTITIONS) }, (_, turn) => (next % PARTITIONS) + turn * PARTITIONS),
  );
  const operators = job.operators.map(async (operator, place) => {
    const state = {};
    const inFlight: ReturnType<typeof rowsIn> = [];
    for (const subtask of metadata.vertices[place + 1]!) {
      const files = await Promise.all(subtask.chain!.map((file) => readSections(disk, filesDirectory, file)));
      const parts = files.map((sections) => sections.slice(0, SECTIONS_PER_TABLE) as TablePart);
      const { size, keys, values } = foldParts(parts, fieldWords(job.record.key!), rowWords(operator.state));
      const rows = rowsIn(values, operator.state, size);
      for (const [row, { key }] of rowsIn(keys, { key: job.record.key! }, size).entries()) state[key!] = rows[row];
      const runs = subtask.inFlight ? await readSections(disk, filesDirectory, subtask.inFlight) : [];
      inFlight.push(...runs.flatMap((run) => rowsIn(run, job.record)));
    }
    return { state, inFlight };
  });
  return { metadata, seqs: seqs.sort((a, b) => a - b), operators: await Promise.all(operators) };
}
