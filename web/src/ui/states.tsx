import type { ComponentChildren, JSX } from 'preact';
import { pageText } from '../../../server/text/page-common.js';
import type { Query } from '../data/queries.js';
import { textOf } from '../preferences.js';
import type { Tone } from './badge.js';
import { Button } from './button.js';
import { Icon, type IconName } from './icon.js';

export function Notice({ tone = 'info', children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`notice tone-${tone}`}>
      <Icon name={tone === 'neutral' ? 'info' : tone} />
      <div>{children}</div>
    </div>
  );
}

/** Why an action failed; nothing while it has not. */
export const ActionError = ({ error }: { error: Error | null }): JSX.Element | null =>
  error && (
    <div role="alert">
      <Notice tone="critical">{error.message}</Notice>
    </div>
  );

interface EmptyProps {
  title: string;
  icon?: IconName;
  tone?: Tone;
  children?: ComponentChildren;
}

export const Empty = ({ title, icon = 'empty', tone = 'neutral', children }: EmptyProps): JSX.Element => (
  <div class={`state tone-${tone}`}>
    <Icon name={icon} />
    <strong>{title}</strong>
    {children && <div>{children}</div>}
  </div>
);

export const Loading = ({ heightPx }: { heightPx?: number }): JSX.Element => (
  <div class="loading" role="status" style={{ minHeight: heightPx }}>
    <span class="visually-hidden">{textOf(pageText).loading}</span>
    <i />
    <i />
    <i />
  </div>
);

export function Failed({ error, onRetry }: { error: Error; onRetry: () => void }): JSX.Element {
  const text = textOf(pageText);
  return (
    <div role="alert">
      <Empty title={text.couldNotLoad} icon="critical" tone="critical">
        <div class="stack tight">
          <p>{error.message}</p>
          <div>
            <Button onClick={onRetry}>{text.retry}</Button>
          </div>
        </div>
      </Empty>
    </div>
  );
}

interface LoadedProps<Reply> {
  query: Query<Reply>;
  /** Room to keep while it loads, so that the page does not jump. */
  heightPx?: number;
  children: (reply: Reply) => ComponentChildren;
}

/** A query's reply, or its loading or error state. A reply stays on screen when a later request fails. */
export function Loaded<Reply>({ query, heightPx, children }: LoadedProps<Reply>): JSX.Element {
  if (query.data !== undefined) return <>{children(query.data)}</>;
  return query.error ? <Failed error={query.error} onRetry={() => query.refetch()} /> : <Loading heightPx={heightPx} />;
}
