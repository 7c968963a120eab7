import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MAX_IMPORTS_AT_ONCE, MAX_UPLOAD_BYTES } from '../../server/api/routes/imports.js';
import { importFiles } from '../../server/app/import-files.js';
import { MAX_FILES } from '../../server/flink/files/limits.js';
import { recordedLog } from '../support/recordings.js';
import { cli, scratchDir, testServer } from '../support/server.js';
import { goodCheckpoint, JOB, lastReplies, line, OTHER_JOB, saved, switched, T0, troubledLog } from './support.js';

const checkpoints = (from: number, to: number, job = JOB) =>
  Array.from({ length: to - from + 1 }, (_, index) => goodCheckpoint(from + index, job)).join('');

async function importer() {
  const server = await testServer();
  const { history } = server.services.lens;
  return { ...server, history, add: (...files) => importFiles(server.record, files, { history }) };
}

test('records a log of many batches, and nothing more the second time', async () => {
  const { history, record, add } = await importer();
  const log = saved(troubledLog() + checkpoints(4, 2500) + checkpoints(1, 700, OTHER_JOB));
  const progress = [];
  const first = await importFiles(record, [log], { history, onProgress: (step) => progress.push(step) });
  expect(first.jobs).toMatchObject([{ name: 'orders', added: 2500 }, { added: 700 }]);
  expect(progress).toContainEqual({ phase: 'reading', share: 1 });
  expect(progress.at(-1)).toEqual({ phase: 'recording', share: 1 });

  const held = async () => [await history.jobs(), await history.runs('orders'), await history.incidents('orders', {})];
  const before = await held();
  expect((await add(log)).jobs).toEqual(first.jobs.map((job) => ({ ...job, added: 0, updated: 0 })));
  expect(await held()).toEqual(before);
});

test('records nothing when a later file, or the end of a gzipped one, is bad', async () => {
  const { history, add } = await importer();
  const log = checkpoints(1, 30_000);
  await expect(add(saved(lastReplies('hot-key').archive), saved('notes'))).rejects.toThrow('is not recognised');
  await expect(add(saved(gzipSync(log).subarray(0, -20)))).rejects.toThrow('is cut short');
  expect(await history.jobs()).toEqual([]);
});

test('passes on a failure to record', async () => {
  const { record, close } = await testServer();
  let calls = 0;
  const closing = async (events) => {
    if (++calls === 3) await close();
    return record(events);
  };
  await expect(importFiles(closing, [saved(checkpoints(1, 5000))])).rejects.toMatchObject({ kind: 'unavailable' });
});

test.each(['archive first', 'log first', 'together'])(
  "joins a job's archive and log into one run: %s",
  async (order) => {
    const { history, add } = await importer();
    const { archive, bodies } = lastReplies('crash-loop');
    const files = [saved(archive), { path: recordedLog('crash-loop'), name: 'log' }];
    if (order === 'together') await add(...files);
    else for (const file of order === 'log first' ? files.reverse() : files) await add(file);

    const [job, ...others] = await history.jobs();
    expect(others).toEqual([]);
    expect(await history.runs(job!.id)).toMatchObject([{ settings: { intervalMs: 2000 }, counts: { restored: 6 } }]);
    const { checkpoints: rows } = await history.checkpoints(job!.id, { sort: 'oldest' });
    expect(rows.map(({ id }) => id)).toEqual(Array.from({ length: 26 }, (_, index) => index + 1));
    const { id, end_to_end_duration } = JSON.parse(bodies.get('/checkpoints')!).history[0];
    expect(rows[id - 1]).toMatchObject({ origin: 'statistics', endToEndDuration: end_to_end_duration });
    const incidents = await history.incidents(job!.id, {});
    const count = (wanted: string) => incidents.filter(({ kind }) => kind === wanted).length;
    expect([count('exception'), count('restore')]).toEqual([6, 6]);
  },
);

test('keeps namesakes that ran at the same time apart, and joins those that ran in turn', async () => {
  const { add } = await importer();
  const named = (job: string, name: string) => line(0, switched('CREATED', 'RUNNING', job, name));
  const together = named(JOB, 'twins') + named(OTHER_JOB, 'twins') + checkpoints(1, 3) + checkpoints(1, 3, OTHER_JOB);
  expect((await add(saved(together))).jobs.map(({ added }) => added)).toEqual([3, 3]);
  const [first, second] = ['a'.repeat(32), 'b'.repeat(32)];
  const later = line(35_000, switched('CREATED', 'RUNNING', second, 'relay')) + checkpoints(4, 5, second);
  expect((await add(saved(named(first, 'relay') + checkpoints(1, 3, first) + later))).jobs).toMatchObject([
    { added: 5 },
  ]);
});

