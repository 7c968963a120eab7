import { createHash } from 'node:crypto';
import type { Checkpoint, OperatorStats, SubtaskStats } from '../../server/model/checkpoint.js';
import type { RunEvent } from '../../server/model/events.js';
import { FAILURE_MESSAGES, type FailureReason } from '../../server/model/failure-reasons.js';
import type { Operator } from '../../server/model/job.js';
import { checkpointTotals, operatorTotals } from '../../server/model/subtasks.js';

// A made-up fleet, the same on every machine: a month of checkpoints with growing state, spikes, failures and redeployments.

export const FLEET_JOBS = 200;
export const LARGEST_JOB = 'orders-enrichment';
export const FLEET_SOURCE = 'production';
export const OPERATORS = 8;
export const SUBTASKS = 16;
export const MONTH_MS = 30 * 24 * 3600_000;
export const RUNS_PER_JOB = 3;

export interface FleetJob {
  name: string;
  rows: number;
  startsAt: number;
  intervalMs: number;
  /** Makes its noise differ from other jobs'. */
  salt: number;
  /** The directory of each run's checkpoints. */
  runs: { event: RunEvent; directory: string }[];
  operators: Operator[];
}

const hex = (text: string): string => createHash('md5').update(text).digest('hex');

/** A number from 0 to 1 that depends only on its arguments. */
export function noise(a: number, b: number): number {
  let mixed = Math.imul(a ^ Math.imul(b, 0x9e3779b1), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 13)) >>> 0) / 2 ** 32;
}

/** The first job has a quarter of the rows, and the others share the rest. */
export function fleetJobs(checkpoints: number, endsAt: number): FleetJob[] {
  const largest = Math.round(checkpoints / 4);
  const shareUpTo = (job: number): number => Math.round(((checkpoints - largest) * job) / (FLEET_JOBS - 1));
  return Array.from({ length: FLEET_JOBS }, (_, job) =>
    job === 0
      ? fleetJob(LARGEST_JOB, largest, endsAt)
      : fleetJob(`pipeline-${String(job).padStart(3, '0')}`, shareUpTo(job) - shareUpTo(job - 1), endsAt),
  );
}

function fleetJob(name: string, rows: number, endsAt: number): FleetJob {
  const intervalMs = Math.floor(MONTH_MS / rows);
  const startsAt = endsAt - rows * intervalMs;
  const operators = Array.from({ length: OPERATORS }, (_, index) => ({
    id: hex(`${name} ${index}`),
    name: index === 0 ? 'Source: orders' : `step-${index}`,
    parallelism: SUBTASKS,
    inputs: index === 0 ? [] : [{ operatorId: hex(`${name} ${index - 1}`), partitioning: 'HASH' }],
  }));
  const startOf = (run: number): number => startsAt + Math.ceil((rows * run) / RUNS_PER_JOB) * intervalMs;
  const runs = Array.from({ length: RUNS_PER_JOB }, (_, run) => {
    const flinkJobId = hex(`${name} run ${run}`);
    const isLast = run === RUNS_PER_JOB - 1;
    const event: RunEvent = {
      kind: 'run',
      run: { source: FLEET_SOURCE, flinkJobId, startedAt: startOf(run) },
      observedAt: endsAt,
      name,
      state: isLast ? 'RUNNING' : 'CANCELED',
      endedAt: isLast ? undefined : startOf(run + 1) - 1,
      flinkVersion: '1.20.1',
      settings: {
        enabled: true,
        intervalMs,
        mode: 'EXACTLY_ONCE',
        timeoutMs: 600_000,
        minPauseMs: 0,
        maxConcurrent: 1,
      },
      operators,
    };
    return { event, directory: `s3://streaming-platform-prod-eu-west-1/flink/checkpoints/${name}/${flinkJobId}` };
  });
  return { name, rows, startsAt, intervalMs, salt: Number.parseInt(hex(name).slice(0, 6), 16), runs, operators };
}

export const runOf = (job: FleetJob, row: number): FleetJob['runs'][number] =>
  job.runs[Math.min(RUNS_PER_JOB - 1, Math.floor((row * RUNS_PER_JOB) / job.rows))]!;

