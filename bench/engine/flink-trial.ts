import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { median } from '../../server/model/statistics.js';
import { type RunningFlink, startFlink } from '../../test/support/flink.js';
import type { Measured, Trial } from './work.js';

export const FLINK_VERSION = '2.2.0';
const REFRESH_MS = 100;
const PATIENCE_MS = 180_000;

function argumentsFor({ keys, recordsPerSecond, incremental, directory }: Trial, restoreFrom?: string): string[] {
  const changelog = [
    'state.changelog.enabled=true',
    'state.changelog.storage=filesystem',
    // By default a restored job has to take one full checkpoint, which the changelog cannot do.
    'execution.state-recovery.claim-mode=CLAIM',
    `state.changelog.dstl.dfs.base-path=file://${join(directory, 'changelog')}`,
  ];
  return [
    `users=${keys}`,
    `rate=${recordsPerSecond}`,
    'scatterKeys=1',
    'chainWriter=1',
    'parallelism.default=2',
    'execution.checkpointing.interval=1s',
    'execution.checkpointing.num-retained=2',
    'execution.checkpointing.externalized-checkpoint-retention=RETAIN_ON_CANCELLATION',
    'web.checkpoints.history=1000',
    `web.refresh-interval=${REFRESH_MS}`,
    `metrics.fetcher.update-interval=${REFRESH_MS}`,
    ...(incremental ? changelog : []),
    ...(restoreFrom ? [`execution.state-recovery.path=${restoreFrom}`] : []),
  ];
}

/** Flink fetches metrics when asked, and answers from the fetch before. The first answer that differs is the fresh one. */
async function recordsRead(flink: RunningFlink): Promise<{ records: number; at: number; vertex: string }> {
  const read = async (): Promise<{ records: number; vertex: string }> => {
    const { id, metrics } = (await flink.get(`/jobs/${flink.jobId}`)).vertices[1];
    return { records: metrics['read-records'], vertex: id };
  };
  const stale = await read();
  const at = Date.now();
  for (;;) {
    await sleep(REFRESH_MS);
    const fresh = await read();
    if (fresh.records !== stale.records) return { ...fresh, at };
  }
}

/** From the first task that initializes to the last that runs. */
function restoreMs(log: string): number {
  const times = (change: string): number[] =>
    log
      .split('\n')
      .filter((line) => line.includes(`switched from ${change}`))
      .map((line) => Date.parse(line.slice(0, 23).replace(',', '.')));
  return Math.max(...times('INITIALIZING to RUNNING')) - Math.min(...times('DEPLOYING to INITIALIZING'));
}

/** Waits for three, since with large state few fit into the measured time. */
async function completedSince(flink: RunningFlink, since: number) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(1000)) {
    const { history } = await flink.get(`/jobs/${flink.jobId}/checkpoints`);
    const rows = history.filter((row) => row.status === 'COMPLETED' && row.trigger_timestamp >= since);
    if (rows.length >= 3) return rows;
  }
  throw new Error(`Flink completed too few checkpoints. Its log ends:\n${flink.log().slice(-6000)}`);
}

async function measure(flink: RunningFlink, trial: Trial, isRestored: boolean): Promise<Measured> {
  const checkpoints = `/jobs/${flink.jobId}/checkpoints`;
  if (!isRestored && trial.recordsPerSecond > 0) await sleep((1000 * trial.keys) / trial.recordsPerSecond);
  while ((await recordsRead(flink)).records < (isRestored ? 1 : trial.keys)) await sleep(1000);
  await sleep(trial.warmUpMs);
  const first = await recordsRead(flink);
  await sleep(trial.measureMs);
  const last = await recordsRead(flink);
  const memoryBytes = 1024 * Number(execFileSync('ps', ['-o', 'rss=', '-p', String(flink.pid)]));
  const rows = await completedSince(flink, first.at);
  const details = await Promise.all(
    rows.map(({ id }) => flink.get(`${checkpoints}/details/${id}/subtasks/${last.vertex}`)),
  );
  return {
    checkpointMs: median(rows.map((row) => row.end_to_end_duration))!,
    syncMs: median(details.map(({ summary }) => summary.checkpoint_duration.sync.max))!,
    checkpointedBytes: median(rows.map((row) => row.checkpointed_size))!,
    recordsPerSecond: (1000 * (last.records - first.records)) / (last.at - first.at),
    memoryBytes,
    restoreMs: isRestored ? restoreMs(flink.log()) : undefined,
  };
}

export async function flinkTrial(trial: Trial): Promise<Measured> {
  const note = join(trial.directory, 'restore-from');
  const restoreFrom = existsSync(note) ? readFileSync(note, 'utf8') : undefined;
  const flink = await startFlink({
    version: FLINK_VERSION,
    mainClass: trial.shape === 'counts' ? 'LabJob' : 'ProfileJob',
    sources: [fileURLToPath(new URL('./ProfileJob.java', import.meta.url))],
    stateDir: join(trial.directory, 'state'),
    args: argumentsFor(trial, restoreFrom),
  });
  try {
    const measured = await measure(flink, trial, restoreFrom !== undefined);
    writeFileSync(note, (await flink.get(`/jobs/${flink.jobId}/checkpoints`)).latest.completed.external_path);
    return measured;
  } finally {
    await flink.stop();
  }
}
