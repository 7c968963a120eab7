import type { JSX } from 'preact';
import type { WebhookStatus } from '../../../server/model/alert.js';
import { alertsPageText } from '../../../server/text/page-alerts.js';
import { apiSend } from '../data/client.js';
import { useAction, useIsAdmin } from '../data/queries.js';
import { textOf } from '../preferences.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Card } from '../ui/card.js';
import { Empty } from '../ui/states.js';
import { type Column, Table } from '../ui/table.js';
import { Age } from '../ui/time.js';

export function Webhooks({ webhooks }: { webhooks: WebhookStatus[] }): JSX.Element {
  const text = textOf(alertsPageText);
  const columns: Column<WebhookStatus>[] = [
    { header: text.name, cell: ({ name }) => <strong>{name}</strong> },
    { header: text.kind, cell: ({ kind }) => kind },
    { header: text.lastDelivered, cell: ({ lastDeliveredAt }) => <Age since={lastDeliveredAt} /> },
    { header: text.state, kind: 'wrap', cell: (webhook) => <WebhookState webhook={webhook} /> },
  ];
  if (useIsAdmin()) columns.push({ header: text.test, kind: 'wrap', cell: ({ name }) => <TestButton name={name} /> });
  return (
    <Card title={text.webhooks} hint={text.webhooksHint} flush>
      {webhooks.length === 0 ? (
        <Empty title={text.noWebhooks}>{text.howToAddWebhook}</Empty>
      ) : (
        <Table label={text.webhooks} columns={columns} rows={webhooks} rowKey={({ name }) => name} />
      )}
    </Card>
  );
}

function WebhookState({ webhook: { problem, lastDeliveredAt } }: { webhook: WebhookStatus }): JSX.Element {
  const { failing, working, unused } = textOf(alertsPageText).webhookStates;
  if (problem === undefined) return lastDeliveredAt ? <Badge tone="ok">{working}</Badge> : <Badge>{unused}</Badge>;
  return (
    <>
      <Badge tone="critical">{failing}</Badge> {problem}
    </>
  );
}

function TestButton({ name }: { name: string }): JSX.Element {
  const text = textOf(alertsPageText);
  const test = useAction(() => apiSend<WebhookStatus>('POST', `/webhooks/${encodeURIComponent(name)}/test`));
  const problem = test.error?.message ?? (test.data?.problem === undefined ? undefined : text.testFailed);
  return (
    <div class="row">
      <Button compact aria-disabled={test.isPending} onClick={() => test.isPending || test.mutate()}>
        {test.isPending ? text.sending : text.sendTest}
      </Button>
      <span role="status" class={`toned small tone-${problem ? 'critical' : 'ok'}`}>
        {problem ?? (test.isSuccess && text.testDelivered)}
      </span>
    </div>
  );
}
