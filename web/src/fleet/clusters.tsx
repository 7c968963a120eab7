import type { JSX } from 'preact';
import type { SourceStatus } from '../../../server/model/controls.js';
import { fleetText } from '../../../server/text/page-fleet.js';
import { textOf } from '../preferences.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { showDuration, UNKNOWN } from '../ui/format.js';
import { type Column, Table } from '../ui/table.js';
import { Age } from '../ui/time.js';

const STATE_TONES = { connecting: 'neutral', ok: 'ok', unreachable: 'critical' } as const;

export function Clusters({ clusters }: { clusters: SourceStatus[] }): JSX.Element {
  const text = textOf(fleetText);
  const columns: Column<SourceStatus>[] = [
    { header: text.cluster, cell: ({ name }) => <strong>{name}</strong> },
    { header: text.state, cell: ({ state }) => <Badge tone={STATE_TONES[state]}>{text.clusterStates[state]}</Badge> },
    { header: text.lastContact, cell: ({ lastContactAt }) => <Age since={lastContactAt} /> },
    { header: text.address, kind: 'wrap', cell: ({ address }) => <code>{address ?? UNKNOWN}</code> },
    { header: 'Flink', cell: ({ flinkVersion }) => flinkVersion ?? UNKNOWN },
    { header: text.clockOffset, kind: 'number', cell: ({ clockOffsetMs }) => showDuration(clockOffsetMs) },
    {
      header: text.requests,
      kind: 'number',
      cell: (cluster) => `${cluster.requestsPerSecond?.toFixed(1) ?? UNKNOWN} / ${cluster.requestBudget ?? UNKNOWN}`,
    },
  ];
  return (
    <Card title={text.clusters} flush>
      <Table label={text.clusters} columns={columns} rows={clusters} rowKey={({ name }) => name} />
    </Card>
  );
}
