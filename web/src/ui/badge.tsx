import type { ComponentChildren, JSX } from 'preact';
import type { CheckpointRow } from '../../../server/model/checkpoint.js';
import type { CheckpointStatus, JobState, Severity } from '../../../server/model/vocabulary.js';
import { pageText } from '../../../server/text/page-common.js';
import { textOf } from '../preferences.js';

/** Each severity is also a tone. */
export type Tone = Severity | 'ok' | 'neutral';

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge tone-${tone}`}>{children}</span>;
}

export const SeverityBadge = ({ severity }: { severity: Severity }): JSX.Element => (
  <Badge tone={severity}>{textOf(pageText).severities[severity]}</Badge>
);

const STATUS_TONES: Record<CheckpointStatus, Tone> = { IN_PROGRESS: 'info', COMPLETED: 'ok', FAILED: 'critical' };

export function StatusBadge({
  checkpoint,
}: {
  checkpoint: Pick<CheckpointRow, 'status' | 'outcomeUnknown'>;
}): JSX.Element {
  const text = textOf(pageText);
  if (checkpoint.outcomeUnknown) return <Badge>{text.outcomeUnknown}</Badge>;
  return <Badge tone={STATUS_TONES[checkpoint.status]}>{text.statuses[checkpoint.status]}</Badge>;
}

const STATE_TONES: Partial<Record<JobState, Tone>> = {
  RUNNING: 'ok',
  INITIALIZING: 'info',
  CREATED: 'info',
  RESTARTING: 'warning',
  RECONCILING: 'warning',
  FAILING: 'critical',
  FAILED: 'critical',
};

export const StateBadge = ({ state }: { state: JobState }): JSX.Element => (
  <Badge tone={STATE_TONES[state]}>
    <i class="dot" />
    {textOf(pageText).states[state]}
  </Badge>
);
