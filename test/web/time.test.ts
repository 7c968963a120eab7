import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { formatAge } from '../../server/text/format.js';
import { byteStep, timeTicks } from '../../web/src/charts/ticks.js';
import { clockOffsetsMs, coarseNow, coarseNowAt } from '../../web/src/data/clock.js';
import { readRange } from '../../web/src/job/range/time-range.js';
import { clockFace, zoneName } from '../../web/src/ui/clock-face.js';

afterEach(() => vi.unstubAllEnvs());

describe('the range in a URL', () => {
  const read = (url) => readRange(url, () => 10_000_000);

  test.each([
    [{}, 'default', {}],
    [{ last: 'all' }, 'all', {}],
    [{ last: '1h' }, '1h', { from: 6_400_000 }],
    [{ from: '5', to: '9', last: '1h' }, 'custom', { from: 5, to: 9 }],
    [{ from: '9', to: '5' }, 'custom', { from: 5, to: 9 }],
    [{ to: '8640000000000000' }, 'custom', { to: 8.64e15 }],
    [{ to: '8640000000000001', from: '-1', last: '__proto__' }, 'default', {}],
  ])('%o is %s', (url, name, range) => expect(read(url)).toEqual({ name, range }));

  test('is always one that the API accepts', () => {
    const value = fc.option(fc.oneof(fc.string(), fc.bigInt(-5n, 10n ** 17n).map(String), fc.double().map(String)), {
      nil: undefined,
    });
    fc.assert(
      fc.property(fc.record({ from: value, to: value, last: value }), (url) => {
        const { from = 0, to = 8.64e15 } = read(url).range;
        expect(Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from <= to && to <= 8.64e15).toBe(true);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('times on the wall', () => {
  const moment = Date.UTC(2026, 2, 1, 20, 5, 9, 250);

  test('are local or UTC', () => {
    vi.stubEnv('TZ', 'Asia/Kolkata');
    expect(clockFace(moment, 'utc')).toEqual({ date: '2026-03-01', time: '20:05:09', millis: '.250' });
    expect(clockFace(moment, 'local')).toEqual({ date: '2026-03-02', time: '01:35:09', millis: '.250' });
    expect([zoneName(moment, 'utc'), zoneName(moment, 'local')]).toEqual(['UTC', 'UTC+5:30']);
  });

  test('days tick at local midnight, across a change of the clocks', () => {
    vi.stubEnv('TZ', 'America/New_York');
    const labels = timeTicks(Date.UTC(2026, 2, 6), Date.UTC(2026, 2, 11), 6, 'local').map((tick) => tick.label);
    expect(labels).toEqual(['2026-03-06', '2026-03-07', '2026-03-08', '2026-03-09', '2026-03-10']);
  });

  test('any span gets a few ticks, all inside it', () => {
    fc.assert(
      fc.property(fc.nat(2 ** 31 - 1), fc.integer({ min: 1, max: 50 }), (seconds, power) => {
        const [from, to] = [seconds * 1000, seconds * 1000 + 10 + 2 ** power];
        const ticks = timeTicks(from, to, 8, 'utc');
        expect(ticks.length).toBeGreaterThan(0);
        expect(ticks.length).toBeLessThanOrEqual(9);
        expect(ticks.filter(({ value }) => value < from || value > to)).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});

test('sizes tick at round numbers of their unit', () => {
  expect([byteStep(0, 5), byteStep(90 * 1024, 5), byteStep(4000 * 1024, 5)]).toEqual([1, 20 * 1024, 1024 * 1024]);
});

test("a rolling range moves by its cluster's clock, and not with that clock's jitter", () => {
  clockOffsetsMs.value = new Map([
    ['slow', -3_600_040],
    ['exact', 40],
  ]);
  expect(['slow', 'exact', 'unknown'].map((source) => coarseNowAt(source) - coarseNow.value)).toEqual([
    -3_600_000, 0, 0,
  ]);
});

test.each([
  [-5, '< 1 s'],
  [999, '< 1 s'],
  [59_999, '59 s'],
  [71_000, '1 min 11 s'],
  [3_605_000, '1 h'],
  [90_000_000, '1 d 1 h'],
])('an age of %i ms reads as %s', (ageMs, words) => expect(formatAge(ageMs)).toBe(words));
