import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diagnose } from '../../server/advisor/diagnosis/diagnose.js';
import { wordFinding } from '../../server/advisor/diagnosis/wording.js';
import { explainDuration } from '../../server/advisor/inspect/explain.js';
import { inspectCheckpoint } from '../../server/advisor/inspect/inspect.js';
import { CASES } from './cases.js';
import { mapped } from './transform.js';

const FIGURES = `endToEndDuration startDelay alignment sync async checkpointedSize subtaskCount acknowledgedCount
  busyRatio backpressuredRatio recordsIn intervalMs timeoutMs minPauseMs tolerableFailures`.split(/\s+/);
const PARTS = ['operators', 'subtasks', 'inputs', 'checkpoints', 'incidents', 'loads', 'trend'];

/** Evidence in which some figures are absent, 0 or far off, and some lists have lost entries. */
const damagedEvidence = fc
  .record({
    name: fc.constantFrom(...Object.keys(CASES)),
    keys: fc.subarray([...FIGURES, ...PARTS, 'stateSize', 'failure']),
    dice: fc.array(fc.nat(7), { minLength: 1, maxLength: 13 }),
  })
  .map(({ name, keys, dice }) => {
    let throws = 0;
    const roll = () => dice[throws++ % dice.length];
    return mapped(CASES[name][0], (key, value) => {
      if (!keys.includes(key)) return value;
      if (Array.isArray(value)) return value.filter(() => roll() > 1);
      if (key === 'failure') return roll() > 1 ? value : undefined;
      return [key === 'stateSize' ? 0 : undefined, 0, value * 1000, value / 1000, value][Math.min(roll(), 4)];
    });
  });

test('whatever is missing or odd, findings are whole, worded and in order', () => {
  fc.assert(
    fc.property(damagedEvidence, (evidence) => {
      const findings = diagnose(evidence);
      expect(new Set(findings.map(({ cause }) => cause)).size).toBe(findings.length);
      for (const [place, finding] of findings.entries()) {
        const root = findings.slice(0, place).findLast(({ symptomOf }) => !symptomOf);
        if (finding.symptomOf) expect(root.cause).toBe(finding.symptomOf);
        for (const language of ['en', 'zh'] as const) {
          const { title, message, remedy } = wordFinding(finding, language);
          expect(title + message + remedy).not.toMatch(/undefined|NaN|Infinity|∞/);
        }
      }
      for (const checkpoint of evidence.checkpoints.slice(-2)) {
        expect(explainDuration(inspectCheckpoint({ checkpoint, run: evidence.run }), 'en')).not.toMatch(
          /undefined|NaN/,
        );
      }
    }),
    { seed: 5, numRuns: 1500 },
  );
});
