import Type, { type Static } from 'typebox';
import { Reason } from './checkpoint.js';
import { epochMs, figure, flag, words } from './fields.js';
import { FAULTS, GAP_CAUSES, JOB_STATES } from './vocabulary.js';

const Restore = Type.Object({
  kind: Type.Literal('restore'),
  timestamp: epochMs(),
  checkpointId: Type.Integer(),
  isSavepoint: flag('It restored from a savepoint'),
  path: words('Where from'),
  durationMs: figure('How long restoring took'),
});

const Exception = Type.Object({
  kind: Type.Literal('exception'),
  timestamp: epochMs(),
  name: Type.String({ description: "The exception's class" }),
  stackTrace: Type.String({ description: 'Its message, then its causes' }),
  task: words('Absent for a global failure'),
});

const StateChange = Type.Object({ kind: Type.Literal('state'), timestamp: epochMs(), state: Type.Enum(JOB_STATES) });

const TriggerFailure = Type.Object(
  { kind: Type.Literal('trigger-failure'), timestamp: epochMs(), reason: Reason, message: Type.String() },
  { description: 'A trigger that failed before it had an id' },
);

const Gap = Type.Object(
  {
    kind: Type.Literal('gap'),
    timestamp: epochMs(),
    until: epochMs(),
    cause: Type.Enum(GAP_CAUSES),
    firstId: Type.Integer(),
    lastId: figure('Absent where the last checkpoints of a run went unreported'),
    missing: figure('Ids still not held. History works it out, and drops a gap that has been filled'),
  },
  { description: 'Checkpoints that were not seen' },
);

const FaultSwitch = Type.Object({
  kind: Type.Literal('fault'),
  timestamp: epochMs(),
  fault: Type.Enum(FAULTS),
  on: Type.Boolean(),
});

/** Something that happened to a run, other than a checkpoint. */
export const Incident = Type.Union([Restore, Exception, StateChange, TriggerFailure, Gap, FaultSwitch]);
export type Incident = Static<typeof Incident>;
export type IncidentOf<Kind extends Incident['kind']> = Extract<Incident, { kind: Kind }>;

export const IncidentRow = Type.Intersect([Incident, Type.Object({ runId: Type.Integer() })]);
export type IncidentRow = Static<typeof IncidentRow>;
