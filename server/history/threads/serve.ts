import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import { endpointOf } from './link.js';

/** Answers, in this worker thread, the calls that a `Thread` makes. */
export const serve = (service: object): void => expose(service, endpointOf(parentPort!));
