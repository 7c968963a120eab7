import type { JSX } from 'preact';
import type { JobView } from '../../../server/model/views.js';
import { useWatch } from '../data/live.js';
import { useApi } from '../data/queries.js';
import { jobPath } from '../paths.js';
import { lazy } from '../ui/lazy.js';
import { Loaded } from '../ui/states.js';

const CheckpointPage = lazy(() => import('../checkpoint/checkpoint-page.js'));
const ComparePage = lazy(() => import('../checkpoint/compare-page.js'));
const AdviceTab = lazy(() => import('../advice/advice-tab.js'));

export function JobPage({
  jobId,
  view,
  checkpointKey,
}: {
  jobId: string;
  view?: string;
  checkpointKey?: string;
}): JSX.Element {
  useWatch(jobId);
  return (
    <Loaded query={useApi<JobView>(jobPath(jobId))}>
      {(job) => (
        <div class="stack">
          <h1>{job.name}</h1>
          {view === 'checkpoints' && checkpointKey && <CheckpointPage job={job} checkpointKey={checkpointKey} />}
          {view === 'compare' && <ComparePage job={job} />}
          {view === 'advice' && <AdviceTab job={job} />}
        </div>
      )}
    </Loaded>
  );
}
