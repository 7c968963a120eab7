// One trial of the embedded engine, with its history recorded, in a process of its own. Prints what it measured as JSON.
import { mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { historyFile } from '../../server/app/data-dir.js';
import type { Job } from '../../server/engine/job.js';
import { EngineSource } from '../../server/engine/source.js';
import { openHistory } from '../../server/history/open.js';
import type { SourceEvent } from '../../server/model/events.js';
import { median } from '../../server/model/statistics.js';
import type { Measured, Trial } from './work.js';

const trial: Trial = JSON.parse(process.argv[2]!);
const job: Job = (await import(`./jobs.js?${new URLSearchParams({ trial: process.argv[2]! })}`)).default;
const handle = { name: job.name, flinkJobId: '' };

mkdirSync(trial.directory, { recursive: true });
const history = await openHistory(historyFile(trial.directory));
const events: SourceEvent[] = [];
const source = new EngineSource({ dataDir: trial.directory, jobs: [job], autoStart: false });
const emit = async (more: SourceEvent[]): Promise<void> => {
  events.push(...more);
  await history.record(more);
};
await source.start({ emit, known: await history.knownRuns(source.name), log: console });
await source.command(handle, {
  kind: 'start',
  from: source.controls(handle).snapshots![0]?.path,
  options: job.options,
});

while ((source.controls(handle).records ?? 0) < trial.keys) await sleep(200);
await sleep(trial.warmUpMs);
const warmUpEvents = events.length;
await sleep(trial.measureMs);
const memoryBytes = process.memoryUsage.rss();
const window = events.slice(warmUpEvents);
await source.stop();
await history.close();

const checkpoints = window.flatMap((event) =>
  event.kind === 'checkpoint' && event.checkpoint.externalPath ? event.checkpoint : [],
);
const loads = window.flatMap((event) => (event.kind === 'load' ? event.load : []));
const [first, last] = [loads[0]!, loads.at(-1)!].map(({ timestamp, operators }) => ({
  timestamp,
  records: operators[1]!.subtasks.reduce((sum, { recordsIn }) => sum + recordsIn!, 0),
}));
const [restore] = events.flatMap((event) =>
  event.kind === 'incident' && event.incident.kind === 'restore' ? event.incident : [],
);
const measured: Measured = {
  checkpointMs: median(checkpoints.map(({ endToEndDuration }) => endToEndDuration!))!,
  syncMs: median(checkpoints.map(({ operators }) => Math.max(...operators![1]!.subtasks!.map(({ sync }) => sync!))))!,
  checkpointedBytes: median(checkpoints.map(({ checkpointedSize }) => checkpointedSize!))!,
  recordsPerSecond: (1000 * (last!.records - first!.records)) / (last!.timestamp - first!.timestamp),
  memoryBytes,
  restoreMs: restore?.durationMs,
};
console.log(JSON.stringify(measured));