const REASONS: FailureReason[] = ['CHECKPOINT_EXPIRED', 'CHECKPOINT_EXPIRED', 'CHECKPOINT_DECLINED', 'JOB_FAILURE'];

/** A job's checkpoint by its place in the job, from 0. Places past its rows carry on in its last run. */
export function fleetCheckpoint(job: FleetJob, row: number, withDetail: boolean): Checkpoint {
  const salt = job.salt;
  const id = row + 1;
  const triggerTimestamp = job.startsAt + row * job.intervalMs + Math.floor(noise(row, salt + 1) * 8);
  const duration = Math.round(
    (300 + 400 * noise(row, salt + 2)) * (noise(row, salt + 3) < 0.002 ? 5 + 40 * noise(row, salt + 4) : 1),
  );
  const stateSize = Math.round(2e9 + (3e10 * row) / job.rows + 1e7 * noise(row, salt + 5));
  const checkpoint: Checkpoint = {
    id,
    triggerTimestamp,
    status: 'COMPLETED',
    origin: 'statistics',
    type:
      noise(row, salt + 6) < 0.0002 ? 'SAVEPOINT' : noise(row, salt + 6) < 0.05 ? 'UNALIGNED_CHECKPOINT' : 'CHECKPOINT',
    endToEndDuration: duration,
    checkpointedSize: Math.round(stateSize * (0.02 + 0.002 * noise(row, salt + 7))),
    stateSize,
    processedData: Math.round(4e6 * noise(row, salt + 8)),
    persistedData: 0,
    latestAckTimestamp: triggerTimestamp + duration,
    subtaskCount: OPERATORS * SUBTASKS,
    acknowledgedCount: OPERATORS * SUBTASKS,
  };
  if (withDetail) {
    checkpoint.operators = job.operators.map((operator, index) => operatorDetail(checkpoint, operator, index));
    Object.assign(checkpoint, checkpointTotals(checkpoint.operators, triggerTimestamp));
  }
  if (noise(row, salt + 9) < 0.005) {
    const reason = REASONS[Math.floor(noise(row, salt + 10) * REASONS.length)] as keyof typeof FAILURE_MESSAGES;
    checkpoint.status = 'FAILED';
    checkpoint.failure = { reason, message: FAILURE_MESSAGES[reason], timestamp: triggerTimestamp + duration };
  } else {
    const name = checkpoint.type === 'SAVEPOINT' ? `savepoint-${hex(`${id}`).slice(0, 19)}` : `chk-${id}`;
    checkpoint.externalPath = `${runOf(job, row).directory}/${name}`;
    checkpoint.discarded = true;
  }
  return checkpoint;
}

function operatorDetail(checkpoint: Checkpoint, operator: Operator, depth: number): OperatorStats {
  const share = 1 / (OPERATORS * SUBTASKS);
  const subtasks: SubtaskStats[] = [];
  for (let index = 0; index < SUBTASKS; index++) {
    const roll = noise(checkpoint.id, depth * SUBTASKS + index);
    const duration = Math.round(checkpoint.endToEndDuration! * (0.5 + (0.5 * (depth + roll)) / OPERATORS));
    const startDelay = Math.round(duration * 0.04 * depth);
    const alignment = Math.round(duration * 0.1 * roll);
    const sync = Math.round(20 * roll);
    subtasks.push({
      index,
      acknowledged: true,
      aborted: false,
      unaligned: checkpoint.type === 'UNALIGNED_CHECKPOINT',
      endToEndDuration: duration,
      checkpointedSize: Math.round(checkpoint.checkpointedSize! * share * (0.9 + 0.2 * roll)),
      stateSize: Math.round(checkpoint.stateSize! * share * (0.99 + 0.02 * roll)),
      processedData: Math.round(checkpoint.processedData! * share * 2 * roll),
      persistedData: 0,
      startDelay,
      alignment,
      sync,
      async: duration - startDelay - alignment - sync,
    });
  }
  return { operatorId: operator.id, ...operatorTotals(subtasks, checkpoint.triggerTimestamp), subtasks };
}
