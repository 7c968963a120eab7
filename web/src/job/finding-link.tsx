import type { JSX } from 'preact';
import type { FleetEntry } from '../../../server/model/views.js';
import { plainLine } from '../../../server/text/format.js';
import { pageText } from '../../../server/text/page-common.js';
import { jobPath } from '../paths.js';
import { textOf } from '../preferences.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';

/** The advisor's first finding, as the way into the advice. */
export function FindingLink({ job }: { job: Pick<FleetEntry, 'id' | 'topFinding'> }): JSX.Element | null {
  if (!job.topFinding) return null;
  const { severity, title, operator } = job.topFinding;
  const words = plainLine(operator === undefined || title.includes(operator) ? title : `${title} · ${operator}`);
  return (
    <Link href={jobPath(job.id, 'advice')} class={`finding-link tone-${severity}`} title={words}>
      <Icon name={severity} />
      <span class="visually-hidden">{textOf(pageText).severities[severity]}</span>
      <span class="truncate">{words}</span>
      <Icon name="right" />
    </Link>
  );
}
