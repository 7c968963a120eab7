// How long the diagnosis of one job, and the inspection of one checkpoint, take.
import { diagnose } from '../server/advisor/diagnosis/diagnose.js';
import { explainDuration } from '../server/advisor/inspect/explain.js';
import { inspectCheckpoint } from '../server/advisor/inspect/inspect.js';
import type { Evidence } from '../server/model/evidence.js';
import { median } from '../server/model/statistics.js';
import { load, MIB, START, scenario, times } from '../test/diagnosis/scenario.js';

const SLOW = { parse: { queue: 4000 }, count: { queue: 2000 } };
const HELD = { source: { backpressured: 1 }, parse: { backpressured: 1 }, count: { busy: 1 } };

/** As much as history gives: 60 checkpoints, 120 points of trend and 6 load samples, of 4 operators. */
function fullEvidence(costs: object, shares: object, parallelism: number): Evidence {
  return scenario(times(60, costs), {
    parallelism,
    trend: times(120, (place: number) => ({ timestamp: START - (120 - place) * 3_600_000, stateSize: MIB })),
    loads: times(6, (place: number) => load(540_000 + place * 10_000, shares, parallelism)),
  });
}

function medianMs(work: () => unknown): number {
  const taken = Array.from({ length: 300 }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Number(median(taken)!.toFixed(3));
}

const diagnosing = (evidence: Evidence): number => medianMs(() => diagnose(evidence));
const wide = fullEvidence(SLOW, HELD, 1250);
const inspectWide = (): string =>
  explainDuration(inspectCheckpoint({ checkpoint: wide.checkpoints[0]!, run: wide.run, load: wide.loads[0] }), 'en');

console.table({
  'Diagnose a healthy job, 32 subtasks': { ms: diagnosing(fullEvidence({}, {}, 8)), 'target ms': 1 },
  'Diagnose a backpressured job, 32 subtasks': { ms: diagnosing(fullEvidence(SLOW, HELD, 8)), 'target ms': 1 },
  'Diagnose a backpressured job, 5,000 subtasks': { ms: diagnosing(wide), 'target ms': 50 },
  'Inspect a checkpoint, 5,000 subtasks': { ms: medianMs(inspectWide), 'target ms': 16 },
});
