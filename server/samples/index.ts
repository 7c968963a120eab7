import type { Job } from '../engine/job.js';
import customerProfiles from './customer-profiles.js';
import ledger from './ledger.js';
import uniqueVisitors from './unique-visitors.js';

export const SAMPLE_JOBS: readonly Job[] = [uniqueVisitors, ledger, customerProfiles];