describe('POST /api/imports', () => {
  async function upload(api, files: Record<string, string | Buffer>, headers = {}, cut = 0) {
    const form = new FormData();
    for (const [name, content] of Object.entries(files)) form.append('files', new Blob([content]), name);
    const encoded = new Response(form);
    const payload = Buffer.from(await encoded.arrayBuffer());
    return api.inject({
      method: 'POST',
      url: '/api/imports',
      headers: { 'content-type': encoded.headers.get('content-type'), ...headers },
      payload: payload.subarray(0, payload.length - cut),
    });
  }

  test('imports files of several kinds at once', async () => {
    const { api } = await testServer();
    const reply = await upload(api, {
      '../jobmanager.log.gz': gzipSync(troubledLog()),
      archive: lastReplies('hot-key').archive,
    });
    expect(
      reply
        .json()
        .jobs.map(({ name }) => name)
        .sort(),
    ).toEqual(['orders', 'unique-visitors']);
    expect((await api.inject('/api/jobs/orders')).json().latest).toMatchObject({
      completed: { externalPath: `s3://bucket/checkpoints/${JOB}/chk-3` },
      failed: { triggerTimestamp: T0 + 20_000 },
    });
  });

  test("names the file that it refuses, in the reader's language", async () => {
    const { api } = await testServer();
    const reply = await upload(api, { 'a.log': troubledLog(), '笔记.txt': 'notes' }, { 'accept-language': 'zh-CN' });
    expect([reply.statusCode, reply.json().message]).toEqual([400, expect.stringContaining('无法识别 笔记.txt')]);
    expect((await api.inject('/api/jobs')).json().jobs).toEqual([]);
  });

  test('refuses an upload that is cut short, empty or not multipart', async () => {
    const { api } = await testServer();
    expect((await upload(api, { 'a.log': troubledLog() }, {}, 200)).json().message).toContain('cut short');
    expect((await upload(api, {})).statusCode).toBe(400);
    expect((await api.inject({ method: 'POST', url: '/api/imports', payload: {} })).json().message).toContain(
      'multipart',
    );
    expect((await api.inject('/api/jobs')).json().jobs).toEqual([]);
  });

  test('keeps to its limits of size and files', async () => {
    const { api } = await testServer();
    const files = (count: number) =>
      Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.log`, goodCheckpoint(1)]));
    expect((await upload(api, files(1), { 'content-length': MAX_UPLOAD_BYTES })).statusCode).toBe(200);
    expect((await upload(api, files(1), { 'content-length': MAX_UPLOAD_BYTES + 1 })).statusCode).toBe(413);
    expect((await upload(api, files(MAX_FILES))).statusCode).toBe(200);
    expect((await upload(api, files(MAX_FILES + 1))).statusCode).toBe(413);
  });

  test('refuses more imports at once than its limit, and takes them again afterwards', async () => {
    const { api } = await testServer();
    const send = async () => (await upload(api, { 'a.log': troubledLog() })).statusCode;
    const statuses = await Promise.all(Array.from({ length: MAX_IMPORTS_AT_ONCE + 1 }, send));
    expect([statuses.sort(), await send()]).toEqual([[...Array(MAX_IMPORTS_AT_ONCE).fill(200), 503], 200]);
  });
});

describe('the import command', () => {
  test('works beside a running server', async () => {
    const { api, dataDir } = await testServer();
    const { code, stdout } = await cli(['import', saved(troubledLog()).path, '--data-dir', dataDir]);
    expect([code, stdout]).toEqual([0, 'orders (orders): 3 checkpoints added, 0 updated\n']);
    expect((await api.inject('/api/jobs/orders/checkpoints')).json().checkpoints).toHaveLength(3);
  });

  test('leaves nothing behind for a file that it refuses', async () => {
    const dataDir = join(scratchDir(), 'data');
    const { code, stdout, stderr } = await cli(['import', saved('notes', 'notes.txt').path, '--data-dir', dataDir]);
    expect([code, stdout, existsSync(dataDir)]).toEqual([1, '', false]);
    expect(stderr).toContain('notes.txt is not recognised');
  });
});
