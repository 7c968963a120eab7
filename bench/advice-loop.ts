// Takes the advisor's word on real Flink: runs a faulty job, applies the default advice, and runs it again.
// Then checks what-if against a real change of interval or pause. About 10 minutes; name cases to run only those.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FILL_IN } from '../server/advisor/recommend/remedies.js';
import { adviceFor, whatIfFor } from '../server/app/advice.js';
import { readClusterOnce } from '../server/flink/read-once.js';
import { openScratchHistory } from '../server/history/open.js';
import type { WhatIfRequest } from '../server/model/advice.js';
import type { History } from '../server/model/history.js';
import { readOptions, writeOptions } from '../server/model/read-settings.js';
import type { FlinkOptions } from '../server/model/settings.js';
import { median } from '../server/model/statistics.js';
import { type RunningFlink, startFlink } from '../test/support/flink.js';

interface Row {
  id: number;
  status: string;
  trigger_timestamp: number;
  end_to_end_duration: number;
}

interface Result {
  case: string;
  measured: string;
  target: string;
  met: boolean;
}

type Enough = (rows: Row[]) => boolean;

const LONGEST_RUN_MS = 150_000;
/** The job's state takes this long to fill. */
const WARM_UP_MS = 4000;

const failed = (rows: Row[]): number => rows.filter(({ status }) => status === 'FAILED').length;
const atLeast =
  (count: number): Enough =>
  (rows) =>
    rows.length >= count;
const warm = (rows: Row[]): Row[] =>
  rows.filter((row) => row.trigger_timestamp >= rows[0]!.trigger_timestamp + WARM_UP_MS);
const medianMs = (rows: Row[]): number | undefined =>
  median(rows.filter(({ status }) => status === 'COMPLETED').map((row) => row.end_to_end_duration));
const idleMs = (rows: Row[]): number[] =>
  rows
    .slice(1)
    .map((row, index) => row.trigger_timestamp - rows[index]!.trigger_timestamp - rows[index]!.end_to_end_duration);

type Judge = (before: Row[], after: Row[], timeoutMs: number) => Omit<Result, 'case'>;

const tenTimesFaster: Judge = (before, after, timeoutMs) => {
  const [from, to] = [medianMs(before) ?? timeoutMs, medianMs(after) ?? Infinity];
  return { measured: `median ${from} ms -> ${to} ms`, target: `${from / 10} ms`, met: to <= from / 10 };
};

const notBackToBack: Judge = (before, after) => {
  const [from, to] = [before, after].map((rows) => Math.min(...idleMs(warm(rows))));
  return { measured: `shortest rest ${from} ms -> ${to} ms`, target: 'over 250 ms', met: to! > 250 };
};

const noneFails: Judge = (before) => ({
  measured: `${failed(before)} failed before`,
  target: 'fault seen',
  met: failed(before) > 0,
});

const LOOPS: Record<string, { enough: Enough; judge: Judge }> = {
  'slow-writer': { enough: atLeast(5), judge: tenTimesFaster },
  'slow-writer-expiring': { enough: atLeast(5), judge: tenTimesFaster },
  'one-second-every-500ms': { enough: atLeast(14), judge: notBackToBack },
  'one-second-tight-timeout': { enough: atLeast(6), judge: noneFails },
  'jobmanager-storage-cap': { enough: (rows) => failed(rows) >= 3, judge: noneFails },
};

const WHAT_IFS: Record<string, { from: string; changes: WhatIfRequest[] }> = {
  'what-if-interval': {
    from: 'one-second-every-3s',
    changes: [
      { intervalMs: 1500, minPauseMs: 0 },
      { intervalMs: 500, minPauseMs: 0 },
    ],
  },
  'what-if-pause': { from: 'one-second-every-500ms', changes: [{ minPauseMs: 700 }, { minPauseMs: 2000 }] },
};

function labCase(name: string): { version: string; args: string[] } {
  const lines = readFileSync(new URL('../test/recordings/index.tsv', import.meta.url), 'utf8').split('\n');
  const [, version, , , args] = lines.find((line) => line.startsWith(`${name}\t`))!.split('\t');
  return { version: version!, args: args!.trim().split(' ') };
}

/** Runs a case with these options on top, until it has finished enough checkpoints. */
async function run<Extra>(
  name: string,
  options: FlinkOptions,
  enough: Enough,
  then: (flink: RunningFlink) => Promise<Extra>,
): Promise<[Row[], Extra]> {
  const { version, args } = labCase(name);
  const flink = await startFlink({
    version,
    args: [...args, ...Object.entries(options).map((pair) => pair.join('='))],
  });
  try {
    const seen = new Map<number, Row>();
    const rows = (): Row[] => [...seen.values()].sort((a, b) => a.id - b.id);
    for (const end = Date.now() + LONGEST_RUN_MS; !enough(rows()); await sleep(1000)) {
      if (Date.now() > end) throw new Error(`${name} finished only ${seen.size} checkpoints`);
      const { history = [] } = await flink.get(`/jobs/${flink.jobId}/checkpoints`);
      for (const row of history) if (row.status !== 'IN_PROGRESS') seen.set(row.id, row);
    }
    return [rows(), await then(flink)];
  } finally {
    await flink.stop();
  }
}

