import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { OperatorStats, SubtaskStats } from '../../../server/model/checkpoint.js';
import type { LoadSample } from '../../../server/model/load.js';
import { statisticsOf } from '../../../server/model/statistics.js';
import { plainLine } from '../../../server/text/format.js';
import { checkpointPageText } from '../../../server/text/page-checkpoint.js';
import { pageText } from '../../../server/text/page-common.js';
import { textOf } from '../preferences.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { showBytes, showDuration, UNKNOWN } from '../ui/format.js';
import { Icon } from '../ui/icon.js';
import { Empty } from '../ui/states.js';
import { type Column, Table } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { PagedTable } from './paged-table.js';
import { type LoadOf, loadFigures, loadLookup } from './subtask-load.js';

const STATISTICS = ['min', 'avg', 'max'] as const;

interface Figure {
  name: string;
  label: string;
  of: (subtask: SubtaskStats) => number | undefined;
  show: (value: number | undefined) => string;
}

interface SubtasksProps {
  name: string;
  operator: OperatorStats;
  triggeredAt: number;
  load?: LoadSample;
}

function figuresOf(operatorId: string, load: LoadSample | undefined, loadOf: LoadOf): Figure[] {
  const { columns, phases } = textOf(pageText);
  const labels = { ...columns, ...phases };
  const figure =
    (show: Figure['show']) =>
    (name: keyof typeof labels & Exclude<keyof SubtaskStats, 'acknowledged'>): Figure => ({
      name,
      label: labels[name],
      of: (subtask) => subtask[name],
      show,
    });
  return [
    ...(['endToEndDuration', 'startDelay', 'alignment', 'sync', 'async'] as const).map(figure(showDuration)),
    ...(['checkpointedSize', 'stateSize', 'processedData', 'persistedData'] as const).map(figure(showBytes)),
    ...loadFigures(load).map((one): Figure => ({ ...one, of: ({ index }) => loadOf(operatorId, index)?.[one.name] })),
  ];
}

export function Subtasks(props: SubtasksProps): JSX.Element {
  const text = textOf(checkpointPageText);
  const { name, operator, load } = props;
  const { subtasks = [], thinned } = operator;
  const loadOf = useMemo(() => loadLookup(load), [load]);
  const figures = figuresOf(operator.operatorId, load, loadOf);
  return (
    <Card id="subtasks" title={text.subtasksOf(plainLine(name, 120))} hint={thinned && text.thinned} flush>
      {subtasks.length === 0 && <Empty title={text.noSubtasks} />}
      {subtasks.length > 0 && !thinned && <Spread subtasks={subtasks} figures={figures} />}
      {subtasks.length > 0 && <SubtaskRows {...props} figures={figures} loadOf={loadOf} />}
    </Card>
  );
}

function Spread({ subtasks, figures }: { subtasks: SubtaskStats[]; figures: Figure[] }): JSX.Element {
  const text = textOf(checkpointPageText);
  const columns: Column<(typeof STATISTICS)[number]>[] = [
    { header: text.statistic, cell: (row) => text.statistics[row] },
  ];
  for (const { label, of, show } of figures) {
    const statistics = statisticsOf(subtasks.flatMap((subtask) => of(subtask) ?? []));
    columns.push({ header: label, kind: 'number', cell: (row) => show(statistics[row] ?? undefined) });
  }
  return (
    <div class="subtask-spread">
      <Table label={text.statistic} columns={columns} rows={STATISTICS} rowKey={String} />
    </div>
  );
}

function SubtaskRows({
  operator,
  triggeredAt,
  figures,
  loadOf,
}: SubtasksProps & { figures: Figure[]; loadOf: LoadOf }): JSX.Element {
  const text = textOf(checkpointPageText);
  const common = textOf(pageText);
  const { operatorId, subtasks = [] } = operator;
  const [order, setOrder] = useState({ by: 'index', falling: false });
  const sortable = ({ name, label, of, show }: Figure): Column<SubtaskStats> => ({
    kind: 'number',
    sorted: order.by === name ? (order.falling ? 'descending' : 'ascending') : undefined,
    cell: (subtask) => show(of(subtask)),
    header: (
      <button
        type="button"
        class="sort-header"
        onClick={() => setOrder({ by: name, falling: order.by !== name || !order.falling })}
      >
        {label}
        {order.by === name && <Icon name="down" />}
      </button>
    ),
  });
  const index: Figure = { name: 'index', label: common.columns.id, of: (subtask) => subtask.index, show: String };
  const { of } = figures.find(({ name }) => name === order.by) ?? index;
  const rows = subtasks.toSorted((a, b) => ((of(a) ?? -1) - (of(b) ?? -1)) * (order.falling ? -1 : 1));
  const columns: Column<SubtaskStats>[] = [
    sortable(index),
    {
      header: common.columns.acknowledged,
      cell: (subtask) => <Acknowledgement subtask={subtask} triggeredAt={triggeredAt} />,
    },
    ...figures.map(sortable),
    {
      header: text.unaligned,
      cell: ({ unaligned }) => (unaligned === undefined ? UNKNOWN : common[unaligned ? 'yes' : 'no']),
    },
    { header: text.host, cell: (subtask) => loadOf(operatorId, subtask.index)?.host ?? UNKNOWN },
  ];
  return (
    <PagedTable
      label={text.subtasks}
      columns={columns}
      rows={rows}
      rowKey={(row) => row.index}
      view={`${operatorId} ${order.by} ${order.falling}`}
    />
  );
}

function Acknowledgement({ subtask, triggeredAt }: { subtask: SubtaskStats; triggeredAt: number }): JSX.Element {
  const text = textOf(checkpointPageText);
  const { acknowledged, aborted, endToEndDuration } = subtask;
  if (!acknowledged)
    return aborted ? <Badge tone="warning">{text.late}</Badge> : <Badge tone="critical">{text.silent}</Badge>;
  return <Time at={endToEndDuration === undefined ? undefined : triggeredAt + endToEndDuration} millis />;
}
