import { io } from 'socket.io-client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testServer } from '../support/server.js';

const TOKENS = { token: 'full-token-0123456789', readToken: 'read-token-0123456789' };
const bearer = (token) => ({ authorization: `Bearer ${token}` });

async function listening(access) {
  const { api } = await testServer({ access });
  const url = await api.listen({ host: '127.0.0.1', port: 0 });
  return {
    api,
    url,
    statusOf: async (path, headers = {}, method = 'GET') =>
      (await api.inject({ method, url: path, headers })).statusCode,
    connects(extraHeaders, options = {}) {
      const socket = io(url, { extraHeaders, transports: ['websocket'], reconnection: false, ...options });
      onTestFinished(() => void socket.close());
      return new Promise((done) => socket.on('connect', () => done(true)).on('connect_error', () => done(false)));
    },
  };
}

describe('on loopback', () => {
  test('no token is needed, but a foreign Host or Origin is refused', async () => {
    const { statusOf, connects, url } = await listening({});
    expect(await statusOf('/api/jobs', { host: 'localhost:8090', origin: 'http://localhost:8090' })).toBe(200);
    expect(await statusOf('/api/jobs', { host: '[::1]:8090' })).toBe(200);
    expect(await connects({ origin: url })).toBe(true);
    const foreign = [
      { host: 'rebound.example' },
      { host: '127.0.0.1.rebound.example' },
      { origin: 'http://other.example' },
      { origin: 'http://localhost:1' },
      { origin: 'null' },
    ];
    for (const headers of foreign) {
      expect(await statusOf('/api/jobs', headers)).toBe(403);
      expect(await connects(headers)).toBe(false);
    }
    expect(await connects({ origin: 'http://other.example' }, { transports: ['polling'] })).toBe(false);
  });

  test('replies carry a content security policy', async () => {
    const { api } = await listening({});
    expect((await api.inject('/healthz')).headers['content-security-policy']).toContain("default-src 'self'");
  });
});

describe('with tokens', () => {
  test('every route but the health check and the sign-in needs one, and the read-only one changes nothing', async () => {
    const { api, statusOf, connects } = await listening({ host: '0.0.0.0', ...TOKENS });
    const routes = Object.entries(api.swagger().paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method.toUpperCase(), path.replace(/\{.*?\}/g, '1')]),
    );
    const open = [];
    const readerMayWrite = [];
    for (const [method, path] of [...routes, ['GET', '/%61pi/jobs'], ['GET', '/flink/jobs']]) {
      if ((await statusOf(path, bearer('wrong'), method)) !== 401) open.push(path);
      if (method !== 'GET' && (await statusOf(path, bearer(TOKENS.readToken), method)) !== 403)
        readerMayWrite.push(path);
    }
    expect(open.sort()).toEqual(['/api/session', '/healthz']);
    expect(readerMayWrite.sort()).toEqual(['/api/jobs/1/what-if', '/api/session']);
    expect(await statusOf('/metrics', { host: 'lens:8090', ...bearer(TOKENS.readToken) })).toBe(200);
    expect(await statusOf('/api/backups', bearer(TOKENS.token), 'POST')).toBe(200);
    expect([await connects({}), await connects(bearer(TOKENS.readToken))]).toEqual([false, true]);
  });

  test('behind a proxy, signing in sets a cookie for the sub-path, which the proxy may keep or strip', async () => {
    const { url, connects } = await listening({ publicUrl: new URL('https://ops.example.com/lens/'), ...TOKENS });
    const signIn = (token) =>
      fetch(`${url}/lens/api/session`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', origin: 'https://ops.example.com' },
        body: JSON.stringify({ token }),
      });
    expect((await signIn('wrong')).status).toBe(401);
    const setCookie = (await signIn(TOKENS.readToken)).headers.get('set-cookie');
    expect(setCookie).toMatch(/Path=\/lens; HttpOnly; Secure; SameSite=Strict/);
    const headers = { cookie: setCookie.split(';')[0] };
    for (const base of ['/lens', '']) {
      expect(await (await fetch(`${url}${base}/api/status`, { headers })).json()).toMatchObject({ role: 'reader' });
      expect(await connects(headers, { path: `${base}/socket.io` })).toBe(true);
    }
    expect(await (await fetch(`${url}/lens/jobs/any`)).text()).toContain('<base href="/lens/"');
  });
});
