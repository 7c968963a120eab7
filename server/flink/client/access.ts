import { readFileSync } from 'node:fs';
import { createSecureContext, type SecureContextOptions } from 'node:tls';
import { flinkText } from '../../text/flink.js';
import { refusal } from '../../text/refusal.js';
import type { ClusterConfig } from '../cluster-config.js';
import { codeOf } from './faults.js';

/** How to reach a cluster. Only `address` may be shown, logged or stored. */
export interface Access {
  /** The origin and the base path, with no closing slash. */
  address: string;
  origin: string;
  /** Added to every request, since some gateways route or sign in by it. */
  query: string;
  authorization?: string;
  trust: Pick<SecureContextOptions, 'ca'>;
  identity: Pick<SecureContextOptions, 'cert' | 'key' | 'passphrase'>;
}

export const isWebUrl = ({ protocol }: URL): boolean => protocol === 'http:' || protocol === 'https:';

/** Throws a Refusal for a configuration that cannot work. */
export function accessOf(config: ClusterConfig): Access {
  const url = urlOf(config);
  return {
    address: url.origin + url.pathname.replace(/\/$/, ''),
    origin: url.origin,
    query: url.search,
    authorization: authorizationOf(config, url),
    trust: { ca: config.caFile === undefined ? undefined : readCertificates(config.caFile) },
    identity: identityOf(config),
  };
}

/** Also takes `host:port`, and an address copied from Flink's own page with its `#/overview`. */
function urlOf({ name, url: typed }: ClusterConfig): URL {
  const text = typed.includes('://') ? typed.trim() : `http://${typed.trim()}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An unescaped password such as `12/34` parses as a port and a path, and would then be shown.
  if (url && isWebUrl(url) && !`${url.pathname}${url.search}${url.hash}`.includes('@')) return url;
  throw refusal('invalid', flinkText, (t) => t.badUrl(name));
}

function authorizationOf({ name, username, password, token }: ClusterConfig, url: URL): string | undefined {
  const basic = `${username ?? decoded(url.username, name)}:${password ?? decoded(url.password, name)}`;
  if (token === undefined) return basic === ':' ? undefined : `Basic ${Buffer.from(basic).toString('base64')}`;
  if (basic !== ':') throw refusal('invalid', flinkText, (t) => t.twoCredentials(name));
  if (!/^[!-~]+$/.test(token.trim())) throw refusal('invalid', flinkText, (t) => t.badToken(name));
  return `Bearer ${token.trim()}`;
}

function decoded(part: string, cluster: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw refusal('invalid', flinkText, (t) => t.badUrl(cluster));
  }
}

function identityOf({ name, certFile, keyFile, keyPassphrase }: ClusterConfig): Access['identity'] {
  if (certFile === undefined && keyFile === undefined) return {};
  if (!certFile || !keyFile) throw refusal('invalid', flinkText, (t) => t.halfCertificate(name));
  const identity = { cert: readCertificates(certFile), key: readPem(keyFile), passphrase: keyPassphrase };
  try {
    createSecureContext(identity);
  } catch (error) {
    throw refusal('invalid', flinkText, (t) => t.badCertificate(name, codeOf(error)));
  }
  return identity;
}

function readCertificates(file: string): Buffer {
  const pem = readPem(file);
  if (pem.includes('CERTIFICATE-----')) return pem;
  throw refusal('invalid', flinkText, (t) => t.notCertificate(file));
}

function readPem(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw refusal('invalid', flinkText, (t) => t.unreadableFile(file, codeOf(error)));
  }
}
