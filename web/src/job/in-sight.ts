import type { JobView } from '../../../server/model/views.js';

/** False for a job from files, or whose cluster is out of reach or no longer watched. Its state is then only the last seen. */
export const isInSight = ({ sourceStatus }: JobView): boolean =>
  sourceStatus !== undefined && sourceStatus.state !== 'unreachable';
