import './commands.css';
import type { JSX } from 'preact';
import type { JobView } from '../../../../server/model/views.js';
import { FAULTS, type Fault } from '../../../../server/model/vocabulary.js';
import { controlsText } from '../../../../server/text/page-controls.js';
import { textOf } from '../../preferences.js';
import { Card } from '../../ui/card.js';
import { ActionError } from '../../ui/states.js';
import { StorageLimit } from './storage-limit.js';
import { useAllowedCommands, useCommand } from './use-command.js';

/** Switches that cause each kind of trouble in a sample job. */
export function Faults({ job }: { job: JobView }): JSX.Element | null {
  const text = textOf(controlsText);
  const command = useCommand(job.id);
  const canSwitch = useAllowedCommands(job).includes('fault');
  const { activeFaults } = job.controls;
  if (!activeFaults) return null;
  const asked = command.isPending && command.variables.kind === 'fault' ? command.variables : undefined;
  const isOn = (fault: Fault): boolean => (asked?.fault === fault ? asked.on : activeFaults.includes(fault));
  return (
    <Card title={text.faultsTitle} hint={text.faultsHint}>
      <div class="stack">
        <div class="switches">
          {FAULTS.map((fault) => (
            <button
              key={fault}
              type="button"
              role="switch"
              aria-checked={isOn(fault)}
              title={text.faults[fault].help}
              disabled={!canSwitch}
              onClick={() => command.mutate({ kind: 'fault', fault, on: !isOn(fault) })}
            >
              <i />
              {text.faults[fault].label}
            </button>
          ))}
        </div>
        {activeFaults.map((fault) => (
          <p key={fault} class="small muted">
            <strong>{text.faults[fault].label}</strong> · {text.faults[fault].help}
          </p>
        ))}
        <ActionError error={command.error} />
        <StorageLimit job={job} />
      </div>
    </Card>
  );
}
