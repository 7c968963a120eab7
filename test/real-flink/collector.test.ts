import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { QUICK_START, startFlink } from '../support/flink.js';
import { describeWith } from '../support/requirements.js';
import { cli, scratchDir } from '../support/server.js';
import { FROM_SOURCE, startServerProcess } from '../support/server-process.js';

const JOB = '/jobs/unique-visitors';
const TRIGGERED = /Triggering checkpoint (\d+) \(type=.*\) @ (\d+) for job/g;
const COMPLETED = /Completed checkpoint (\d+) for job \w+ \((\d+) bytes/g;

const keyOf = ({ id, triggerTimestamp }) => `${id}-${triggerTimestamp}`;

/** Read here and not by the product's own log reader, so that it is a second opinion. */
function checkpointsIn(log) {
  const sizes = new Map([...log.matchAll(COMPLETED)].map(([, id, bytes]) => [id, Number(bytes)]));
  return [...log.matchAll(TRIGGERED)].map(([, id, at]) => ({
    id: +id,
    triggerTimestamp: +at,
    stateSize: sizes.get(id),
  }));
}

const newestIdOf = (flink) => checkpointsIn(flink.log()).at(-1)?.id ?? 0;

function expectRowsToMatch(rows, logged) {
  const byKey = new Map(logged.map((checkpoint) => [keyOf(checkpoint), checkpoint]));
  expect(new Set(rows.map(keyOf)).size, 'none doubled').toBe(rows.length);
  for (const row of rows) {
    expect(byKey.has(keyOf(row)), `${keyOf(row)} is in the log`).toBe(true);
    if (row.status === 'IN_PROGRESS') continue;
    const { stateSize } = byKey.get(keyOf(row));
    expect(row.status).toBe(stateSize === undefined ? 'FAILED' : 'COMPLETED');
    // The log also counts the few bytes of the source's coordinator, which the statistics leave out.
    if (stateSize !== undefined) expect(stateSize - row.stateSize).toSatisfy((bytes) => bytes >= 0 && bytes < 100);
  }
}

describeWith('flink', 'watching a real Flink', () => {
  test.for([
    ['1.20.1', 'the same job id', ['$internal.pipeline.job-id=ffffffff8e2d96d90000000000000000']],
    ['2.2.0', 'a new job id', []],
  ] as const)(
    "on %s, redeployed under %s, history equals Flink's log",
    { timeout: 480_000 },
    async ([version, , idArgs]) => {
      const dir = scratchDir();
      const [dataDir, crashFile] = [join(dir, 'data'), join(dir, 'crash')];
      const args = [
        ...idArgs,
        'execution.checkpointing.interval=500ms',
        'execution.checkpointing.num-retained=100',
        `execution.checkpointing.savepoint-dir=file://${dir}/savepoints`,
        `crashFile=${crashFile}`,
      ];
      const launch = async (options) => {
        const flink = await startFlink({ version, jvmOptions: QUICK_START, ...options });
        onTestFinished(flink.stop);
        return flink;
      };
      const first = await launch({ args, stateDir: join(dir, 'state') });
      const serve = async () => {
        const started = await startServerProcess(['--flink', `lab=${first.url}`, '--allow-triggers'], {
          program: FROM_SOURCE,
          dataDir,
        });
        onTestFinished(() => void started.stop('SIGKILL'));
        return started;
      };
      let server = await serve();
      const rows = async () => (await server.api(`${JOB}/checkpoints?limit=1000`)).checkpoints ?? [];
      const incidents = async (kind) =>
        (await server.api(`${JOB}/incidents`)).incidents.filter((one) => one.kind === kind);
      const caughtUpWith = async (flink, further = 1) => {
        const id = newestIdOf(flink) + further;
        const isHeld = (row) => row.id >= id && flink.log().includes(`@ ${row.triggerTimestamp} `);
        await expect.poll(async () => (await rows()).some(isHeld), { interval: 250 }).toBe(true);
      };

      // Watching, and snapshots on demand.
      await caughtUpWith(first, 4);
      const manual = await server.api(`${JOB}/commands`, { kind: 'checkpoint' });
      const savepoint = await server.api(`${JOB}/commands`, { kind: 'savepoint' });
      expect(manual.checkpointId).toBeGreaterThan(0);
      expect(existsSync(join(new URL(savepoint.path).pathname, '_metadata'))).toBe(true);

      // A task fails.
      writeFileSync(crashFile, '');
      await expect.poll(() => incidents('exception')).toMatchObject([{ name: 'java.lang.IllegalStateException' }]);
      await expect.poll(() => incidents('restore')).toHaveLength(1);
      await caughtUpWith(first, 2);

      // The collector is killed, and stays down for longer than Flink's history lasts.
      await server.stop('SIGKILL');
      const downAt = newestIdOf(first);
      await expect.poll(() => newestIdOf(first)).toBeGreaterThan(downAt + 13);
      server = await serve();
      await caughtUpWith(first, 2);

      // Flink is killed, and the job starts again from the last path seen, so it uses some ids a second time.
      await first.stop();
      await expect
        .poll(async () => (await server.api('/status')).sources.find(({ name }) => name === 'lab').state)
        .toBe('unreachable');
      const lastPath = (await rows()).find(({ status }) => status === 'COMPLETED').externalPath;
      const second = await launch({ args: [...args, `execution.savepoint.path=${lastPath}`], port: first.port });
      await expect.poll(() => newestIdOf(second)).toBeGreaterThan(0);
      await caughtUpWith(second, 12);
      const loggedBeforeEnd = checkpointsIn(second.log());
      await caughtUpWith(second);
      await second.stop();

      const { runs } = await server.api(`${JOB}/runs`);
      expect(runs.map(({ state }) => state)).toEqual(['RUNNING', 'UNKNOWN']);
      expect(runs[0]).toMatchObject({ flinkVersion: version, settings: { intervalMs: 500, numRetained: 100 } });
      const [watched, gaps] = [await rows(), await incidents('gap')];
      const logged = [first, second].flatMap((flink) => checkpointsIn(flink.log()));
      expectRowsToMatch(watched, logged);
      const held = new Set(watched.map(keyOf));
      for (const [run, checkpoints] of [
        [runs[1], checkpointsIn(first.log())],
        [runs[0], loggedBeforeEnd],
      ]) {
        const isInGap = ({ id }) =>
          gaps.some((gap) => gap.runId === run.id && id >= gap.firstId && id <= (gap.lastId ?? id));
        expect(checkpoints.filter((checkpoint) => held.has(keyOf(checkpoint)) === isInGap(checkpoint))).toEqual([]);
      }
      expect(gaps.map(({ cause }) => cause)).toEqual(expect.arrayContaining(['not-watching', 'jobmanager-lost']));
      expect(watched.find(({ type }) => type === 'SAVEPOINT').externalPath).toBe(savepoint.path);
      const { checkpoint } = await server.api(
        `${JOB}/checkpoints/${keyOf(watched.find(({ type }) => type === 'SAVEPOINT'))}`,
      );
      expect(checkpoint.operators.map(({ subtasks }) => subtasks.length)).toEqual([2, 2, 2]);

      // Flink's logs fill the gaps.
      const logFiles = [first, second].map((flink, place) => {
        writeFileSync(join(dir, `${place}.log`), flink.log());
        return join(dir, `${place}.log`);
      });
      expect(await cli(['import', ...logFiles, '--data-dir', dataDir])).toMatchObject({ code: 0 });
      await expect.poll(async () => (await rows()).map(keyOf).sort()).toEqual(logged.map(keyOf).sort());
      expectRowsToMatch(await rows(), logged);
      expect(await incidents('gap')).toEqual([]);
      expect((await server.api(`${JOB}/runs`)).runs).toHaveLength(2);
    },
  );
});
