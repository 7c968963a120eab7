import type { LoadSample, SubtaskLoad } from '../../../server/model/load.js';
import { checkpointPageText } from '../../../server/text/page-checkpoint.js';
import { textOf } from '../preferences.js';
import { showCount, showPercent } from '../ui/format.js';

export type LoadOf = (operatorId: string, index: number) => SubtaskLoad | undefined;

export function loadLookup(load: LoadSample | undefined): LoadOf {
  const operators = new Map(
    load?.operators.map(({ operatorId, subtasks }) => [operatorId, new Map(subtasks.map((one) => [one.index, one]))]),
  );
  return (operatorId, index) => operators.get(operatorId)?.get(index);
}

export interface LoadFigure {
  name: Exclude<keyof SubtaskLoad, 'index' | 'host'>;
  label: string;
  show: (value: number | null | undefined) => string;
}

/** Only those that the sample holds for some subtask. */
export function loadFigures(load: LoadSample | undefined): LoadFigure[] {
  const text = textOf(checkpointPageText);
  const figures: LoadFigure[] = [
    { name: 'busyRatio', label: text.busy, show: showPercent },
    { name: 'backpressuredRatio', label: text.backpressured, show: showPercent },
    { name: 'recordsIn', label: text.recordsIn, show: showCount },
    { name: 'recordsOut', label: text.recordsOut, show: showCount },
  ];
  return figures.filter(({ name }) =>
    load?.operators.some(({ subtasks }) => subtasks.some((one) => one[name] !== undefined)),
  );
}
