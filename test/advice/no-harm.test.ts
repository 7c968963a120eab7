import fc from 'fast-check';
import { expect, it } from 'vitest';
import { advise } from '../../server/advisor/advise.js';
import { changesOf } from '../../server/advisor/recommend/decision.js';
import { recommend } from '../../server/advisor/recommend/recommend.js';
import { situationOf } from '../../server/advisor/recommend/situation.js';
import { optionsFor } from '../../server/advisor/recommend/snippets.js';
import { simulate } from '../../server/advisor/what-if/simulate.js';
import { whatIf } from '../../server/advisor/what-if/what-if.js';
import { isAtLeast } from '../../server/model/flink-version.js';
import { fieldOfKey, readOptions, resolveSettings } from '../../server/model/read-settings.js';
import { DEFAULT_SETTINGS, keyFor, SETTING_KEYS } from '../../server/model/setting-keys.js';
import { GOALS, MODES, RESTART_STRATEGIES, RETENTIONS } from '../../server/model/vocabulary.js';
import { evidenceOf } from './evidence.js';

const MINUTE = 60_000;
const SLOWNESS = [
  'backpressure',
  'skew',
  'stuck-task',
  'slow-sync-phase',
  'slow-storage',
  'large-state',
  'state-growth',
];

/** Spread evenly over the orders of magnitude. */
const span = (min, max) =>
  fc.integer({ min: 0, max: 1000 }).map((step) => Math.round(min * (max / min) ** (step / 1000)));
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const settings = fc
  .record({
    intervalMs: span(100, 30 * MINUTE),
    minPauseMs: fc.oneof(fc.constant(0), span(10, 10 * MINUTE)),
    timeoutMs: fc.oneof(fc.constant(10 * MINUTE), span(500, 60 * MINUTE)),
    maxConcurrent: fc.constantFrom(1, 1, 1, 3),
    tolerableFailures: fc.constantFrom(0, 0, 1, 5, 100, 2_147_483_647),
    mode: fc.constantFrom(...MODES),
    unaligned: fc.boolean(),
    alignedTimeoutMs: fc.constantFrom(0, 30_000),
    retention: fc.constantFrom(...RETENTIONS),
    restartStrategy: fc.constantFrom(...RESTART_STRATEGIES),
  })
  .map((each) => ({ ...each, unaligned: each.unaligned && each.maxConcurrent === 1 && each.mode === 'EXACTLY_ONCE' }));

const durations = fc
  .tuple(span(5, 8 * MINUTE), fc.array(fc.integer({ min: 80, max: 130 }), { minLength: 1, maxLength: 5 }))
  .map(([typical, percents]) => percents.map((percent) => Math.round((typical * percent) / 100)));

const request = fc.record({
  goal: fc.constantFrom(...GOALS),
  maxOutputDelayMs: optional(span(100, 60 * MINUTE)),
  maxReplayMs: optional(span(100, 60 * MINUTE)),
});

const job = fc.record({
  settings,
  durations,
  request,
  causes: fc.subarray([...SLOWNESS, 'timeout-too-short', 'storage-errors', 'storage-limit'], { maxLength: 2 }),
  place: fc.constantFrom(
    { sourceKind: 'engine' },
    { sourceKind: 'files' },
    ...['1.12.7', '1.15.4', '1.18.1', '1.20.1', '2.2.0'].map((flinkVersion) => ({ flinkVersion })),
  ),
});

function planFor({ settings, durations, request, causes, place }) {
  const evidence = evidenceOf(settings, durations, place);
  const situation = situationOf(
    evidence,
    causes.map((cause) => ({ cause, severity: 'warning', figures: { by: 'records' } })),
  );
  const plan = recommend(situation, request);
  const changes = changesOf(plan.decisions);
  const options = optionsFor(changes, evidence.run.flinkVersion, situation.embedded);
  return { evidence, situation, plan, changes, options, before: evidence.run.settings, after: plan.after };
}

const always = (check) =>
  fc.assert(
    fc.property(job, (each) => void check(planFor(each), each)),
    { seed: 7, numRuns: 1500 },
  );

