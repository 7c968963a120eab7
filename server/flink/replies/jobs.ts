import type { IncidentOf } from '../../model/incident.js';
import type { Operator } from '../../model/job.js';
import type { Settings } from '../../model/settings.js';
import { JOB_STATES, type JobState, RUNTIME_MODES } from '../../model/vocabulary.js';
import { type Fields, fieldsOf, idOf, known, listOf, oneOf, textOf, timeOf, wholeOf } from './json.js';

export interface ListedJob {
  flinkJobId: string;
  name: string;
  state: JobState;
  startedAt?: number;
  endedAt?: number;
  /** When its state last changed. */
  modifiedAt?: number;
}

export interface JobReply extends ListedJob {
  /** Sources first. Empty while the job is initializing. */
  operators: Operator[];
  settings: Pick<Settings, 'runtimeMode'>;
  /** The last time that it entered each state, oldest first. */
  stateChanges: IncidentOf<'state'>[];
  /** The JobManager's clock when it answered. */
  now?: number;
}

/** `/config` or `/overview` */
export const readFlinkVersion = (json: unknown): string | undefined => {
  const version = textOf(fieldsOf(json)['flink-version']);
  return version && /^\d[\w.+-]{0,63}$/.test(version) ? version : undefined;
};

/** `/jobs/overview`, or the `/joboverview` of an old archive. */
export function readJobsOverview(json: unknown): ListedJob[] | undefined {
  const { jobs, running, finished } = fieldsOf(json);
  const lists = [jobs, running, finished].filter(Array.isArray);
  return lists.length > 0 ? listOf(lists.flat(), readListedJob) : undefined;
}

function readListedJob(fields: Fields): ListedJob | undefined {
  const flinkJobId = idOf(fields.jid);
  if (!flinkJobId) return undefined;
  return known({
    flinkJobId,
    name: textOf(fields.name) ?? flinkJobId,
    state: oneOf(JOB_STATES, fields.state) ?? 'UNKNOWN',
    startedAt: timeOf(fields['start-time']),
    endedAt: timeOf(fields['end-time']),
    modifiedAt: timeOf(fields['last-modification']),
  });
}

/** `/jobs/:id` */
export function readJob(json: unknown): JobReply | undefined {
  const fields = fieldsOf(json);
  const listed = readListedJob(fields);
  if (!listed || !('state' in fields)) return undefined;
  const planned = new Map(readPlan(fields)?.map((operator) => [operator.id, operator]));
  const operators = listOf(fields.vertices, (vertex) => readVertex(vertex, planned));
  const stateChanges = readStateChanges(fieldsOf(fields.timestamps));
  const settings = known({ runtimeMode: oneOf(RUNTIME_MODES, fields['job-type'] ?? fieldsOf(fields.plan).type) });
  return known({ ...listed, operators, settings, stateChanges, now: timeOf(fields.now) });
}

function readVertex(fields: Fields, planned: Map<string, Operator>): Operator | undefined {
  const id = idOf(fields.id);
  const parallelism = wholeOf(fields.parallelism);
  if (!id || parallelism === undefined) return undefined;
  return known({ id, name: textOf(fields.name) ?? id, parallelism, inputs: planned.get(id)?.inputs });
}

const readStateChanges = (timestamps: Fields): IncidentOf<'state'>[] =>
  JOB_STATES.flatMap((state) => {
    const timestamp = timeOf(timestamps[state]);
    return timestamp === undefined ? [] : [{ kind: 'state' as const, timestamp, state }];
  }).sort((one, other) => one.timestamp - other.timestamp);

/** `/jobs/:id/plan`, in the plan's own order. It has descriptions but no names, so prefer `readJob`. */
export function readPlan(json: unknown): Operator[] | undefined {
  const { nodes } = fieldsOf(fieldsOf(json).plan);
  return Array.isArray(nodes) ? listOf(nodes, readNode) : undefined;
}

function readNode(fields: Fields): Operator | undefined {
  const id = idOf(fields.id);
  const parallelism = wholeOf(fields.parallelism);
  if (!id || parallelism === undefined) return undefined;
  const inputs = listOf(fields.inputs, (input) => {
    const operatorId = idOf(input.id);
    return operatorId ? known({ operatorId, partitioning: textOf(input.ship_strategy) }) : undefined;
  });
  return { id, name: textOf(fields.description)?.split('<br/>', 1)[0] || id, parallelism, inputs };
}
