import type { CheckpointRow } from './checkpoint.js';
import type { IncidentRow } from './incident.js';
import type { JobOverview, Run } from './job.js';
import type { LoadSample } from './load.js';

export interface TrendPoint {
  timestamp: number;
  stateSize: number;
  endToEndDuration?: number;
}

/** All that the advisor reads about one run. Its size is bounded, however long the history is. */
export interface Evidence {
  job: Pick<JobOverview, 'id' | 'name' | 'sourceKind' | 'recorded'>;
  run: Run;
  /** The run's newest 60 checkpoints, oldest first. The newest 12 finished ones, and running ones, carry `operators`. */
  checkpoints: CheckpointRow[];
  /** Up to 120 completed checkpoints spread over the run's last 30 days, oldest first. */
  trend: TrendPoint[];
  /** The run's newest 100, oldest first. */
  incidents: IncidentRow[];
  /** The run's newest 6, oldest first. */
  loads: LoadSample[];
}
