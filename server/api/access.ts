import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';
import { fastifyCookie } from '@fastify/cookie';
import type { ServerStatus } from '../model/views.js';
import { plainLine } from '../text/format.js';
import { refusal } from '../text/refusal.js';
import { serverText } from '../text/server.js';

export type Role = ServerStatus['role'];

export interface AccessOptions {
  /** The address that the server listens on. */
  host: string;
  publicUrl?: URL;
  /** Absent only where the server is for this machine alone. */
  token?: string;
  readToken?: string;
}

export const TOKEN_COOKIE = 'checkpoint_lens_token';

export const isLoopback = (host: string): boolean =>
  ['localhost', '::1', '[::1]'].includes(host) || (isIPv4(host) && host.startsWith('127.'));

/** The public URL's path, with no slash at its end. */
export const subPathOf = ({ publicUrl }: AccessOptions): string => publicUrl?.pathname.replace(/\/+$/, '') ?? '';

/**
 * Refuses what another site's page could make a browser send. On loopback a foreign Host means DNS rebinding.
 * Beyond it the server has names that it cannot know, and there the token, which no other site holds, is the guard.
 */
export function refuseForeign(options: AccessOptions, { host = '', origin }: IncomingHttpHeaders): void {
  const addressed = URL.parse(`http://${host}`);
  const isOurs = (hostname: string): boolean =>
    !isLoopback(options.host) || isLoopback(hostname) || hostname === options.publicUrl?.hostname;
  if (!addressed || !isOurs(addressed.hostname)) {
    throw refusal('forbidden', serverText, (text) => text.foreignHost(plainLine(host)));
  }
  if (origin !== undefined && origin !== options.publicUrl?.origin && URL.parse(origin)?.host !== addressed.host) {
    throw refusal('forbidden', serverText, (text) => text.foreignOrigin(plainLine(origin)));
  }
}

/** The role that a token gives, or a Refusal. */
export function roleOfToken({ token, readToken }: AccessOptions, given: string | undefined): Role {
  if (token === undefined || matches(token, given)) return 'admin';
  if (matches(readToken, given)) return 'reader';
  throw refusal('unauthorized', serverText, (text) => text.tokenNeeded);
}

export function roleOf(options: AccessOptions, { authorization, cookie }: IncomingHttpHeaders): Role {
  const bearer = /^bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
  return roleOfToken(options, bearer ?? fastifyCookie.parse(cookie ?? '')[TOKEN_COOKIE]);
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

const matches = (expected: string | undefined, given: string | undefined): boolean =>
  expected !== undefined && given !== undefined && timingSafeEqual(digest(expected), digest(given));
