import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { checkpointPageText } from '../../../server/text/page-checkpoint.js';
import { textOf } from '../preferences.js';
import { Button } from '../ui/button.js';
import { showCount } from '../ui/format.js';
import { type Column, Table } from '../ui/table.js';

const PAGE_ROWS = 25;

interface PagedTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  /** Rows that head every page. */
  pinned?: readonly Row[];
  rowKey: (row: Row) => string | number;
  /** Names the filter and order. A new one starts at the first page. */
  view?: string;
}

/** Draws one page of rows, so that thousands of subtasks cost no more to show than a few. */
export function PagedTable<Row>({ rows, pinned = [], view, ...table }: PagedTableProps<Row>): JSX.Element {
  const text = textOf(checkpointPageText);
  const [place, setPlace] = useState({ view, page: 0 });
  const lastPage = Math.max(0, Math.ceil(rows.length / PAGE_ROWS) - 1);
  const page = place.view === view ? Math.min(place.page, lastPage) : 0;
  const first = page * PAGE_ROWS;
  const shown = rows.slice(first, first + PAGE_ROWS);
  return (
    <>
      <Table {...table} rows={[...pinned, ...shown]} />
      {lastPage > 0 && (
        <div class="table-pager row">
          <span class="muted small" role="status">
            {text.rows(showCount(first + 1), showCount(first + shown.length), showCount(rows.length))}
          </span>
          <Button compact disabled={page === 0} onClick={() => setPlace({ view, page: page - 1 })}>
            {text.previousPage}
          </Button>
          <Button compact disabled={page === lastPage} onClick={() => setPlace({ view, page: page + 1 })}>
            {text.nextPage}
          </Button>
        </div>
      )}
    </>
  );
}
