import type { Checkpoint } from '../../../model/checkpoint.js';
import type { IncidentOf } from '../../../model/incident.js';
import type { Operator } from '../../../model/job.js';
import type { SubtaskLoad } from '../../../model/load.js';
import type { Settings } from '../../../model/settings.js';
import { fieldsOf, idOf } from '../../replies/json.js';
import {
  type CheckpointsReply,
  type JobReply,
  type ListedJob,
  readCheckpoint,
  readCheckpointConfig,
  readCheckpoints,
  readClusterSettings,
  readExceptions,
  readFlinkVersion,
  readJob,
  readJobConfig,
  readJobsOverview,
  readPlan,
  readSubtaskLoads,
  rowsOf,
} from '../../replies.js';

/** What one saved reply says. Each kind of reply fills one or two of these. */
export interface Reply {
  flinkJobId?: string;
  name?: string;
  job?: JobReply;
  plan?: Operator[];
  statistics?: CheckpointsReply;
  checkpoints?: Checkpoint[];
  /** Left as JSON: it names neither its job nor its operator, so it is read once they are found. */
  subtasks?: { json: unknown; operatorId?: string };
  load?: { operatorId: string; subtasks: SubtaskLoad[] };
  exceptions?: IncidentOf<'exception'>[];
  checkpointSettings?: Settings;
  jobSettings?: Settings;
  cluster?: { settings?: Settings; flinkVersion?: string; jobs?: ListedJob[] };
}

/** Tells a reply by its shape, since a saved file no longer has its URL. */
export function readReply(json: unknown): Reply | undefined {
  const fields = fieldsOf(json);
  const statistics = readCheckpoints(json);
  // Rows that are not as Flink writes them must not vanish without a word.
  if (statistics && statistics.history.length < (fields.history as unknown[]).length) return undefined;
  if (statistics?.counts || statistics?.history.length) return { statistics, checkpoints: rowsOf(statistics) };
  const checkpoint = readCheckpoint(json);
  if (checkpoint) return { checkpoints: [checkpoint] };
  if (Array.isArray(fields.subtasks) && 'num_subtasks' in fields) return { subtasks: { json } };
  const operatorId = Array.isArray(fields.subtasks) && 'parallelism' in fields && idOf(fields.id);
  if (operatorId) return { load: { operatorId, subtasks: readSubtaskLoads(json, undefined) } };
  const checkpointSettings = ('min_pause' in fields || 'errors' in fields) && readCheckpointConfig(json);
  if (checkpointSettings) return { checkpointSettings };
  const exceptions = readExceptions(json);
  return exceptions ? { exceptions } : (readJobReply(json) ?? readClusterReply(json));
}

function readJobReply(json: unknown): Reply | undefined {
  const job = readJob(json);
  if (job) return { flinkJobId: job.flinkJobId, job };
  const jobSettings = readJobConfig(json);
  const plan = readPlan(json);
  const named = readJob({ ...fieldsOf(plan ? fieldsOf(json).plan : json), state: 'UNKNOWN' });
  return named && (jobSettings || plan) && { flinkJobId: named.flinkJobId, name: named.name, jobSettings, plan };
}

function readClusterReply(json: unknown): Reply | undefined {
  const jobs = readJobsOverview(json);
  const flinkVersion = readFlinkVersion(json);
  const settings = Array.isArray(json) && 'key' in fieldsOf(json[0]) ? readClusterSettings(json) : undefined;
  return jobs || flinkVersion || settings ? { cluster: { jobs, flinkVersion, settings } } : undefined;
}
