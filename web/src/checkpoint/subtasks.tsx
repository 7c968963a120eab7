import type { ComponentChildren, JSX } from 'preact';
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
import type { Column } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { PagedTable } from './paged-table.js';
import { type LoadOf, loadFigures, loadLookup } from './subtask-load.js';

const STATISTICS = ['min', 'avg', 'max'] as const;
const DURATIONS = ['endToEndDuration', 'startDelay', 'alignment', 'sync', 'async'] as const;
const SIZES = ['checkpointedSize', 'stateSize', 'processedData', 'persistedData'] as const;

type Row = SubtaskStats | (typeof STATISTICS)[number];

interface Figure {
  name: string;
  label: string;
  of: (subtask: SubtaskStats) => number | undefined;
  show: (value: number | null | undefined) => string;
}

interface Order {
  by: string;
  falling: boolean;
}

function figuresOf(operatorId: string, load: LoadSample | undefined, loadOf: LoadOf): Figure[] {
  const { columns, phases } = textOf(pageText);
  const labels = { ...columns, ...phases };
  const figure = (name: (typeof DURATIONS | typeof SIZES)[number], show: Figure['show']): Figure => ({
    name,
    label: labels[name],
    of: (subtask) => subtask[name],
    show,
  });
  return [
    ...DURATIONS.map((name) => figure(name, showDuration)),
    ...SIZES.map((name) => figure(name, showBytes)),
    ...loadFigures(load).map((one): Figure => ({ ...one, of: ({ index }) => loadOf(operatorId, index)?.[one.name] })),
  ];
}

function sortable(
  name: string,
  label: string,
  order: Order,
  onOrder: (order: Order) => void,
): Omit<Column<Row>, 'cell'> {
  const isSorted = order.by === name;
  const direction = order.falling ? 'descending' : 'ascending';
  return {
    sorted: isSorted ? direction : undefined,
    header: (
      <button
        type="button"
        class="sort-header"
        onClick={() => onOrder({ by: name, falling: !(isSorted && order.falling) })}
      >
        {label}
        {isSorted && <Icon name="down" />}
      </button>
    ),
  };
}

/** A column that is blank in the rows of statistics. */
const plain = (header: string, cell: (subtask: SubtaskStats) => ComponentChildren): Column<Row> => ({
  header,
  cell: (row) => typeof row !== 'string' && cell(row),
});

interface SubtasksProps {
  name: string;
  operator: OperatorStats;
  triggeredAt: number;
  load?: LoadSample;
}

export function Subtasks({ name, operator, triggeredAt, load }: SubtasksProps): JSX.Element {
  const text = textOf(checkpointPageText);
  const common = textOf(pageText);
  const { operatorId, subtasks = [], thinned } = operator;
  const [order, setOrder] = useState<Order>({ by: 'index', falling: false });
  const loadOf = useMemo(() => loadLookup(load), [load]);
  const figures = figuresOf(operatorId, load, loadOf);
  const rank = figures.find((figure) => figure.name === order.by)?.of ?? (({ index }: SubtaskStats) => index);
  const rows = subtasks.toSorted((a, b) => ((rank(a) ?? -1) - (rank(b) ?? -1)) * (order.falling ? -1 : 1));
  const columns: Column<Row>[] = [
    {
      ...sortable('index', common.columns.id, order, setOrder),
      cell: (row) => (typeof row === 'string' ? <span class="statistic">{text.statistics[row]}</span> : row.index),
    },
    plain(common.columns.acknowledged, (subtask) => <Acknowledgement subtask={subtask} triggeredAt={triggeredAt} />),
    ...figures.map(({ name: by, label, of, show }): Column<Row> => {
      const statistics = statisticsOf(subtasks.flatMap((subtask) => of(subtask) ?? []));
      return {
        ...sortable(by, label, order, setOrder),
        kind: 'number',
        cell: (row) => show(typeof row === 'string' ? statistics[row] : of(row)),
      };
    }),
    plain(text.unaligned, ({ unaligned }) => (unaligned === undefined ? UNKNOWN : common[unaligned ? 'yes' : 'no'])),
    plain(text.host, ({ index }) => loadOf(operatorId, index)?.host ?? UNKNOWN),
  ];
  return (
    <Card id="subtasks" title={text.subtasksOf(plainLine(name, 120))} hint={thinned && text.thinned} flush>
      {rows.length === 0 ? (
        <Empty title={text.noSubtasks} />
      ) : (
        <PagedTable<Row>
          label={text.subtasks}
          columns={columns}
          pinned={thinned ? [] : STATISTICS}
          rows={rows}
          rowKey={(row) => (typeof row === 'string' ? row : row.index)}
          view={`${operatorId} ${order.by} ${order.falling}`}
        />
      )}
    </Card>
  );
}

function Acknowledgement({ subtask, triggeredAt }: { subtask: SubtaskStats; triggeredAt: number }): JSX.Element {
  const text = textOf(checkpointPageText);
  const { acknowledged, aborted, endToEndDuration } = subtask;
  if (!acknowledged) return <Badge tone={aborted ? 'warning' : 'critical'}>{aborted ? text.late : text.silent}</Badge>;
  return <Time at={endToEndDuration === undefined ? undefined : triggeredAt + endToEndDuration} millis />;
}
