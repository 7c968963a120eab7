/** The public sub-path with no slash at its end; empty at the root. */
export const BASE_PATH = new URL(document.baseURI).pathname.replace(/\/$/, '');

export type Params = Record<string, string | number | boolean | undefined>;

export function withParams(path: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

/** A job's place, both among the page's routes and under /api. */
export const jobPath = (jobId: string, rest?: string): string =>
  `/jobs/${encodeURIComponent(jobId)}${rest ? `/${rest}` : ''}`;

export const checkpointPath = (jobId: string, key: string): string =>
  jobPath(jobId, `checkpoints/${encodeURIComponent(key)}`);

export const comparePath = (jobId: string, a: string, b: string): string =>
  withParams(jobPath(jobId, 'compare'), { a, b });
