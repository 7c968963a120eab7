import { Worker } from 'node:worker_threads';
import { fileRefusal } from '../../text/files.js';
import { Refusal } from '../../text/refusal.js';
import type { ReaderMessage, ReaderTask } from './reader-thread.js';

type Outcome = Extract<ReaderMessage, { batches: number }>;

/** Nearly all that a reader allocates dies at once, so a small nursery costs no time and saves memory. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1536 };

/** Reads files into a spool, off the main thread. It settles once the thread has ended and given its memory back. */
export function readInThread(task: ReaderTask, onProgress: (share: number) => void): Promise<Outcome> {
  const worker = new Worker(new URL('./reader-thread.js', import.meta.url), {
    workerData: task,
    resourceLimits: HEAP_LIMITS,
  });
  let outcome: Outcome | Error = new Error('The thread that reads files ended without a result.');
  worker.on('message', (message: ReaderMessage) => {
    if ('share' in message) onProgress(message.share);
    else outcome = 'refused' in message ? new Refusal(message.refused.kind, message.refused.text) : message;
  });
  worker.on('error', (error: NodeJS.ErrnoException) => {
    outcome = error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? fileRefusal('too-large', (t) => t.outOfMemory) : error;
  });
  return new Promise((resolve, reject) => {
    worker.on('exit', () => (outcome instanceof Error ? reject(outcome) : resolve(outcome)));
  });
}
