import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'wouter-preact';
import { FAILURE_REASONS } from '../../../../server/model/failure-reasons.js';
import type { CheckpointFilter } from '../../../../server/model/queries.js';
import { CHECKPOINT_STATUSES, CHECKPOINT_TYPES } from '../../../../server/model/vocabulary.js';
import { pageText } from '../../../../server/text/page-common.js';
import { historyText } from '../../../../server/text/page-history.js';
import { overviewText } from '../../../../server/text/page-overview.js';
import { reasonText } from '../../../../server/text/page-reasons.js';
import { apiUrl } from '../../data/client.js';
import { checkpointPath, jobPath } from '../../paths.js';
import { textOf } from '../../preferences.js';
import { Button } from '../../ui/button.js';
import { Select } from '../../ui/field.js';
import { Icon } from '../../ui/icon.js';
import { useUrlState } from '../../url-state.js';
import { type HistoryQuery, SORTS } from './use-history-page.js';

const choicesOf = <Value extends string>(values: readonly Value[], labels: Record<Value, string>): [string, string][] =>
  values.map((value) => [value, labels[value]]);

export function HistoryFilters({ filter, sort }: HistoryQuery): JSX.Element {
  const text = textOf(historyText);
  const { columns, statuses, types } = textOf(pageText);
  const [, changeUrl] = useUrlState();
  const choose =
    (name: string) =>
    (value: string): void =>
      changeUrl({ [name]: value, cursor: undefined });
  return (
    <div class="row">
      <Select
        aria-label={columns.status}
        value={filter.status ?? ''}
        choices={[['', text.anyStatus], ...choicesOf(CHECKPOINT_STATUSES, statuses)]}
        onChoose={choose('status')}
      />
      <Select
        aria-label={columns.type}
        value={filter.type ?? ''}
        choices={[['', text.anyType], ...choicesOf(CHECKPOINT_TYPES, types)]}
        onChoose={choose('type')}
      />
      <Select
        aria-label={textOf(overviewText).reason}
        value={filter.reason ?? ''}
        choices={[['', text.anyReason], ...choicesOf(FAILURE_REASONS, textOf(reasonText))]}
        onChoose={choose('reason')}
      />
      <Select aria-label={text.order} value={sort} choices={choicesOf(SORTS, text.sorts)} onChoose={choose('sort')} />
    </div>
  );
}

export function JumpToId({ jobId }: { jobId: string }): JSX.Element {
  const text = textOf(historyText);
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState('');
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    navigate(checkpointPath(jobId, typed.replace(/\D/g, '')));
  };
  return (
    <form class="row" onSubmit={onSubmit}>
      <input
        class="input jump"
        required
        pattern="\s*(#|chk-)?\d{1,15}\s*"
        inputMode="numeric"
        aria-label={text.checkpointId}
        placeholder={text.checkpointId}
        title={text.idFormat}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <Button type="submit">{text.open}</Button>
    </form>
  );
}

export const ExportLinks = ({ jobId, filter }: { jobId: string; filter: CheckpointFilter }): JSX.Element => (
  <div class="row">
    {['csv', 'json'].map((format) => (
      <a key={format} class="button" download href={apiUrl(jobPath(jobId, 'export'), { format, ...filter })}>
        <Icon name="download" />
        {textOf(historyText).export(format.toUpperCase())}
      </a>
    ))}
  </div>
);
