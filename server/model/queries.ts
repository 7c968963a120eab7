import Type, { type Static } from 'typebox';
import { CheckpointRow, Phases, Reason } from './checkpoint.js';
import { epochMs, figure, words } from './fields.js';
import { CHECKPOINT_STATUSES, CHECKPOINT_TYPES } from './vocabulary.js';

const time = (description: string) => Type.Optional(Type.Integer({ minimum: 0, maximum: 8.64e15, description }));

export const TimeRange = Type.Object({
  from: time('Earliest trigger time, included'),
  to: time('Latest trigger time, included'),
});
export type TimeRange = Static<typeof TimeRange>;

export const CheckpointFilter = Type.Object({
  ...TimeRange.properties,
  status: Type.Optional(Type.Enum(CHECKPOINT_STATUSES)),
  type: Type.Optional(Type.Enum(CHECKPOINT_TYPES)),
  reason: Type.Optional(Reason),
});
export type CheckpointFilter = Static<typeof CheckpointFilter>;

export const CheckpointQuery = Type.Object({
  ...CheckpointFilter.properties,
  sort: Type.Optional(Type.Enum(['newest', 'oldest', 'duration', 'size'], { description: 'Longest or largest first' })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, description: '100 unless given' })),
  cursor: Type.Optional(Type.String({ maxLength: 200, description: "The previous page's nextCursor" })),
});
export type CheckpointQuery = Static<typeof CheckpointQuery>;

export const CheckpointPage = Type.Object({
  checkpoints: Type.Array(CheckpointRow),
  nextCursor: words('Absent on the last page'),
});
export type CheckpointPage = Static<typeof CheckpointPage>;

const statistic = () => Type.Union([Type.Number(), Type.Null()]);

export const Statistics = Type.Object(
  {
    count: Type.Integer({ description: 'Rows that have this figure' }),
    min: statistic(),
    avg: statistic(),
    max: statistic(),
    p50: statistic(),
    p90: statistic(),
    p95: statistic(),
    p99: statistic(),
    p999: statistic(),
  },
  { description: 'Over completed checkpoints and savepoints, as in Flink; null where there are none' },
);
export type Statistics = Static<typeof Statistics>;

export const Summary = Type.Object({
  counts: Type.Object({
    total: Type.Integer(),
    inProgress: Type.Integer(),
    completed: Type.Integer(),
    failed: Type.Integer(),
    missing: Type.Integer({ description: 'Checkpoints in the marked gaps of this range' }),
  }),
  exactPercentiles: Type.Boolean({ description: "Flink's method up to 10,000 rows; within 1% beyond" }),
  endToEndDuration: Statistics,
  checkpointedSize: Statistics,
  stateSize: Statistics,
  processedData: Statistics,
  persistedData: Statistics,
  failures: Type.Array(Type.Object({ reason: Reason, count: Type.Integer(), maxDuration: figure('Longest, in ms') })),
});
export type Summary = Static<typeof Summary>;

/** Finished checkpoints that are drawn as one point: a single one where the range holds few. */
export const SeriesBucket = Type.Object({
  from: epochMs(),
  to: epochMs(),
  completed: Type.Integer(),
  failed: Type.Integer(),
  minDuration: figure('Over completed checkpoints, as are the next four'),
  avgDuration: figure('In ms'),
  maxDuration: figure('In ms'),
  maxCheckpointedSize: figure('In bytes'),
  maxStateSize: figure('In bytes'),
  maxFailedDuration: figure('The longest that a failed one lasted'),
  key: words('The slowest completed checkpoint, or else a failed one'),
  phases: Type.Optional(Phases),
});
export type SeriesBucket = Static<typeof SeriesBucket>;

export const DatabaseInfo = Type.Object({
  sizeBytes: Type.Integer(),
  jobs: Type.Integer(),
  checkpoints: Type.Integer(),
});
export type DatabaseInfo = Static<typeof DatabaseInfo>;
