import { parentPort, workerData } from 'node:worker_threads';
import type { RunEvent } from '../../model/events.js';
import { Refusal } from '../../text/refusal.js';
import { readFiles } from './read-files.js';
import type { SavedFile } from './saved-file.js';
import { SpoolWriter } from './spool.js';

export interface ReaderTask {
  files: readonly SavedFile[];
  allowConfig: boolean;
  spoolDescriptor: number;
}

export type ReaderMessage =
  { share: number } | { openings: RunEvent[]; batches: number } | { refused: Pick<Refusal, 'kind' | 'text'> };

const { files, allowConfig, spoolDescriptor }: ReaderTask = workerData;
const send = (message: ReaderMessage): void => parentPort!.postMessage(message);
const spool = new SpoolWriter(spoolDescriptor);
let percentSent = 0;

function onProgress(share: number): void {
  const percent = Math.floor(share * 100);
  if (percent > percentSent) send({ share });
  percentSent = percent;
}

try {
  const openings = await readFiles(files, (event) => spool.add(event), { allowConfig, onProgress });
  spool.flush();
  send({ openings, batches: spool.batches });
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  send({ refused: { kind: error.kind, text: error.text } });
}
