import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { lockDataDir } from '../../server/app/data-dir.js';
import { EngineSource } from '../../server/engine/source.js';
import { KEPT_OUTPUT_FILES } from '../../server/engine/storage/output-folder.js';
import ledger from '../../server/samples/ledger.js';
import { cli, scratchDir } from '../support/server.js';
import { FROM_SOURCE } from '../support/server-process.js';
import { checkLedger, committedFiles } from './ledger-output.js';
import { seededRandom } from './simulation/scheduler.js';

// The long form: KILLS=200 npx vitest run test/engine/run.test.ts -t 'kill -9'
const KILLS = Number(process.env.KILLS ?? 20);
const KILLS_PER_JOB = 20;

const EC = 'execution.checkpointing.';
const define = (options: Record<string, unknown>) =>
  Object.entries(options).flatMap(([key, value]) => ['-D', `${key}=${value}`]);
const OFTEN = define({ [`${EC}interval`]: '10ms', [`${EC}min-pause`]: 0 });

function launch(args: string[]) {
  const child = spawn(process.execPath, [...FROM_SOURCE, 'run', ...args], { env: { ...process.env, LC_ALL: 'C' } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  let log = '';
  const checkpointed = new Promise((resolve) => {
    exited.then(resolve);
    child.stderr.on('data', (text) => {
      log += text;
      if (log.includes('completed')) resolve(undefined);
    });
  });
  return { child, exited, checkpointed, log: () => log };
}

test(`kill -9 at ${KILLS} random moments: every record is committed once`, { timeout: KILLS * 30_000 }, async () => {
  const random = seededRandom(1);
  let startUpMs = 0;
  for (let killed = 0; killed < KILLS; killed += KILLS_PER_JOB) {
    const dataDir = scratchDir();
    const output = join(dataDir, 'output', 'ledger');
    const command = () => {
      const [unaligned, incremental] = [random.chance(0.5), random.chance(0.5)];
      const options = { [`${EC}unaligned.enabled`]: unaligned, [`${EC}incremental`]: incremental };
      return [
        'ledger',
        '--data-dir',
        dataDir,
        ...OFTEN,
        ...define({ ...options, 'parallelism.default': 1 + random.below(3) }),
      ];
    };
    for (let kill = 0; kill < Math.min(KILLS_PER_JOB, KILLS - killed); kill++) {
      const launchedAt = performance.now();
      const { child, exited, checkpointed, log } = launch([...command(), '--records', '1000000000']);
      // Most kills come among checkpoints. Some come late in the start-up, when the job is restoring.
      if (kill > 0 && random.chance(0.25)) await sleep(startUpMs * (0.6 + 0.4 * random.next()));
      else {
        await checkpointed;
        startUpMs = performance.now() - launchedAt;
        await sleep(random.below(40));
      }
      child.kill('SIGKILL');
      expect(await exited, log()).toEqual([null, 'SIGKILL']);
    }
    // A job that is asked for too little says how far it has got. The last run goes a little further than that.
    const { stderr } = await cli(['run', ...command(), '--records', '1']);
    const records = Number(/record ([\d,]+)/.exec(stderr)![1]!.replaceAll(',', '')) + 1001;
    expect(await cli(['run', ...command(), '--records', String(records)])).toMatchObject({ code: 0 });
    checkLedger(output, records);
    expect(readdirSync(output).sort()).toEqual(committedFiles(output));
  }
});

test('it finishes, then does nothing, then goes on when asked for more; history holds its checkpoints', async () => {
  const dataDir = scratchDir();
  const output = join(dataDir, 'output', 'ledger');
  const run = (records: number) =>
    cli(['run', 'ledger', '--records', String(records), '--data-dir', dataDir, '-D', `${EC}enabled=false`]);
  expect(await run(5003)).toMatchObject({
    code: 0,
    stdout: `ledger has finished: 5,003 records.\nOutput is in ${output}\n`,
  });
  const files = readdirSync(output);
  expect(await run(5003)).toMatchObject({ code: 0, stdout: expect.stringContaining('already finished'), stderr: '' });
  expect(readdirSync(output)).toEqual(files);
  await run(6000);
  checkLedger(output, 6000);
  const exported = await cli(['export', 'ledger', '--format', 'csv', '--data-dir', dataDir]);
  expect(exported.stdout.match(/COMPLETED/g)).toHaveLength(2);
});

test('Ctrl-C suspends it, and --from starts elsewhere from its checkpoint', async () => {
  const [dataDir, otherDir] = [scratchDir(), scratchDir()];
  const { child, exited, checkpointed } = launch(['ledger', '--data-dir', dataDir, ...OFTEN]);
  await checkpointed;
  child.kill('SIGINT');
  expect(await exited).toEqual([130, null]);
  const committed = checkLedger(join(dataDir, 'output', 'ledger'));
  const checkpoints = join(dataDir, 'state', 'ledger.run', 'checkpoints');
  const from = join(checkpoints, readdirSync(checkpoints).find((name) => name.startsWith('chk-'))!, '_metadata');
  const records = 4 * committed + 100_000;
  const args = ['run', 'ledger', '--from', from, '--records', String(records), '--data-dir', otherDir];
  expect(await cli([...args, '-D', 'parallelism.default=3'])).toMatchObject({ code: 0 });
  const output = join(otherDir, 'output', 'ledger');
  const lines = committedFiles(output).flatMap((name) =>
    readFileSync(join(output, name), 'utf8').trimEnd().split('\n'),
  );
  expect(committed + lines.length).toBe(records);
  expect((await cli(args)).stdout).toContain('already finished');
  expect(existsSync(from)).toBe(true);
});

test('a server on the same data directory prunes its own output, and never that of `run`', async () => {
  const dataDir = scratchDir();
  await cli(['run', 'ledger', '--records', '2000', '--data-dir', dataDir]);
  const options = {
    ...ledger.options,
    'parallelism.default': '16',
    [`${EC}interval`]: '10 ms',
    [`${EC}min-pause`]: '0',
  };
  const source = new EngineSource({ dataDir, jobs: [{ ...ledger, options }], autoStart: true });
  await source.start({ emit: async () => {}, known: [], log: console });
  onTestFinished(() => source.stop());
  const served = source.controls({ name: 'ledger', flinkJobId: '' }).output!.directory!;
  await expect.poll(() => committedFiles(served)).not.toEqual([]);
  const [oldest] = committedFiles(served);
  await expect.poll(() => statSync(join(served, oldest!), { throwIfNoEntry: false })).toBeUndefined();
  expect(committedFiles(served).length).toBeGreaterThanOrEqual(KEPT_OUTPUT_FILES);
  checkLedger(join(dataDir, 'output', 'ledger'), 2000);
});

test('unique-visitors counts what a plain loop counts', async () => {
  const { default: job } = await import('../../server/samples/unique-visitors.js');
  const [dataDir, records] = [scratchDir(), 400_000];
  const visitors = new Set();
  for (let seq = 0, click = { key: 0 }; seq < records; seq++) {
    job.source.read(seq, click);
    visitors.add(click.key);
  }
  await cli(['run', 'unique-visitors', '--records', String(records), '--data-dir', dataDir]);
  const output = join(dataDir, 'output', 'unique-visitors');
  const totals = readdirSync(output).map((name) => JSON.parse(readFileSync(join(output, name), 'utf8')));
  const sum = (field: string) => totals.reduce((total, country) => total + country[field], 0);
  expect([sum('clicks'), sum('visitors')]).toEqual([records, visitors.size]);
});

test('bad input is refused by name', async () => {
  const dataDir = scratchDir();
  const refused = async (args: string[], message: string) => {
    const result = await cli(['run', ...args, '--data-dir', dataDir]);
    expect(result).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
    expect(result.stderr).not.toContain('    at ');
  };
  await refused(['ledgr'], 'unique-visitors, ledger, customer-profiles');
  await refused(['ledger', '--records', '1.5'], '--records must be a whole number');
  await refused(['ledger', '-D', 'interval'], 'key=value');
  await refused(['ledger', '-D', `${EC}interval=soon`], `${EC}interval`);
  expect(readdirSync(dataDir)).toEqual([]);
  await refused(['ledger', '--from', dataDir], '_metadata is missing');
  onTestFinished(lockDataDir(dataDir));
  await refused(['ledger'], dataDir);
});
