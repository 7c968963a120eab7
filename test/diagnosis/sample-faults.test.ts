import { test, vi } from 'vitest';
import type { Cause } from '../../server/model/diagnosis.js';
import { FAULTS, type Fault } from '../../server/model/vocabulary.js';
import { startSample } from './sample-job.js';

const CAUSE_OF: Record<Fault, Cause> = {
  'slow-operator': 'backpressure',
  'hot-key': 'skew',
  'slow-flush': 'slow-sync-phase',
  'slow-storage': 'slow-storage',
  'failing-storage': 'storage-errors',
  'growing-state': 'state-growth',
  'hung-task': 'stuck-task',
  'task-crash': 'restart-loop',
};

// The jobs spend their time waiting, so all of them can run at once.
vi.setConfig({ maxConcurrency: FAULTS.length });

const loud = (findings) => findings.filter(({ cause, severity }) => severity !== 'info' || cause === 'state-growth');

test.concurrent.for(FAULTS)(
  '%s is named within five checkpoints, and goes when cured',
  { timeout: 300_000 },
  async (fault, { expect }) => {
    const sample = await startSample('ledger');
    try {
      await sample.watch(3);
      await sample.switchFault(fault, true);
      const named = await sample.watch(5, (findings) => loud(findings)[0]?.cause === CAUSE_OF[fault]);
      expect(loud(named.findings)[0]?.cause).toBe(CAUSE_OF[fault]);
      await sample.switchFault(fault, false);
      const cured = await sample.watch(20, (findings) => loud(findings).length === 0);
      expect(loud(cured.findings)).toEqual([]);
    } finally {
      await sample.stop();
    }
  },
);
