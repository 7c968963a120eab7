import type { JSX } from 'preact';
import type { JobOverview } from '../../../server/model/job.js';
import { isLive } from '../../../server/model/vocabulary.js';
import { pageText } from '../../../server/text/page-common.js';
import { clockOffsetOf, now } from '../data/clock.js';
import { textOf } from '../preferences.js';
import { Age } from '../ui/time.js';

/** Three checkpoints' worth of time has passed with none completed. The floor allows for a cluster's own caching. */
function isOverdue(job: JobOverview, nowMs: number): boolean {
  if (job.sourceKind === 'files' || !isLive(job.state) || job.intervalMs === undefined || job.enabled === false)
    return false;
  const waitedMs = nowMs - Math.max(job.lastCompletedAt ?? 0, job.runStartedAt);
  return waitedMs > Math.max(3 * Math.max(job.intervalMs, job.lastDuration ?? 0), 10_000);
}

export function LastGoodAge({ job }: { job: JobOverview }): JSX.Element {
  const offsetMs = clockOffsetOf(job.source);
  return (
    <span class={isOverdue(job, now.value + offsetMs) ? 'tone-critical toned' : undefined}>
      {job.lastCompletedAt === undefined ? textOf(pageText).none : <Age since={job.lastCompletedAt - offsetMs} />}
    </span>
  );
}
