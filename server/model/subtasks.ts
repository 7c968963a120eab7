import type { OperatorStats, SubtaskStats } from './checkpoint.js';

const SIZES = ['checkpointedSize', 'stateSize', 'processedData', 'persistedData'] as const;

export type Totals = Omit<OperatorStats, 'operatorId' | 'subtasks' | 'thinned'>;

/** An operator's figures from its subtasks', as Flink adds them up. */
export function operatorTotals(subtasks: readonly SubtaskStats[], triggerTimestamp: number): Totals {
  const acknowledged = subtasks.filter((subtask) => subtask.acknowledged);
  return {
    ...addUp(acknowledged, triggerTimestamp),
    subtaskCount: subtasks.length,
    acknowledgedCount: acknowledged.length,
  };
}

/** A checkpoint's figures from its operators'. A failed checkpoint's duration runs to its failure instead. */
export function checkpointTotals(operators: readonly OperatorStats[], triggerTimestamp: number): Totals {
  return {
    ...addUp(operators, triggerTimestamp),
    subtaskCount: sumOf(operators, 'subtaskCount'),
    acknowledgedCount: sumOf(operators, 'acknowledgedCount'),
  };
}

function addUp(parts: readonly Totals[], triggerTimestamp: number): Totals {
  const totals: Totals = {};
  for (const size of SIZES) totals[size] = sumOf(parts, size);
  const longestMs = parts.reduce((longest, part) => Math.max(longest, part.endToEndDuration ?? -1), -1);
  if (longestMs < 0) return totals;
  return { ...totals, endToEndDuration: longestMs, latestAckTimestamp: triggerTimestamp + longestMs };
}

function sumOf(parts: readonly Totals[], figure: keyof Totals): number | undefined {
  let sum: number | undefined;
  for (const part of parts) if (part[figure] !== undefined) sum = (sum ?? 0) + part[figure];
  return sum;
}

/** The subtask that acknowledged last, among those whose detail is held. */
export function slowestSubtask(
  operators: readonly OperatorStats[],
): { operatorId: string; subtask: SubtaskStats } | undefined {
  let slowest: { operatorId: string; subtask: SubtaskStats } | undefined;
  for (const { operatorId, subtasks = [] } of operators) {
    for (const subtask of subtasks) {
      if (!subtask.acknowledged || subtask.endToEndDuration === undefined) continue;
      if (!slowest || subtask.endToEndDuration > slowest.subtask.endToEndDuration!) slowest = { operatorId, subtask };
    }
  }
  return slowest;
}
