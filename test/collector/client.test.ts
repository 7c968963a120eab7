import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FlinkClient } from '../../server/flink/client/client.js';
import { MAX_REPLY_BYTES } from '../../server/flink/client/http.js';
import { readClusterOnce } from '../../server/flink/read-once.js';
import { StandInFlink } from '../support/flink-stand-in.js';
import { replayRecording } from '../support/recordings.js';
import { describeWith } from '../support/requirements.js';
import { scratchDir } from '../support/server.js';

async function standIn(options?) {
  const flink = await StandInFlink.start(options);
  onTestFinished(() => flink.close());
  return flink;
}

function ask(config, more = {}) {
  const client = new FlinkClient({ name: 'prod', timeoutMs: 60_000, ...config });
  onTestFinished(() => client.close());
  return client.request({ path: '/config', lane: 'control', read: (json) => json, ...more });
}

const VERSION = { 'flink-version': '1.20.1' };
const redirectTo = (location) => (response) => response.writeHead(307, { location }).end();
const basic = (pair) => `Basic ${btoa(pair)}`;

describe('addresses and credentials', () => {
  test.for(['', '/', '/#/job/running', '/?proxyapproved=true'])(
    'a base path ending in "%s" is kept',
    async (ending) => {
      const flink = await standIn({ basePath: '/proxy/application_1_0001' });
      expect(await ask({ url: flink.url + ending })).toEqual(VERSION);
    },
  );

  test.for([
    [{ username: 'ops', password: 'p:w' }, '', basic('ops:p:w')],
    [{}, 'ops:p%2Fw@', basic('ops:p/w')],
    [{ password: 'apart' }, 'ops@', basic('ops:apart')],
    [{ token: 'abc.def\n' }, '', 'Bearer abc.def'],
    [{}, '', undefined],
  ] as const)('%j with "%s" in the URL', async ([config, userInfo, header]) => {
    const flink = await standIn();
    await ask({ url: flink.url.replace('://', `://${userInfo}`), ...config });
    expect(flink.requests[0].headers.authorization).toBe(header);
  });

  test.for([
    [{ url: 'ftp://ops:hunter2@127.0.0.1' }, /not an http or https URL/],
    [{ url: 'http://127.0.0.1:12/hunter2@127.0.0.1' }, /%2F/],
    [{ url: 'http://ops:hunter2%@127.0.0.1' }, /%25/],
    [{ token: 'hunter2\r\nx: y' }, /token/],
    [{ token: 'hunter2', username: 'ops' }, /Give one/],
    [{ certFile: 'client.pem' }, /both certFile and keyFile/],
    [{ caFile: 'no-such.pem' }, /no-such.pem \(ENOENT\)/],
    [{ caFile: 'package.json' }, /no PEM certificate/],
  ] as const)('%j is refused without repeating the secret', ([config, cause]) => {
    const create = () => new FlinkClient({ name: 'prod', url: 'http://127.0.0.1', ...config });
    expect(create).toThrow(cause);
    expect(create).not.toThrow(/hunter2/);
  });

  test('credentials follow a redirect on the same host, and not to another', async () => {
    const [flink, other] = [await standIn(), await standIn()];
    flink.misbehave = (path) => redirectTo(path === '/config' ? '/moved' : `${other.url}/config`);
    expect(await ask({ url: flink.url, token: 'abc' })).toEqual(VERSION);
    const sent = [...flink.requests, ...other.requests].map(({ headers }) => headers.authorization);
    expect(sent).toEqual(['Bearer abc', 'Bearer abc', undefined]);
  });

  test('a POST is never redirected', async () => {
    const [flink, other] = [await standIn(), await standIn()];
    flink.misbehave = () => redirectTo(other.url);
    await expect(ask({ url: flink.url }, { body: {} })).rejects.toThrow(/HTTP 307/);
    expect(other.requests).toEqual([]);
  });
});

test('a reply may be as large as the limit, and no larger', async () => {
  const flink = await standIn();
  flink.misbehave = () => (response, proper) => response.end(proper.padEnd(MAX_REPLY_BYTES));
  expect(await ask({ url: flink.url })).toEqual(VERSION);
  flink.misbehave = () => (response, proper) => response.end(proper.padEnd(MAX_REPLY_BYTES + 1));
  await expect(ask({ url: flink.url })).rejects.toThrow(/over the limit of 32 MB/);
});

describeWith('openssl', 'TLS', () => {
  function selfSigned() {
    const [certFile, keyFile] = ['cert.pem', 'key.pem'].map((name) => join(scratchDir(), name));
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-out', certFile, '-keyout', keyFile], { stdio: 'ignore' });
    return { files: { certFile, keyFile }, pem: { cert: readFileSync(certFile), key: readFileSync(keyFile) } };
  }

  test("a private authority and a client certificate, which a redirect's other host never sees", async () => {
    const [server, client] = [selfSigned(), selfSigned()];
    const tls = { ...server.pem, ca: client.pem.cert, requestCert: true };
    const [flink, other] = [await standIn({ tls }), await standIn({ tls: { ...tls, rejectUnauthorized: false } })];
    const trusting = { url: flink.url, caFile: server.files.certFile };
    await expect(ask({ url: flink.url })).rejects.toThrow(/not trusted/);
    await expect(ask(trusting)).rejects.toThrow(/client certificate|failed before the reply/);
    expect(() => ask({ ...trusting, ...client.files, keyFile: server.files.keyFile })).toThrow(
      /cannot be used together/,
    );
    expect(await ask({ ...trusting, ...client.files })).toEqual(VERSION);

    flink.misbehave = () => redirectTo(other.url);
    other.misbehave =
      () =>
      (response, _proper, { socket }) =>
        response.end(JSON.stringify(socket.getPeerCertificate()));
    expect(await ask({ ...trusting, ...client.files })).toEqual({});
  });
});

describe('reading a cluster once', () => {
  test('gives the run first, then every row with its subtasks, and the load', async () => {
    const replay = await replayRecording('hot-key');
    onTestFinished(replay.close);
    const [run, ...events] = await readClusterOnce({ name: 'lab', url: replay.url });
    expect(run).toMatchObject({
      kind: 'run',
      name: 'unique-visitors',
      flinkVersion: '2.2.0',
      settings: { intervalMs: 5000 },
    });
    const rows = events.filter(({ kind }) => kind === 'checkpoint').map(({ checkpoint }) => checkpoint);
    expect(rows.map(({ operators }) => operators.flatMap(({ subtasks }) => subtasks).length)).toEqual(
      Array(7).fill(12),
    );
    const recordsIn = events.at(-1).load.operators[1].subtasks.map((subtask) => subtask.recordsIn);
    expect(Math.max(...recordsIn)).toBeGreaterThan(5 * Math.min(...recordsIn));
  });

  test('asks again while Flink has no metrics yet', async () => {
    const flink = await standIn();
    flink.submit({ operators: 1 });
    const isFirstAsk = (path) => path.endsWith('/backpressure') && flink.count(/backpressure/) === 1;
    flink.misbehave = (path) => (isFirstAsk(path) ? (response) => response.end('{"status":"deprecated"}') : undefined);
    const events = await readClusterOnce({ name: 'lab', url: flink.url });
    expect(events.at(-1).load.operators[0].subtasks[0].busyRatio).toBe(0.25);
  });

  test('says so where nothing is listening', async () => {
    const flink = await standIn();
    await flink.close();
    await expect(readClusterOnce({ name: 'lab', url: flink.url })).rejects.toThrow(
      `Nothing is listening at ${flink.url}.`,
    );
  });
});