async function consult<Answer>(
  flink: RunningFlink,
  ask: (history: History, jobId: string) => Promise<Answer>,
): Promise<Answer> {
  const history = await openScratchHistory();
  try {
    const [change] = await history.record(await readClusterOnce({ name: 'lab', url: flink.url }));
    return await ask(history, change!.jobId);
  } finally {
    await history.close();
  }
}

/** Flink echoes any key in its configuration, known or not, so each setting is looked for in its effect. */
async function notInEffect(flink: RunningFlink, options: FlinkOptions): Promise<string[]> {
  const { run } = (await consult(flink, (history, jobId) => history.job(jobId)))!;
  const { storage = '', ...reported } = run.settings;
  const vertex = run.operators.at(-1)!.id;
  const metrics: { id: string }[] = await flink.get(`/jobs/${flink.jobId}/vertices/${vertex}/metrics`);
  const inEffect: Record<string, unknown> = {
    ...reported,
    storage: /FileSystem/.test(storage) ? 'filesystem' : storage,
    bufferDebloat: metrics.some(({ id }) => id.endsWith('debloatedBufferSize')),
    restartStrategy: /strategy ExponentialDelay/.test(flink.log()) && reported.restartStrategy,
  };
  return Object.entries(readOptions(options).settings)
    .filter(([field, value]) => inEffect[field] !== value)
    .map(([field]) => field);
}

async function closeLoop(name: string, directory: string): Promise<Result[]> {
  const { enough, judge } = LOOPS[name]!;
  const [before, advice] = await run(name, {}, enough, (flink) =>
    consult(flink, (history, jobId) => adviceFor(history, jobId, {}, 'en')),
  );
  const options = Object.fromEntries(
    Object.entries(advice.settings).map(([key, value]) => [key, value.replace(FILL_IN, directory)]),
  );
  console.error(`${name}: ${advice.findings[0]?.cause}`, options);
  // As many checkpoints as before, so that a fault that takes time to come has that time.
  const [after, ignored] = await run(name, options, atLeast(before.length + 1), (flink) => notInEffect(flink, options));
  return [
    { case: name, ...judge(before, after, advice.config.timeoutMs!) },
    { case: name, measured: `${failed(after)} of ${after.length} failed after`, target: '0', met: failed(after) === 0 },
    {
      case: name,
      measured: `not in effect: ${ignored.join(', ') || 'none'}`,
      target: 'none',
      met: ignored.length === 0,
    },
  ];
}

async function checkWhatIf(name: string): Promise<Result[]> {
  const { from, changes } = WHAT_IFS[name]!;
  const enough: Enough = (rows) => warm(rows).length >= 7;
  const [, predictions] = await run(from, {}, enough, (flink) =>
    consult(flink, (history, jobId) => Promise.all(changes.map((change) => whatIfFor(history, jobId, change, 'en')))),
  );
  const results: Result[] = [];
  for (const [index, change] of changes.entries()) {
    const [all] = await run(from, writeOptions(change), enough, async () => undefined);
    const rows = warm(all);
    const actual = ((rows.length - 1) * 60_000) / (rows.at(-1)!.trigger_timestamp - rows[0]!.trigger_timestamp);
    const predicted = predictions[index]!.proposed!.checkpointsPerMinute!;
    const error = Math.abs(predicted / actual - 1);
    const measured = `predicted ${predicted.toFixed(1)}/min, got ${actual.toFixed(1)}: ${(100 * error).toFixed(1)}% off`;
    results.push({ case: `${from} to ${JSON.stringify(change)}`, measured, target: '10%', met: error <= 0.1 });
  }
  return results;
}

const cases = [...Object.keys(LOOPS), ...Object.keys(WHAT_IFS)];
const names = process.argv.length > 2 ? process.argv.slice(2) : cases;
if (names.some((name) => !cases.includes(name))) throw new Error(`The cases are ${cases.join(', ')}`);

const directory = mkdtempSync(join(tmpdir(), 'advice-loop-'));
const results: Result[] = [];
try {
  for (const name of names)
    results.push(...(await (name in LOOPS ? closeLoop(name, `lab://${directory}`) : checkWhatIf(name))));
} finally {
  rmSync(directory, { recursive: true, force: true });
  console.table(results);
}
process.exitCode = results.every(({ met }) => met) ? 0 : 1;
