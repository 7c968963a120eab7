import { type Job, vertexNames } from '../job.js';
import { rowWords, WORD_BYTES } from '../state/rows.js';
import { allocateChannel } from './channel.js';

/** The memory of every channel, by sending vertex, then sender, then receiver. */
export type Network = SharedArrayBuffer[][][];

const BUFFERED_SECONDS = 0.5;
const MIN_RECORDS = 16;
/** What one subtask's channels to the next step hold together. It stays in the processor's cache. */
const MAX_OUTPUT_BYTES = 2 ** 19;

/** As with Flink's buffer debloating, a paced job buffers a span of time rather than a number of bytes. */
export function channelCapacity(job: Job, parallelism: number, paced: boolean): number {
  const most = MAX_OUTPUT_BYTES / parallelism / (rowWords(job.record) * WORD_BYTES);
  const recordsPerSecond = (paced ? job.source.recordsPerSecond : undefined) ?? Number.POSITIVE_INFINITY;
  const wanted = Math.min(most, (recordsPerSecond * BUFFERED_SECONDS) / parallelism ** 2);
  return 2 ** Math.ceil(Math.log2(Math.max(MIN_RECORDS, wanted)));
}

export function allocateNetwork(job: Job, parallelism: number, capacity: number): Network {
  const forEachSubtask = <Item>(make: () => Item): Item[] => Array.from({ length: parallelism }, make);
  return vertexNames(job)
    .slice(1)
    .map(() => forEachSubtask(() => forEachSubtask(() => allocateChannel(capacity, rowWords(job.record)))));
}
