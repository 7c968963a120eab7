import type { JSX } from 'preact';
import { isCountedReason } from '../../../server/model/failure-reasons.js';
import type { Summary } from '../../../server/model/queries.js';
import type { JobView } from '../../../server/model/views.js';
import { pageText } from '../../../server/text/page-common.js';
import { historyText } from '../../../server/text/page-history.js';
import { overviewText } from '../../../server/text/page-overview.js';
import { reasonText } from '../../../server/text/page-reasons.js';
import { jobPath, withParams } from '../paths.js';
import { textOf } from '../preferences.js';
import { Card } from '../ui/card.js';
import { Stat } from '../ui/facts.js';
import { showBytes, showCount, showDuration, showPercent } from '../ui/format.js';
import { Link } from '../ui/link.js';
import { Empty, Loaded } from '../ui/states.js';
import { type Column, Table } from '../ui/table.js';
import { useSummary } from './job-queries.js';
import { NoCheckpoints, RangePicker } from './range/range-picker.js';
import { useRange } from './range/use-range.js';

const ROWS = ['min', 'avg', 'max', 'p50', 'p90', 'p95', 'p99', 'p999', 'count'] as const;
const FIGURES = ['endToEndDuration', 'checkpointedSize', 'stateSize', 'processedData', 'persistedData'] as const;

function Counts({ counts }: Pick<Summary, 'counts'>): JSX.Element {
  const text = textOf(historyText);
  const { statuses } = textOf(pageText);
  const share = (count: number): string | undefined =>
    counts.total > 0 ? showPercent(count / counts.total) : undefined;
  return (
    <Card>
      <dl class="stats">
        <Stat label={text.recorded}>{showCount(counts.total)}</Stat>
        <Stat label={statuses.COMPLETED} note={share(counts.completed)}>
          {showCount(counts.completed)}
        </Stat>
        <Stat label={statuses.FAILED} note={share(counts.failed)} tone={counts.failed > 0 ? 'critical' : undefined}>
          {showCount(counts.failed)}
        </Stat>
        <Stat label={statuses.IN_PROGRESS}>{showCount(counts.inProgress)}</Stat>
        <Stat label={text.missing} note={text.missingNote} tone={counts.missing > 0 ? 'warning' : undefined}>
          {showCount(counts.missing)}
        </Stat>
      </dl>
    </Card>
  );
}

function Statistics({ summary }: { summary: Summary }): JSX.Element {
  const text = textOf(historyText);
  const figures = FIGURES.map((figure): Column<(typeof ROWS)[number]> => {
    const show = figure === 'endToEndDuration' ? showDuration : showBytes;
    return {
      header: textOf(pageText).columns[figure],
      kind: 'number',
      cell: (row) => (row === 'count' ? showCount : show)(summary[figure][row]),
    };
  });
  const hint = `${text.covers(showCount(summary.counts.completed))} ${summary.exactPercentiles ? '' : text.approximate}`;
  return (
    <Card title={text.statistics} hint={hint} flush>
      <Table
        label={text.statistics}
        columns={[{ header: text.statistic, cell: (row) => text.rows[row] }, ...figures]}
        rows={ROWS}
        rowKey={(row) => row}
      />
    </Card>
  );
}

function Failures({ jobId, failures }: Pick<Summary, 'failures'> & { jobId: string }): JSX.Element {
  const text = textOf(historyText);
  const { params } = useRange();
  const columns: Column<Summary['failures'][number]>[] = [
    {
      header: textOf(overviewText).reason,
      cell: ({ reason }) => (
        <>
          <Link href={withParams(jobPath(jobId, 'history'), { ...params, reason })}>{textOf(reasonText)[reason]}</Link>
          {reason !== 'UNKNOWN' && (
            <div class="small muted">{isCountedReason(reason) ? text.counted : text.notCounted}</div>
          )}
        </>
      ),
    },
    { header: text.count, kind: 'number', cell: ({ count }) => showCount(count) },
    { header: textOf(overviewText).longest, kind: 'number', cell: ({ maxDuration }) => showDuration(maxDuration) },
  ];
  return (
    <Card title={text.failures} hint={text.failuresHint} flush>
      {failures.length === 0 ? (
        <Empty title={text.noFailures} icon="ok" tone="ok" />
      ) : (
        <Table label={text.failures} columns={columns} rows={failures} rowKey={({ reason }) => reason} />
      )}
    </Card>
  );
}

export function SummaryTab({ job }: { job: JobView }): JSX.Element {
  const query = useSummary(job.id, useRange().range);
  const draw = (summary: Summary): JSX.Element =>
    summary.counts.total + summary.counts.missing === 0 ? (
      <Card>
        <NoCheckpoints />
      </Card>
    ) : (
      <>
        <Counts counts={summary.counts} />
        <div class="with-aside">
          <Statistics summary={summary} />
          <Failures jobId={job.id} failures={summary.failures} />
        </div>
      </>
    );
  return (
    <>
      <RangePicker />
      <Loaded query={query}>{draw}</Loaded>
    </>
  );
}