it("offers only keys, values and combinations that the job's Flink, or the engine, accepts", () => {
  always(({ options, before, evidence }, { place }) => {
    const { flinkVersion } = evidence.run;
    expect(readOptions(options).problems).toEqual([]);
    const { problems } = resolveSettings(before, options);
    expect(problems.filter(({ kind }) => kind !== 'fixed-key' || place.sourceKind === 'engine')).toEqual([]);
    for (const [key, value] of Object.entries(options)) {
      const field = fieldOfKey(key);
      if (flinkVersion) expect(key).toBe(keyFor(field, flinkVersion));
      expect(SETTING_KEYS[field].oursOnly).toBeUndefined();
      if (SETTING_KEYS[field].rule.kind === 'duration') expect(value).toMatch(/^\d+ (ms|s|min|h|d)$/);
      if (value === 'exponential-delay' && flinkVersion) expect(isAtLeast(flinkVersion, '1.13')).toBe(true);
    }
  });
});

it('never weakens exactly-once, retention or the last tolerated failure', () => {
  always(({ changes, before, after }) => {
    expect(changes.mode).toBeUndefined();
    expect(after.retention).toBe('RETAIN_ON_CANCELLATION');
    expect(after.tolerableFailures).toBeGreaterThanOrEqual(Math.min(before.tolerableFailures, 1));
  });
});

it('never lengthens the timeout where something explains the slowness, nor cuts it near a measured duration', () => {
  always(({ before, after, evidence }, { causes }) => {
    if (causes.some((cause) => SLOWNESS.includes(cause))) expect(after.timeoutMs).toBeLessThanOrEqual(before.timeoutMs);
    const slowestMs = Math.max(...evidence.checkpoints.map((row) => row.endToEndDuration));
    if (after.timeoutMs < before.timeoutMs)
      expect(after.timeoutMs).toBeGreaterThanOrEqual(Math.max(MINUTE, 5 * slowestMs));
  });
});

it('commits within 15 minutes under whatever it lengthens, even when every tolerated checkpoint expires', () => {
  let lengthened = 0;
  always(({ before, after, situation }) => {
    if (!['intervalMs', 'timeoutMs', 'tolerableFailures'].some((field) => after[field] > before[field])) return;
    lengthened++;
    const worst = [situation.pace?.slowMs ?? 1, ...Array(after.tolerableFailures).fill(Infinity), after.timeoutMs];
    const attempt = (index) => ({ durationMs: worst[index] });
    const { checkpoints } = simulate({ settings: after, count: worst.length, attempt });
    expect(checkpoints.at(-1).outcome).toBe('completed');
    expect(checkpoints.at(-1).endMs).toBeLessThan(15 * MINUTE);
  });
  expect(lengthened).toBeGreaterThan(300);
});

it('has nothing more to change once its advice is taken', () => {
  let compared = 0;
  always(({ after, changes, evidence }, each) => {
    // Expiries and cures change what the next run measures and finds.
    if (changes.unaligned || evidence.checkpoints.some(({ status }) => status === 'FAILED')) return;
    if (each.causes.includes('timeout-too-short') || each.causes.includes('storage-limit')) return;
    compared++;
    expect(planFor({ ...each, settings: after }).changes, JSON.stringify(changes)).toEqual({});
  });
  expect(compared).toBeGreaterThan(500);
});

it('meets a limit on delay, or says that it cannot be met', () => {
  const property = fc.property(settings, durations, request, (changes, lengths, asked) => {
    const evidence = evidenceOf({ ...changes, maxConcurrent: 1 }, lengths);
    fc.pre(evidence.checkpoints.every(({ status }) => status === 'COMPLETED'));
    const advice = advise(evidence, asked, 'en');
    const { intervalMs, minPauseMs } = { ...evidence.run.settings, ...readOptions(advice.settings).settings };
    const { proposed } = whatIf(evidence, { intervalMs, minPauseMs }, 'en');
    const limitMs = Math.min(asked.maxOutputDelayMs ?? Infinity, asked.maxReplayMs ?? Infinity);
    if (advice.unmetLimits.length === 0) expect(proposed.maxOutputDelayMs).toBeLessThanOrEqual(limitMs);
  });
  fc.assert(property, { seed: 7, numRuns: 400 });
});

it('words every case in both languages with no figure missing, whatever is not known', () => {
  const unknown = fc.subarray(Object.keys(DEFAULT_SETTINGS));
  const property = fc.property(job, unknown, fc.boolean(), (each, fields, measured) => {
    const evidence = evidenceOf(each.settings, measured ? each.durations : [], each.place);
    for (const field of fields) delete evidence.run.settings[field];
    for (const language of ['en', 'zh']) {
      const advice = advise(evidence, each.request, language);
      expect(JSON.stringify(advice)).not.toMatch(/NaN|Infinity|undefined/);
      if (advice.transactionTimeout?.lengthened) expect(advice.transactionTimeout.neededMs).toBeGreaterThan(0);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 600 });
});
