import type { JSX } from 'preact';
import type { Recommendation, SettingChange } from '../../../server/model/advice.js';
import { advicePageText } from '../../../server/text/page-advice.js';
import { pageText } from '../../../server/text/page-common.js';
import { textOf } from '../preferences.js';
import { Icon } from '../ui/icon.js';

type DiffRow = SettingChange & Partial<Recommendation>;

export const SettingDiff = ({ rows }: { rows: readonly DiffRow[] }): JSX.Element => (
  <ul class="setting-diff plain-list">
    {rows.map((row) => (
      <li key={row.key}>
        <div class="row spread">
          <strong>{row.label}</strong>
          <Values row={row} />
        </div>
        <code class="muted">{row.key}</code>
        {row.reason && <p class="prose">{row.reason}</p>}
      </li>
    ))}
  </ul>
);

function Values({ row: { from, to, changed = true } }: { row: DiffRow }): JSX.Element {
  const unknown = textOf(pageText).unknown;
  if (!changed) return <code>{to ?? from ?? unknown}</code>;
  return (
    <span class="setting-values">
      {from === undefined ? <span class="muted small">{unknown}</span> : <del>{from}</del>}
      <Icon name="right" />
      <span class="visually-hidden">{textOf(advicePageText).becomes}</span>
      {to === undefined ? <span class="muted small">{unknown}</span> : <ins>{to}</ins>}
    </span>
  );
}
