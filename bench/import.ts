// Imports a JobManager log of 1 GB with the built program, twice over: a realistic mix, and checkpoint lines alone.
// Usage: npm run bench -- import [MEGABYTES] [mix|dense]
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { packageFile } from '../server/package-files.js';
import { RECORDINGS, recordedLog } from '../test/support/recordings.js';

const TARGET_SECONDS_PER_GB = 20;
const TARGET_MEGABYTES = 200;
const DENSE_JOBS = 20;
const REPORT_USAGE =
  'data:text/javascript,import { isMainThread } from "node:worker_threads"; if (isMainThread) process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

interface Piece {
  text: string;
  checkpoints: number;
}

const hex = (text: string): string => createHash('md5').update(text).digest('hex');
const stamp = (time: number): string => new Date(time).toISOString().slice(0, 23).replace('T', ' ').replace('.', ',');

/** Real Flink's logs, faults and stack traces included, over and over: each time as a new deployment, ten minutes on. */
function* realisticMix(): Generator<Piece> {
  const logs = RECORDINGS.map(({ name }) => ({ name, text: gunzipSync(readFileSync(recordedLog(name))).toString() }));
  for (let round = 0; ; round++) {
    const shiftMs = round * 600_000;
    for (const { name, text } of logs) {
      const jobId = /Initializing job .* \((\w{32})\)/.exec(text)![1]!;
      yield {
        text: text
          .replaceAll(jobId, hex(`${jobId} ${round}`))
          .replaceAll('unique-visitors', name)
          .replace(/^\d{4}-\S+ \S+/gm, (at) =>
            stamp(Date.parse(`${at.replace(' ', 'T').replace(',', '.')}Z`) + shiftMs),
          )
          .replace(/(?<= @ )\d{13}/g, (epoch) => String(Number(epoch) + shiftMs)),
        checkpoints: text.match(/Triggering checkpoint \d/g)?.length ?? 0,
      };
    }
  }
}

/** The worst case: every line is a trigger or a completion. */
function* checkpointLinesAlone(): Generator<Piece> {
  const logger = 'INFO  org.apache.flink.runtime.checkpoint.CheckpointCoordinator    [] -';
  const type = "CheckpointType{name='Checkpoint', sharingFilesStrategy=FORWARD_BACKWARD}";
  const jobIds = Array.from({ length: DENSE_JOBS }, (_, job) => hex(`dense ${job}`));
  for (let id = 1; ; id++) {
    const lines = jobIds.map((jobId, job) => {
      const at = Date.UTC(2026, 0, 1) + id * 10_000 + job * 450;
      const durationMs = 100 + ((id * 7919 + job * 31) % 300);
      return (
        `${stamp(at + 2)} ${logger} Triggering checkpoint ${id} (type=${type}) @ ${at} for job ${jobId}.\n` +
        `${stamp(at + durationMs + 1)} ${logger} Completed checkpoint ${id} for job ${jobId} (${9e6 + id * 17} bytes, checkpointDuration=${durationMs} ms, finalizationTime=1 ms).\n`
      );
    });
    yield { text: lines.join(''), checkpoints: DENSE_JOBS };
  }
}

function writeLog(file: string, pieces: Iterable<Piece>, bytes: number): number {
  const descriptor = openSync(file, 'w');
  let [written, checkpoints] = [0, 0];
  for (const piece of pieces) {
    written += writeSync(descriptor, piece.text);
    checkpoints += piece.checkpoints;
    if (written >= bytes) break;
  }
  closeSync(descriptor);
  return checkpoints;
}

async function measure(pieces: Iterable<Piece>, megabytes: number): Promise<Record<string, number>> {
  const folder = mkdtempSync(join(tmpdir(), 'lens-bench-'));
  try {
    const log = join(folder, 'jobmanager.log');
    const checkpoints = writeLog(log, pieces, megabytes * 2 ** 20);
    const command = [
      packageFile('dist/server/cli/main.js'),
      'import',
      log,
      '--json',
      '--data-dir',
      join(folder, 'data'),
    ];
    const startedAt = performance.now();
    const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--import', REPORT_USAGE, ...command]);
    const seconds = (performance.now() - startedAt) / 1000;
    const added = JSON.parse(stdout).jobs.reduce((sum: number, job: { added: number }) => sum + job.added, 0);
    if (added !== checkpoints) throw new Error(`${added} checkpoints were added, of ${checkpoints} in the log`);
    const usage: NodeJS.ResourceUsage = JSON.parse(stderr.trim().split('\n').at(-1)!);
    return {
      checkpoints,
      seconds: Number(seconds.toFixed(1)),
      'target seconds': (TARGET_SECONDS_PER_GB * megabytes) / 1024,
      'CPU seconds': Number(((usage.userCPUTime + usage.systemCPUTime) / 1e6).toFixed(1)),
      'peak MB': Math.round(usage.maxRSS / 1024),
      'target MB': TARGET_MEGABYTES,
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [size = '1024', only] = process.argv.slice(2);
const results: Record<string, Record<string, number>> = {};
for (const [name, pieces] of Object.entries({ mix: realisticMix, dense: checkpointLinesAlone })) {
  if (!only || only === name) results[`${name}, ${size} MB`] = await measure(pieces(), Number(size));
}
console.table(results);
