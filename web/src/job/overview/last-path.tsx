import type { JSX } from 'preact';
import { type RestorePoint, restorePoints } from '../../../../server/model/restore-point.js';
import type { JobView } from '../../../../server/model/views.js';
import { overviewText } from '../../../../server/text/page-overview.js';
import { textOf } from '../../preferences.js';
import { Card } from '../../ui/card.js';
import { Copyable } from '../../ui/copy-button.js';
import { type Fact, Facts } from '../../ui/facts.js';
import { Notice } from '../../ui/states.js';

function factsOf({ path, parent, checkpointId, isSavepoint }: RestorePoint): Fact[] {
  const text = textOf(overviewText);
  const label = isSavepoint ? text.savepoint(checkpointId) : text.checkpoint(checkpointId);
  const own: Fact = [label, <Copyable value={path} label={text.copyPath} />];
  return isSavepoint
    ? [own]
    : [own, [text.restore.parent, <Copyable value={parent} label={text.restore.copyParent} />]];
}

/** For a job that has died or gone out of sight: where to start it from. */
export function LastPath({ job }: { job: JobView }): JSX.Element | null {
  const text = textOf(overviewText).restore;
  if (!job.latest.completed && !job.latest.savepoint) return null;
  const points = restorePoints(job);
  const checkpoint = points.find((point) => !point.isSavepoint);
  return (
    <Card title={text.title} hint={checkpoint && job.sourceKind !== 'engine' && text.mayBeNewer}>
      <div class="stack tight">
        {points.length > 0 ? <Facts facts={points.flatMap(factsOf)} /> : <p class="muted">{text.noPath}</p>}
        {checkpoint && (
          <Notice tone={checkpoint.fate === 'kept' ? 'ok' : 'warning'}>{text.fates[checkpoint.fate]}</Notice>
        )}
      </div>
    </Card>
  );
}
