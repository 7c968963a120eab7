import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { readClusterOnce } from '../../server/flink/read-once.js';
import { readOptions } from '../../server/model/read-settings.js';
import sample from '../../server/samples/unique-visitors.js';
import { QUICK_START, startFlink } from '../support/flink.js';
import { TESTED_VERSIONS } from '../support/flink-install.js';
import { describeWith } from '../support/requirements.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

describeWith('flink', 'the sample as Flink SQL', () => {
  test.for(TESTED_VERSIONS)("runs on Flink %s with the sample's settings", { timeout: 300_000 }, async (version) => {
    const flink = await startFlink({
      version,
      mainClass: 'SqlScript',
      sources: [here('SqlScript.java')],
      args: [`script=${here('../../deploy/flink/unique-visitors.sql')}`],
      jvmOptions: QUICK_START,
    });
    onTestFinished(flink.stop);
    await expect.poll(flink.log).toMatch(/Completed checkpoint 2 /);

    const events = await readClusterOnce({ name: 'sql', url: flink.url });
    expect(events[0]).toMatchObject({
      name: sample.name,
      state: 'RUNNING',
      settings: readOptions(sample.options).settings,
    });
    const { checkpoint } = events.findLast((event) => event.checkpoint?.status === 'COMPLETED');
    const [, visits, countries] = checkpoint.operators;
    expect(visits.stateSize).toBeGreaterThan(countries.stateSize);
    expect(countries.subtasks).toMatchObject([{ acknowledged: true }, { acknowledged: true }]);
  });
});
