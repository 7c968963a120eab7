import type { ComponentChildren, JSX } from 'preact';

export interface Column<Row> {
  header: ComponentChildren;
  cell: (row: Row) => ComponentChildren;
  /** `number` is set to the right; `wrap` may take several lines. */
  kind?: 'number' | 'wrap';
  /** Left out on a narrow screen, so that what matters more is in view. */
  wideOnly?: boolean;
  sorted?: 'ascending' | 'descending';
}

const classOf = <Row,>({ kind, wideOnly }: Column<Row>): string | undefined =>
  wideOnly ? `${kind ?? ''} wide-only` : kind;

interface FrameProps<Row> {
  label: string;
  columns: Column<Row>[];
  children: ComponentChildren;
}

/** A table whose rows the caller draws. It scrolls sideways on a narrow screen, by keyboard too. */
export function TableFrame<Row>({ label, columns, children }: FrameProps<Row>): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <section class="table-scroll" aria-label={label} tabIndex={0}>
      <table class="table">
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" class={classOf(column)} aria-sort={column.sorted}>
                {column.header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );
}

export function TableRow<Row>({ columns, row }: { columns: Column<Row>[]; row: Row }): JSX.Element {
  return (
    <tr>
      {columns.map((column, index) => (
        <td key={index} class={classOf(column)}>
          {column.cell(row)}
        </td>
      ))}
    </tr>
  );
}

interface TableProps<Row> extends Omit<FrameProps<Row>, 'children'> {
  rows: readonly Row[];
  rowKey: (row: Row) => string | number;
}

export function Table<Row>({ label, columns, rows, rowKey }: TableProps<Row>): JSX.Element {
  return (
    <TableFrame label={label} columns={columns}>
      {rows.map((row) => (
        <TableRow key={rowKey(row)} columns={columns} row={row} />
      ))}
    </TableFrame>
  );
}
