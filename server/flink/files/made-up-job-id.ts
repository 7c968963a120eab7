import { createHash } from 'node:crypto';

/** For a file that does not give its job's id. The same file always gets the same one, so importing it twice adds nothing. */
export const madeUpJobId = (identity: string): string =>
  createHash('sha256').update(identity).digest('hex').slice(0, 32);
