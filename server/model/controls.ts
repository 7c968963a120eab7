import Type, { type Static } from 'typebox';
import { epochMs, figure, flag, words } from './fields.js';
import { FlinkOptions } from './settings.js';
import { FAULTS, SOURCE_KINDS } from './vocabulary.js';

export const JobCommand = Type.Union([
  Type.Object({
    kind: Type.Literal('start'),
    from: words('The path of one of the snapshots that the controls list. Without it, the job starts empty'),
    options: Type.Optional(FlinkOptions),
    freshOutput: flag('Write to a new output folder, which going back past committed output needs'),
  }),
  Type.Object({ kind: Type.Enum(['cancel', 'checkpoint', 'savepoint', 'stop']) }),
  Type.Object({ kind: Type.Literal('configure'), options: FlinkOptions }),
  Type.Object({ kind: Type.Literal('fault'), fault: Type.Enum(FAULTS), on: Type.Boolean() }),
  Type.Object({
    kind: Type.Literal('storage-limit'),
    bytesPerSecond: Type.Optional(Type.Integer({ minimum: 1, description: 'Absent removes the limit' })),
  }),
]);
export type JobCommand = Static<typeof JobCommand>;

export const CommandResult = Type.Object({ checkpointId: figure('The snapshot taken'), path: words('Where it is') });
export type CommandResult = Static<typeof CommandResult>;

export const Snapshot = Type.Object({
  path: Type.String(),
  checkpointId: Type.Integer(),
  isSavepoint: Type.Boolean(),
  timestamp: epochMs(),
  needsFreshOutput: flag('Output has been committed since'),
});
export type Snapshot = Static<typeof Snapshot>;

/** What a source can do with a job right now, and the live figures that history does not keep. */
export const JobControls = Type.Object({
  commands: Type.Array(Type.Unsafe<JobCommand['kind']>({ type: 'string' })),
  settings: Type.Optional(FlinkOptions),
  activeFaults: Type.Optional(Type.Array(Type.Enum(FAULTS))),
  storageBytesPerSecond: figure('The storage speed limit; absent where there is none'),
  snapshots: Type.Optional(Type.Array(Snapshot, { description: 'What it can be started from, newest first' })),
  records: figure('Records read from the source'),
  recordsPerSecond: figure('Recent rate'),
  restartAt: figure('When a restarting job will start again'),
  output: Type.Optional(
    Type.Object({
      sink: Type.Enum(['two-phase-commit', 'idempotent']),
      directory: words('Where it goes'),
      lastWaitMs: figure('How long the oldest record of the last commit waited to become visible'),
      waitingSince: figure('When the oldest record that is not yet visible was written'),
    }),
  ),
});
export type JobControls = Static<typeof JobControls>;

export const SourceStatus = Type.Object({
  name: Type.String(),
  kind: Type.Enum(SOURCE_KINDS),
  state: Type.Enum(['connecting', 'ok', 'unreachable']),
  address: words('Without credentials'),
  flinkVersion: words('As the cluster reports it'),
  lastContactAt: figure('The last good reply'),
  problem: Type.Optional(
    Type.Object({ en: Type.String(), zh: Type.String() }, { description: 'What went wrong last, in each language' }),
  ),
  clockOffsetMs: figure("The cluster's clock minus ours"),
  requestsPerSecond: figure('Recent rate'),
  requestBudget: figure('The most requests a second that it will be sent'),
});
export type SourceStatus = Static<typeof SourceStatus>;
