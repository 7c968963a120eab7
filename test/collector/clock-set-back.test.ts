import { expect, test } from 'vitest';
import { watching } from './watching.js';

test('facts replace those that were stored before our clock was set back', async (context) => {
  const { flink, history, watch, runs } = await watching(context);
  const job = flink.submit();
  const run = { source: 'prod', flinkJobId: job.id, startedAt: job.startedAt };
  await history.record([
    { kind: 'run', run, observedAt: Date.now() + 5 * 3_600_000, name: 'orders', state: 'RUNNING' },
  ]);
  job.enter('CANCELED');
  await watch();
  await expect.poll(runs).toMatchObject([{ state: 'CANCELED' }]);
});
