import { expect, it } from 'vitest';
import { EngineSource } from '../../server/engine/source.js';
import uniqueVisitors from '../../server/samples/unique-visitors.js';
import { scratchDir, testServer } from '../support/server.js';

it('gives a sample job its advice in one request, and compares the new run with the old', async () => {
  const dataDir = scratchDir();
  const engine = new EngineSource({ dataDir, jobs: [uniqueVisitors], autoStart: true });
  const { api, services } = await testServer({ dataDir, sources: [engine] });
  await services.start('http://127.0.0.1');
  const [{ id }] = (await api.inject('/api/jobs')).json().jobs;
  const get = async (path) => (await api.inject(`/api/jobs/${id}${path}`)).json();
  await expect.poll(async () => (await get('/advice')).checkpoints.completed).toBeGreaterThan(1);

  const reply = await api.inject({ method: 'POST', url: `/api/jobs/${id}/advice/apply`, payload: { goal: 'general' } });

  expect(reply.json().settings).toMatchObject({ 'execution.checkpointing.interval': '1 min' });
  await expect
    .poll(async () => (await get('')).run.settings)
    .toMatchObject({ intervalMs: 60_000, retention: 'RETAIN_ON_CANCELLATION' });
  const comparison = await get('/comparison');
  expect(comparison).toMatchObject({ verdict: 'too-early', predicted: { checkpointsPerMinute: 1 } });
  expect(comparison.changes).toContainEqual(expect.objectContaining({ from: '3 s', to: '1 min' }));
  expect((await get('/advice?goal=general')).settings).toEqual({});
});
