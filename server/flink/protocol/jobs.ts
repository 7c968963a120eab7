import type { IncidentOf, IncidentRow } from '../../model/incident.js';
import type { Operator, Run } from '../../model/job.js';
import { isLive, JOB_STATES, type JobState } from '../../model/vocabulary.js';
import { type FlinkJson, UNKNOWN } from './json.js';

export interface NamedRun extends Run {
  name: string;
}

/** The release whose replies these follow. */
const PROTOCOL_VERSION = '2.2.0';
const TASK_STATES = [
  'CREATED',
  'SCHEDULED',
  'DEPLOYING',
  'INITIALIZING',
  'RUNNING',
  'FINISHED',
  'CANCELING',
  'CANCELED',
  'FAILED',
  'RECONCILING',
];

/** Flink has no word for a job whose fate is not known. A suspended one is likewise neither running nor over. */
export const flinkState = (state: JobState): JobState => (state === 'UNKNOWN' ? 'SUSPENDED' : state);

/** `GET /config` */
export const CONFIG_REPLY: FlinkJson = {
  'refresh-interval': 3000,
  'timezone-name': 'Coordinated Universal Time',
  'timezone-offset': 0,
  'flink-version': PROTOCOL_VERSION,
  'flink-revision': 'checkpoint-lens',
  features: { 'web-submit': false, 'web-cancel': false, 'web-rescale': false, 'web-history': true },
};

/** `GET /jobs` */
export const jobIdsReply = (runs: NamedRun[]): FlinkJson => ({
  jobs: runs.map((run) => ({ id: run.flinkJobId, status: flinkState(run.state) })),
});

/** `GET /jobs/overview` */
export const jobsOverviewReply = (runs: NamedRun[], now: number): FlinkJson => ({
  jobs: runs.map((run) => {
    const total = run.operators.reduce((sum, operator) => sum + operator.parallelism, 0);
    const tasks = Object.entries(taskCounts(run, total)).map(([state, count]) => [state.toLowerCase(), count]);
    return {
      jid: run.flinkJobId,
      name: run.name,
      state: flinkState(run.state),
      ...timesOf(run, now),
      'last-modification': (isLive(run.state) ? undefined : run.endedAt) ?? run.startedAt,
      tasks: { total, ...Object.fromEntries(tasks) },
      'pending-operators': 0,
    };
  }),
});

/** `GET /jobs/:id`, given the run's incidents, newest first. */
export function jobReply(run: NamedRun, incidents: IncidentRow[], now: number): FlinkJson {
  const enteredAt = (state: JobState): number =>
    incidents.find((incident) => incident.kind === 'state' && incident.state === state)?.timestamp ?? 0;
  const timestamps = JOB_STATES.filter((state) => state !== 'UNKNOWN').map((state) => [state, enteredAt(state)]);
  return {
    jid: run.flinkJobId,
    name: run.name,
    isStoppable: false,
    state: flinkState(run.state),
    'job-type': 'STREAMING',
    ...timesOf(run, now),
    maxParallelism: UNKNOWN,
    now,
    timestamps: { ...Object.fromEntries(timestamps), INITIALIZING: run.startedAt },
    vertices: run.operators.map((operator) => vertexOf(run, operator, now)),
    'status-counts': taskCounts(run, run.operators.length),
    plan: planOf(run),
    'pending-operators': 0,
  };
}

/** The value of `plan` in `GET /jobs/:id/plan`. */
export const planOf = ({ flinkJobId, name, operators }: NamedRun): FlinkJson => ({
  jid: flinkJobId,
  name,
  type: 'STREAMING',
  nodes: operators.map(({ id, name: description, parallelism, inputs }) => ({
    id,
    parallelism,
    operator: '',
    operator_strategy: '',
    // Flink's page takes this field as HTML.
    description: description.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    optimizer_properties: {},
    ...(inputs?.length && {
      inputs: inputs.map((input, num) => ({
        num,
        id: input.operatorId,
        ship_strategy: input.partitioning ?? null,
        exchange: 'pipelined_bounded',
      })),
    }),
  })),
});

/** `GET /jobs/:id/exceptions`, given them newest first. */
export const exceptionsReply = (exceptions: IncidentOf<'exception'>[], limit: number): FlinkJson => ({
  exceptionHistory: {
    entries: exceptions.slice(0, limit).map(({ name, stackTrace, timestamp, task }) => ({
      exceptionName: name,
      stacktrace: stackTrace,
      timestamp,
      failureLabels: {},
      taskName: task,
      concurrentExceptions: [],
    })),
    truncated: exceptions.length > limit,
  },
});

function timesOf({ startedAt, endedAt, state }: Run, now: number): FlinkJson {
  const until = isLive(state) ? now : endedAt;
  return {
    'start-time': startedAt,
    'end-time': isLive(state) ? UNKNOWN : (endedAt ?? UNKNOWN),
    duration: until === undefined ? UNKNOWN : Math.max(until - startedAt, 0),
  };
}

/** Tasks' states are not stored, so they follow the job's. */
function taskState({ state }: Run): string {
  if (TASK_STATES.includes(state)) return state;
  return isLive(state) ? 'CANCELING' : 'CANCELED';
}

const taskCounts = (run: Run, count: number): Record<string, number> =>
  Object.fromEntries(TASK_STATES.map((state) => [state, state === taskState(run) ? count : 0]));

const vertexOf = (run: Run, { id, name, parallelism }: Operator, now: number): FlinkJson => ({
  id,
  name,
  maxParallelism: UNKNOWN,
  parallelism,
  status: taskState(run),
  ...timesOf(run, now),
  tasks: taskCounts(run, parallelism),
  metrics: Object.fromEntries(
    ['read-bytes', 'write-bytes', 'read-records', 'write-records'].flatMap((metric) => [
      [metric, UNKNOWN],
      [`${metric}-complete`, false],
    ]),
  ),
});
