import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { JobView } from '../../../../server/model/views.js';
import { controlsText } from '../../../../server/text/page-controls.js';
import { textOf } from '../../preferences.js';
import { Button } from '../../ui/button.js';
import { Field } from '../../ui/field.js';
import { useAllowedCommands, useCommand } from './use-command.js';

const KB = 1024;

/** The speed at which a sample job's state is written, which stands in for a remote store. */
export function StorageLimit({ job }: { job: JobView }): JSX.Element {
  const text = textOf(controlsText);
  const command = useCommand(job.id);
  const canChange = useAllowedCommands(job).includes('storage-limit');
  const [typed, setTyped] = useState<string>();
  const limit = job.controls.storageBytesPerSecond;
  const send = (bytesPerSecond: number | undefined): void =>
    command.mutate({ kind: 'storage-limit', bytesPerSecond }, { onSuccess: () => setTyped(undefined) });
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    if (typed !== undefined) send(typed === '' ? undefined : Math.round(Number(typed) * KB));
  };
  const shown = typed ?? (limit === undefined ? '' : String(Math.ceil(limit / KB)));
  return (
    <form onSubmit={onSubmit}>
      <Field label={text.storageLimit} help={text.storageLimitHelp} problem={command.error?.message}>
        {(control) => (
          <div class="row">
            <input
              {...control}
              class="input storage-limit"
              type="number"
              min={1}
              step="any"
              placeholder={text.noLimit}
              readOnly={!canChange}
              value={shown}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
            {canChange && (
              <Button type="submit" disabled={typed === undefined}>
                {text.setLimit}
              </Button>
            )}
            {canChange && limit !== undefined && (
              <Button variant="quiet" onClick={() => send(undefined)}>
                {text.removeLimit}
              </Button>
            )}
          </div>
        )}
      </Field>
    </form>
  );
}
