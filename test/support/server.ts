import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { buildApi } from '../../server/api/build-api.js';
import { openServices } from '../../server/app/services.js';
import { FROM_SOURCE } from './server-process.js';

/** A folder that is removed when the test ends. */
export function scratchDir() {
  const dir = mkdtempSync(join(tmpdir(), 'lens-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** The API on a real database, for `api.inject()`. Sources and background work wait for `services.start(url)`. */
export async function testServer({ dataDir = scratchDir(), sources = [], access = {}, alerts = {} } = {}) {
  const log = pino({ level: 'silent' });
  const services = await openServices({ dataDir, sources, retention: {}, alerts: { webhooks: [], ...alerts }, log });
  const api = await buildApi(services, { host: '127.0.0.1', ...access }, log);
  let closing;
  const close = () => (closing ??= api.close().then(services.close));
  onTestFinished(close);
  return { api, services, record: services.lens.record, dataDir, close };
}

/** Runs the command line to its end. */
export const cli = (args, env = {}) =>
  new Promise<{ code; stdout; stderr }>((resolve) => {
    const options = { env: { ...process.env, LC_ALL: 'C', ...env }, maxBuffer: 2 ** 28 };
    execFile(process.execPath, [...FROM_SOURCE, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
