import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The package finds itself by name, which works from the source, from dist/ and once installed.
const require = createRequire(import.meta.url);
const MANIFEST = 'checkpoint-lens/package.json';

export const VERSION: string = require(MANIFEST).version;

export const packageFile = (...parts: string[]): string => join(dirname(require.resolve(MANIFEST)), ...parts);
