import type { OperatorStats } from '../../model/checkpoint.js';
import type { Graph } from './graph.js';

/** An operator that has not acknowledged in full. */
export interface Silent {
  operatorId: string;
  operator: string;
  count: number;
  of: number;
  /** Absent where only the count is known. */
  indexes?: number[];
  /** An operator before it is silent too, so it may only be waiting for its barrier. */
  waiting: boolean;
}

/** Who has not acknowledged; those that were waiting for nobody come first. */
export function silentOperators(operators: readonly OperatorStats[], graph: Graph): Silent[] {
  const silent = operators.flatMap(({ operatorId, subtasks, subtaskCount, acknowledgedCount, thinned }) => {
    const listed = thinned || !subtasks?.length ? undefined : subtasks;
    const indexes = listed?.filter(({ acknowledged }) => !acknowledged).map(({ index }) => index);
    const of = subtaskCount ?? listed?.length ?? 0;
    const count = indexes?.length ?? of - (acknowledgedCount ?? of);
    return count > 0 ? [{ operatorId, operator: graph.nameOf(operatorId), count, of, indexes }] : [];
  });
  const ids = new Set(silent.map(({ operatorId }) => operatorId));
  return silent
    .map((one) => ({ ...one, waiting: !!graph.inputsOf(one.operatorId)?.some((input) => ids.has(input.operatorId)) }))
    .sort((one, other) => Number(one.waiting) - Number(other.waiting));
}
