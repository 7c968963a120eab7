import type { JSX } from 'preact';
import type { ServerStatus } from '../../../server/model/views.js';
import { fleetText } from '../../../server/text/page-fleet.js';
import { apiSend } from '../data/client.js';
import { useAction } from '../data/queries.js';
import { textOf } from '../preferences.js';
import { Button } from '../ui/button.js';
import { Card } from '../ui/card.js';
import { Copyable } from '../ui/copy-button.js';
import { Facts } from '../ui/facts.js';
import { showBytes, showCount, showDuration } from '../ui/format.js';
import { ActionError, Notice } from '../ui/states.js';

export function Database({ status }: { status: ServerStatus }): JSX.Element {
  const text = textOf(fleetText);
  const backup = useAction(() => apiSend<{ path: string; sizeBytes: number }>('POST', '/backups'));
  const kept = (durationMs: number | undefined): string =>
    durationMs === undefined ? text.noLimit : showDuration(durationMs);
  const button = status.role === 'admin' && (
    <Button disabled={backup.isPending} onClick={() => backup.mutate()}>
      {backup.isPending ? text.backingUp : text.backUp}
    </Button>
  );
  return (
    <Card title={text.database} actions={button}>
      <div class="stack">
        <Facts
          facts={[
            [text.databaseSize, showBytes(status.database.sizeBytes)],
            [text.checkpointsHeld, showCount(status.database.checkpoints)],
            [text.rowsKept, kept(status.keepCheckpointsMs)],
            [text.detailKept, kept(status.keepDetailMs)],
            [text.version, status.version],
          ]}
        />
        <ActionError error={backup.error} />
        {backup.data && (
          <Notice tone="ok">
            {text.backedUp(showBytes(backup.data.sizeBytes))} <Copyable value={backup.data.path} />
          </Notice>
        )}
      </div>
    </Card>
  );
}
