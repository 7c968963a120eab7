import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { LoadSample } from '../../model/load.js';

/** A sample taken further from a checkpoint than this says nothing about it. */
export const LOAD_REACH_MS = 10 * 60_000;

export const packLoad = (load: LoadSample): Buffer => deflateRawSync(JSON.stringify(load), { level: 1 });

export const unpackLoad = (bytes: Buffer): LoadSample => JSON.parse(inflateRawSync(bytes).toString());
