import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { LoadSample } from '../../model/load.js';

export const packLoad = (load: LoadSample): Buffer => deflateRawSync(JSON.stringify(load), { level: 1 });

export const unpackLoad = (bytes: Buffer): LoadSample => JSON.parse(inflateRawSync(bytes).toString());
