import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { flinkDuration, parseDuration } from '../../server/model/duration.js';
import { reasonOfMessage } from '../../server/model/failure-reasons.js';
import { readOptions, resolveSettings, writeOptions } from '../../server/model/read-settings.js';
import { DEFAULT_SETTINGS, keyFor, SETTING_FIELDS } from '../../server/model/setting-keys.js';
import { statisticsOf } from '../../server/model/statistics.js';
import { plainLine } from '../../server/text/format.js';
import { settingsOrRefuse } from '../../server/text/settings.js';

const seeded = { seed: 7, numRuns: 500 };
const EC = 'execution.checkpointing';
const resolved = (options) => settingsOrRefuse(DEFAULT_SETTINGS, options);

describe('durations', () => {
  test.each([
    ['3s', 3000],
    [' 10 MIN ', 600_000],
    ['30000', 30_000],
    ['1.5s', 1500],
    ['1.001 s', 1001],
    ['2500 micros', 2],
    ['PT1.5S', 1500],
    ['P1DT1M', 86_460_000],
  ])('%s is %i ms', (text, ms) => expect(parseDuration(text)).toBe(ms));

  test.each(['', '1h30m', '5 mins', '-1', 'P', 'PT', '1e3', '1,5s', '9223372036854775807'])('"%s" is refused', (text) =>
    expect(parseDuration(text)).toBeUndefined(),
  );

  test('what is written is a whole number with a unit, and reads back the same', () => {
    fc.assert(
      fc.property(fc.nat(), fc.constantFrom(1, 1000, 60_000), (count, unit) => {
        expect(flinkDuration(count * unit)).toMatch(/^\d+ (ms|s|min|h|d)$/);
        expect(parseDuration(flinkDuration(count * unit))).toBe(count * unit);
      }),
      seeded,
    );
  });
});

describe('settings', () => {
  test('checkpointing is off unless enabled, and then runs every 500 ms', () => {
    expect(resolved({}).enabled).toBe(false);
    expect(resolved({ [`${EC}.enabled`]: 'TRUE' })).toMatchObject({ enabled: true, intervalMs: 500 });
    expect(resolved({ [`${EC}.interval`]: '3s' })).toMatchObject({ enabled: true, intervalMs: 3000 });
    expect(resolved({ [`${EC}.interval`]: '3s', [`${EC}.enabled`]: 'false' }).enabled).toBe(false);
  });

  test('a bad value names its key and what is allowed', () => {
    expect(resolved({ [`${EC}.interval`]: '10' }).intervalMs).toBe(10);
    expect(() => resolved({ [`${EC}.interval`]: '9' })).toThrow(/checkpointing\.interval .* at least 10 ms/);
    expect(() => resolved({ [`${EC}.mode`]: 'twice' })).toThrow(/mode .* EXACTLY_ONCE, AT_LEAST_ONCE/);
    expect(() => resolved({ [`${EC}.intervall`]: '1s' })).toThrow(/intervall is not a known setting/);
    expect(() => resolved({ 'state.checkpoints.dir': '/x' })).toThrow(/cannot be changed/);
  });

  test("combinations follow Flink's rules", () => {
    const unaligned = { [`${EC}.unaligned`]: 'true' };
    expect(() => resolved({ ...unaligned, [`${EC}.max-concurrent-checkpoints`]: '2' })).toThrow(/to be 1/);
    expect(resolved({ ...unaligned, [`${EC}.mode`]: 'at_least_once' }).unaligned).toBe(false);
    expect(resolved({ 'state.checkpoints.num-retained': '0' }).numRetained).toBe(1);
    expect(() => resolved({ 'restart-strategy.exponential-delay.initial-backoff': '2 min' })).toThrow(/above/);
  });

  test('the newer spelling wins in either order, and each version gets its own', () => {
    const both = [
      ['restart-strategy', 'off'],
      ['restart-strategy.type', 'FixedDelay'],
    ];
    for (const entries of [both, both.toReversed()]) {
      expect(readOptions(Object.fromEntries(entries)).settings).toEqual({ restartStrategy: 'fixed-delay' });
    }
    expect(writeOptions({ incremental: true, enabled: true }, '1.19.1')).toEqual({
      'state.backend.incremental': 'true',
    });
    expect(writeOptions({ incremental: true }, '2.0.0')).toEqual({ [`${EC}.incremental`]: 'true' });
  });

  test('any options give problems, or settings that survive being written and read', () => {
    const key = fc.oneof(fc.constantFrom(...SETTING_FIELDS.map((field) => keyFor(field))), fc.string());
    const value = fc.oneof(fc.string(), fc.integer().map(String), fc.constantFrom('true', '1.5', '2 s', 'none'));
    fc.assert(
      fc.property(fc.dictionary(key, value, { maxKeys: 2 }), (options) => {
        const { settings, problems } = resolveSettings(DEFAULT_SETTINGS, options);
        if (problems.length > 0) expect(() => resolved(options)).toThrow(/\w\.$/);
        else expect(resolved(writeOptions(settings))).toEqual(settings);
      }),
      seeded,
    );
  });
});

test("statistics match Flink's vector, and are null for no samples", () => {
  const { avg, p50, p90, p95 } = statisticsOf([100, 9, 8, 7, 6, 5, 4, 3, 2, 1]);
  expect([Math.floor(avg), p50, p95]).toEqual([14, 5.5, 100]);
  expect(p90).toBeCloseTo(90.9);
  expect(statisticsOf([])).toMatchObject({ count: 0, min: null, avg: null, p99: null });
});

test('a failure is classed by the ending of its message', () => {
  expect(reasonOfMessage('Task name: x Failure reason: Checkpoint was declined.')).toBe('CHECKPOINT_DECLINED');
  expect(reasonOfMessage('Checkpoint was declined (task is closing)')).toBe('CHECKPOINT_DECLINED_TASK_CLOSING');
  expect(reasonOfMessage('Something new')).toBe('UNKNOWN');
});

test('a plain line holds no control character and keeps to its length', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 60, size: 'max' }), (text) => {
      expect(plainLine(`${text}\u001b\n`, 20)).toMatch(/^\P{Cc}{0,20}$/u);
    }),
    seeded,
  );
});
