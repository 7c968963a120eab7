import type { Checkpoint, Failure, OperatorStats, SubtaskStats } from './checkpoint.js';

/** `under`, with each field that `over` knows put on top. */
export function overlay<Fields extends object>(under: Fields, over: Partial<Fields>): Fields {
  const merged = { ...under };
  for (const field in over) if (over[field] !== undefined) merged[field] = over[field];
  return merged;
}

/**
 * The one rule for two reports of the same checkpoint, which may arrive in any order. A finished report beats one in
 * progress, statistics beat a log, more acknowledgements beat fewer, and then the later report wins. The other report
 * fills the blanks, but never lends its partial figures to a finished checkpoint.
 */
export function mergeCheckpoint(held: Checkpoint, learnt: Checkpoint): Checkpoint {
  const [weaker, stronger] = outranks(held, learnt) ? [learnt, held] : [held, learnt];
  const sameOutcome = weaker.status === stronger.status;
  const merged = overlay(sameOutcome ? weaker : lastingPartOf(weaker, stronger), stronger);
  // A log cannot tell that a checkpoint was unaligned, nor can statistics until a subtask has said so.
  if (weaker.type === 'UNALIGNED_CHECKPOINT') merged.type = weaker.type;
  if (weaker.discarded && sameOutcome) merged.discarded = true;
  if (weaker.failure && stronger.failure) merged.failure = mergeFailure(weaker.failure, stronger.failure);
  if (weaker.lateAcks && weaker.lateAcks.count > (stronger.lateAcks?.count ?? 0)) merged.lateAcks = weaker.lateAcks;
  if (weaker.operators) merged.operators = mergeOperators(weaker.operators, stronger);
  return merged;
}

function outranks(one: Checkpoint, other: Checkpoint): boolean {
  const standing = (checkpoint: Checkpoint): number =>
    (checkpoint.status === 'IN_PROGRESS' ? 0 : 2) + (checkpoint.origin === 'log' ? 0 : 1);
  if (standing(one) !== standing(other)) return standing(one) > standing(other);
  return (one.acknowledgedCount ?? 0) > (other.acknowledgedCount ?? Number.POSITIVE_INFINITY);
}

function lastingPartOf({ type, savepointFormat, subtaskCount }: Checkpoint, stronger: Checkpoint): Checkpoint {
  return overlay(stronger, { type, savepointFormat, subtaskCount });
}

function mergeFailure(weaker: Failure, stronger: Failure): Failure {
  return { ...overlay(weaker, stronger), reason: stronger.reason === 'UNKNOWN' ? weaker.reason : stronger.reason };
}

/** Detail that was read while the checkpoint ran would show subtasks as silent that have answered since. */
function mergeOperators(weaker: OperatorStats[], stronger: Checkpoint): OperatorStats[] | undefined {
  if (!stronger.operators) {
    const acknowledged = weaker.reduce((sum, operator) => sum + (operator.acknowledgedCount ?? 0), 0);
    const known = stronger.status === 'COMPLETED' ? (stronger.acknowledgedCount ?? subtasksIn(weaker)) : undefined;
    return acknowledged < (known ?? stronger.acknowledgedCount ?? 0) ? undefined : weaker;
  }
  const merged = new Map(weaker.map((operator) => [operator.operatorId, operator]));
  for (const operator of stronger.operators) {
    const other = merged.get(operator.operatorId);
    merged.set(operator.operatorId, other ? mergeOperator(other, operator) : operator);
  }
  return [...merged.values()];
}

const subtasksIn = (operators: OperatorStats[]): number =>
  operators.reduce((sum, operator) => sum + (operator.subtaskCount ?? 0), 0);

function mergeOperator(weaker: OperatorStats, stronger: OperatorStats): OperatorStats {
  if ((weaker.acknowledgedCount ?? 0) < (stronger.acknowledgedCount ?? 0)) return stronger;
  const fuller = reportsIn(weaker.subtasks) > reportsIn(stronger.subtasks) ? weaker : stronger;
  return { ...overlay(weaker, stronger), subtasks: fuller.subtasks, thinned: fuller.thinned };
}

const reportsIn = (subtasks: SubtaskStats[] | undefined): number =>
  subtasks?.filter((subtask) => subtask.acknowledged || subtask.aborted).length ?? -1;
