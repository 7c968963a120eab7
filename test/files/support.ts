import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { type ReadOptions, readFiles } from '../../server/flink/files/read-files.js';
import type { RunEvent, SourceEvent } from '../../server/model/events.js';
import { Refusal } from '../../server/text/refusal.js';
import { recordedReplies, repliesAt } from '../support/recordings.js';

export const JOB = '0123456789abcdef0123456789abcdef';
export const OTHER_JOB = 'fedcba9876543210fedcba9876543210';
export const T0 = Date.UTC(2025, 2, 4, 10, 0, 0);

const folder = mkdtempSync(join(tmpdir(), 'lens-files-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
let written = 0;

export function saved(content: string | Buffer, name = `file-${written}`) {
  const path = join(folder, String(written++), name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return { path, name };
}

type Input = string | Buffer | { path: string; name: string };

export async function read(inputs: Input | Input[], options?: ReadOptions) {
  const files = [inputs]
    .flat()
    .map((input) => (typeof input === 'string' || Buffer.isBuffer(input) ? saved(input) : input));
  const events: SourceEvent[] = [];
  const openings = await readFiles(files, (event) => events.push(structuredClone(event)), options);
  const factsOf = ({ run }: RunEvent) =>
    events.filter((event) => event.kind === 'run' && event.settings && event.run.flinkJobId === run.flinkJobId);
  const described = (opening: RunEvent): RunEvent => {
    const all = [opening, ...factsOf(opening)];
    return Object.assign({}, ...all, { settings: Object.assign({}, ...all.map(({ settings }) => settings)) });
  };
  const checkpoints = events.flatMap((event) => (event.kind === 'checkpoint' ? event.checkpoint : []));
  const incidents = events.flatMap((event) => (event.kind === 'incident' ? event.incident : []));
  return {
    openings,
    get runs() {
      return openings.map(described);
    },
    events,
    checkpoints: checkpoints.sort((one, other) => one.triggerTimestamp - other.triggerTimestamp),
    incidents: (kind: string) => incidents.filter((incident) => incident.kind === kind),
  };
}

/** A line in Flink's default layout, `afterMs` past T0, on a clock that is `zoneMinutes` ahead of UTC. */
export const line = (afterMs: number, message: string, zoneMinutes = 0) =>
  `${new Date(T0 + afterMs + zoneMinutes * 60_000).toISOString().slice(0, 23).replace('T', ' ').replace('.', ',')} INFO  org.apache.flink.runtime.checkpoint.CheckpointCoordinator    [] - ${message}\n`;

const CHECKPOINT_TYPE = "CheckpointType{name='Checkpoint', sharingFilesStrategy=FORWARD_BACKWARD}";

export const triggering = (id: number, afterMs: number, job = JOB, type = CHECKPOINT_TYPE) =>
  `Triggering checkpoint ${id} (type=${type}) @ ${T0 + afterMs} for job ${job}.`;
export const completed = (id: number, durationMs: number, job = JOB) =>
  `Completed checkpoint ${id} for job ${job} (5000 bytes, checkpointDuration=${durationMs} ms, finalizationTime=2 ms).`;
export const switched = (from: string, to: string, job = JOB, name = 'orders') =>
  `Job ${name} (${job}) switched from state ${from} to ${to}.`;

/** Checkpoint `id` starts `id` times 10 s past T0 and takes 300 ms. */
export const goodCheckpoint = (id: number, job = JOB, zoneMinutes = 0) =>
  line(id * 10_000 + 3, triggering(id, id * 10_000, job), zoneMinutes) +
  line(id * 10_000 + 302, completed(id, 300, job), zoneMinutes);

/** A job that checkpoints once, fails on a storage error, and is restored. */
export const troubledLog = (zone = 0) =>
  [
    line(0, 'Starting StandaloneSessionClusterEntrypoint (Version: 1.18.1, Scala: 2.12, Rev:a8c8b1c)', zone),
    line(1, 'Loading configuration property: state.checkpoints.dir, s3://key:hunter2@bucket/checkpoints/', zone),
    line(2, 'Loading configuration property: execution.checkpointing.interval, 10s', zone),
    line(3, 'Loading configuration property: s3.access-key, hunter2', zone),
    line(100, `Initializing job 'orders' (${JOB}).`, zone),
    line(200, switched('CREATED', 'RUNNING'), zone),
    goodCheckpoint(1, JOB, zone),
    line(20_003, triggering(2, 20_000), zone),
    line(20_500, `Decline checkpoint 2 by task ${'a'.repeat(32)} of job ${JOB} at tm-1 @ host (dataPort=1).`, zone),
    'org.apache.flink.util.SerializedThrowable: org.apache.flink.runtime.checkpoint.CheckpointException: Asynchronous task checkpoint failed.\n',
    '\tat org.apache.flink.Runner.run(Runner.java:1)\n',
    'Caused by: org.apache.flink.util.SerializedThrowable: java.lang.Exception: Could not materialize checkpoint 2 for operator totals (2/4)#0.\n',
    '\tSuppressed: java.lang.IllegalStateException: while closing\n',
    '\tCaused by: java.lang.IllegalStateException: a cause of the suppressed one\n',
    'Caused by: org.apache.flink.util.SerializedThrowable: java.io.IOException: ERROR 503 Slow Down\n',
    '\t... 4 more\n',
    line(20_501, 'An unrelated message', zone),
    'java.lang.IllegalArgumentException: unrelated\n',
    line(20_510, 'Trying to recover from a global failure.', zone),
    'org.apache.flink.util.FlinkRuntimeException: Exceeded checkpoint tolerable failure threshold.\n',
    line(20_520, switched('RUNNING', 'RESTARTING'), zone),
    line(21_520, switched('RESTARTING', 'RUNNING'), zone),
    line(
      21_530,
      `Restoring job ${JOB} from Checkpoint 1 @ ${T0 + 10_000} for ${JOB} located at s3://bucket/checkpoints/${JOB}/chk-1.`,
      zone,
    ),
    goodCheckpoint(3, JOB, zone),
  ].join('');

/** The bodies that a recording's paths had at its end, by path below the job's. */
export function lastReplies(recording: string) {
  const replies = [...repliesAt(recordedReplies(recording)).values()].filter(({ status }) => status === 200);
  const flinkJobId = replies.map(({ path }) => /[0-9a-f]{32}/.exec(path)?.[0]).find(Boolean)!;
  const ofJob = replies.filter(({ path }) => path.startsWith(`/jobs/${flinkJobId}`));
  return {
    flinkJobId,
    bodies: new Map(ofJob.map(({ path, body }) => [path.slice(38), body])),
    ofCluster: new Map(replies.map(({ path, body }) => [path, body])),
    archive: JSON.stringify({ archive: replies.map(({ path, body }) => ({ path, json: body })) }),
  };
}

export function onlyRefusals(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}
