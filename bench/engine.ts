// The embedded engine against real Flink, in turn, on the same work. All four cases take about 15 minutes.
//   bench/engine.ts [1m] [10k] [10m] [text] [--only engine|flink] [--seconds 15]
import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { packageFile } from '../server/package-files.js';
import { FLINK_VERSION, flinkTrial } from './engine/flink-trial.js';
import type { Measured, Trial, Work } from './engine/work.js';

const CASES: Record<string, Work> = {
  '1m': { shape: 'counts', keys: 1_000_000 },
  '10k': { shape: 'counts', keys: 10_000 },
  '10m': { shape: 'counts', keys: 10_000_000 },
  text: { shape: 'profiles', keys: 1_000_000 },
};
const PACED = 100_000;
const MB = 1e6;

type Trials = Record<'full' | 'flatOut' | 'incremental', Measured>;

/** `target` bounds our figure as a multiple of Flink's, with 1 million counts. In the other cases the bound is 1. */
const FIGURES: { name: string; of(trials: Trials): number; target?: number; moreIsBetter?: boolean }[] = [
  { name: 'full checkpoint, ms', of: ({ full }) => full.checkpointMs, target: 0.5 },
  { name: 'incremental checkpoint, ms', of: ({ incremental }) => incremental.checkpointMs, target: 0.25 },
  { name: 'million records/s', of: ({ flatOut }) => flatOut.recordsPerSecond / 1e6, target: 2, moreIsBetter: true },
  { name: 'restore, ms', of: ({ flatOut }) => flatOut.restoreMs!, target: 0.25 },
  { name: 'memory, MB', of: ({ full }) => full.memoryBytes / MB, target: 0.5 },
  { name: 'sync phase, full, ms', of: ({ full }) => full.syncMs },
  { name: 'sync phase, incremental, ms', of: ({ incremental }) => incremental.syncMs },
  { name: 'full checkpoint, MB', of: ({ full }) => full.checkpointedBytes / MB },
  { name: 'incremental checkpoint, MB', of: ({ incremental }) => incremental.checkpointedBytes / MB },
];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, seconds: { type: 'string', default: '15' } },
});
const run = promisify(execFile);
const scratch = mkdtempSync(join(tmpdir(), 'engine-bench-'));

/** Run from source, each thread would carry a TypeScript loader, in its start-up time and in its memory. */
async function buildEngineTrial(): Promise<(trial: Trial) => Promise<Measured>> {
  await run('npx', ['tsc', '-p', packageFile('bench/engine'), '--outDir', scratch]);
  copyFileSync(packageFile('package.json'), join(scratch, 'package.json'));
  for (const name of ['node_modules', 'migrations']) symlinkSync(packageFile(name), join(scratch, name));
  const script = join(scratch, 'bench/engine/engine-trial.js');
  return async (trial) => JSON.parse((await run(process.execPath, [script, JSON.stringify(trial)])).stdout);
}

/** Processes in a row, each restored from the checkpoint that the one before has left. */
async function trialsOf(
  side: string,
  measure: (trial: Trial) => Promise<Measured>,
  work: Work,
): Promise<Trials | undefined> {
  if ((flags.only ?? side) !== side) return undefined;
  const directory = mkdtempSync(join(scratch, side));
  const trial = { ...work, directory, incremental: false, warmUpMs: 5000, measureMs: 1000 * Number(flags.seconds) };
  // At the paced rate, so many keys would take minutes to show up.
  if (work.keys > 10 * PACED) await measure({ ...trial, recordsPerSecond: 0, warmUpMs: 0, measureMs: 5000 });
  const full = await measure({ ...trial, recordsPerSecond: PACED });
  const flatOut = await measure({ ...trial, recordsPerSecond: 0 });
  const incremental = await measure({ ...trial, recordsPerSecond: PACED, incremental: true });
  rmSync(directory, { recursive: true });
  return { full, flatOut, incremental };
}

const rounded = (value: number | undefined): number | string =>
  Number.isFinite(value) ? Number(value!.toPrecision(3)) : '';

function tableOf(isMainCase: boolean, flink: Trials | undefined, engine: Trials | undefined): object {
  const rows = FIGURES.map(({ name, of, target, moreIsBetter }) => {
    const [theirs, ours] = [flink && of(flink), engine && of(engine)];
    const ratio = ours! / theirs!;
    const row = { [`Flink ${FLINK_VERSION}`]: rounded(theirs), engine: rounded(ours), ratio: rounded(ratio) };
    if (!target || Number.isNaN(ratio)) return [name, row];
    const bound = isMainCase ? target : 1;
    return [
      name,
      { ...row, target: `${moreIsBetter ? '≥' : '≤'} ${bound}`, met: moreIsBetter ? ratio >= bound : ratio <= bound },
    ];
  });
  return Object.fromEntries(rows);
}

try {
  const engineTrial = await buildEngineTrial();
  for (const name of positionals.length > 0 ? positionals : Object.keys(CASES)) {
    const work = CASES[name];
    if (!work) throw new Error(`The cases are ${Object.keys(CASES).join(', ')}.`);
    const [flink, engine] = [await trialsOf('flink', flinkTrial, work), await trialsOf('engine', engineTrial, work)];
    console.log(`${work.keys.toLocaleString('en-US')} keys, ${work.shape}`);
    console.table(tableOf(name === '1m', flink, engine));
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
