import Type, { type Static } from 'typebox';
import { CheckpointRow } from './checkpoint.js';
import { epochMs, figure, words } from './fields.js';
import { Settings } from './settings.js';
import { JOB_STATES, SOURCE_KINDS } from './vocabulary.js';

/** One vertex of the job graph: a chain of operators, as Flink reports it. */
export const Operator = Type.Object({
  id: Type.String(),
  name: Type.String(),
  parallelism: Type.Integer(),
  inputs: Type.Optional(
    Type.Array(Type.Object({ operatorId: Type.String(), partitioning: words('HASH, REBALANCE, FORWARD…') }), {
      description: 'Empty for a source; absent where the graph is not known',
    }),
  ),
});
export type Operator = Static<typeof Operator>;

/** The source's own counters for one run. They include trigger failures, which have no row. */
export const Counts = Type.Object({
  total: Type.Integer(),
  inProgress: Type.Integer(),
  completed: Type.Integer(),
  failed: Type.Integer(),
  restored: Type.Integer(),
});
export type Counts = Static<typeof Counts>;

/** One deployment of a job. */
export const Run = Type.Object({
  id: Type.Integer(),
  flinkJobId: Type.String({ description: "Flink's job id; the engine makes one of the same form for each run" }),
  startedAt: epochMs(),
  endedAt: figure('When it ended, or was last seen'),
  state: Type.Enum(JOB_STATES),
  flinkVersion: words('Absent for the engine, and where a file does not say'),
  settings: Settings,
  operators: Type.Array(Operator, { description: 'Sources first' }),
  counts: Type.Optional(Counts),
});
export type Run = Static<typeof Run>;

/** A job as the fleet lists it. The state and settings are those of its newest run. */
export const JobOverview = Type.Object({
  id: Type.String({ description: 'Stable, and safe in a URL' }),
  name: Type.String(),
  source: Type.String(),
  sourceKind: Type.Enum(SOURCE_KINDS),
  state: Type.Enum(JOB_STATES),
  flinkJobId: Type.String(),
  runStartedAt: epochMs(),
  enabled: Settings.properties.enabled,
  intervalMs: Settings.properties.intervalMs,
  timeoutMs: Settings.properties.timeoutMs,
  lastCompletedAt: figure('When the last good checkpoint completed; savepoints do not count'),
  lastDuration: figure('Its end-to-end duration'),
  lastStateSize: figure('Its full size'),
  recorded: Type.Object(
    { total: Type.Integer(), completed: Type.Integer(), failed: Type.Integer() },
    { description: 'Rows held, over all runs' },
  ),
  recent: Type.Array(Type.Union([Type.Number(), Type.Null()]), {
    description: 'Durations of the newest 30 finished checkpoints, oldest first; null for a failure',
  }),
});
export type JobOverview = Static<typeof JobOverview>;

export const JobDetail = Type.Object({
  ...JobOverview.properties,
  run: Run,
  latest: Type.Object({
    completed: Type.Optional(CheckpointRow),
    failed: Type.Optional(CheckpointRow),
    savepoint: Type.Optional(CheckpointRow),
  }),
});
export type JobDetail = Static<typeof JobDetail>;
