import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, isIPv6 } from 'node:net';
import { join } from 'node:path';
import { pino, stdSerializers } from 'pino';
import { type AccessOptions, isLoopback, subPathOf } from '../api/access.js';
import { buildApi } from '../api/build-api.js';
import { lockDataDir } from '../app/data-dir.js';
import { openServices } from '../app/services.js';
import type { Source } from '../model/source.js';
import { Refusal, refusal } from '../text/refusal.js';
import { serverText } from '../text/server.js';
import type { Config } from './config/load.js';

export interface RunningServer {
  url: string;
  /** Where the server made the token itself. */
  signInLink?: string;
  /** Suspends the sample jobs: their checkpoints stay, and they resume at the next start. */
  close(): Promise<void>;
}

/** Puts the parts together and listens. */
export async function startServer(config: Config): Promise<RunningServer> {
  const { dataDir, host, port, publicUrl, readToken, retention, alerts } = config;
  const log = pino({ level: config.logLevel, base: undefined, serializers: { err: loggedError } }, process.stderr);
  const closers: (() => unknown)[] = [lockDataDir(dataDir)];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    const needsToken = !isLoopback(host) || publicUrl !== undefined || readToken !== undefined;
    const madeToken = needsToken && !config.token ? storedToken(dataDir) : undefined;
    const access: AccessOptions = { host, publicUrl, readToken, token: config.token ?? madeToken };

    const services = await openServices({ dataDir, sources: await sourcesOf(config), retention, alerts, log });
    closers.push(services.close);
    const api = await buildApi(services, access, log);
    closers.push(() => api.close());
    await api.ready();
    await api.listen({ host, port }).catch((error: Error) => {
      throw refusal('unavailable', serverText, (text) => text.cannotListen(`${host}:${port}`, error.message));
    });

    const url = localUrl(host, api.server.address() as AddressInfo);
    const pageUrl = publicUrl ? `${publicUrl.origin}${subPathOf(access)}` : url;
    await services.start(pageUrl);
    return { url, signInLink: madeToken && `${pageUrl}/#token=${madeToken}`, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A refusal or a fault of the system says all in its message; only a bug needs its stack. */
const loggedError = (error: NodeJS.ErrnoException): unknown =>
  error instanceof Refusal || error?.syscall ? error.message : stdSerializers.err(error);

/** Each kind of source is loaded only when it is used, which keeps the start quick and the memory small. */
async function sourcesOf({ dataDir, samples, clusters }: Config): Promise<Source[]> {
  const sources: Source[] = [];
  if (samples) {
    const [{ EngineSource }, { SAMPLE_JOBS }] = await Promise.all([
      import('../engine/source.js'),
      import('../samples/index.js'),
    ]);
    sources.push(new EngineSource({ dataDir, jobs: SAMPLE_JOBS, autoStart: true }));
  }
  for (const cluster of clusters) sources.push(new (await import('../flink/source.js')).FlinkSource(cluster));
  return sources;
}

/** Kept, so that browsers and Prometheus stay signed in through a restart. Deleting the file makes a new one. */
function storedToken(dataDir: string): string {
  const file = join(dataDir, 'token');
  const held = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  if (held) return held;
  const token = randomBytes(24).toString('base64url');
  writeFileSync(file, token, { mode: 0o600 });
  return token;
}

function localUrl(host: string, { port }: AddressInfo): string {
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}
