import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formerOwners, hashKey, ownerOfHash } from '../../server/engine/state/key-groups.js';
import { KeyedTable, MAX_TABLE_BYTES } from '../../server/engine/state/keyed-table.js';
import { Leak } from '../../server/engine/state/leak.js';
import { Cursor } from '../../server/engine/state/rows.js';
import { foldParts, type TablePart } from '../../server/engine/state/table-image.js';

const keyOf = (key: number) => Int32Array.of(key, 0);

function add(table: KeyedTable, key: number) {
  const row = table.rowOf(keyOf(key), 0);
  table.values.words[row * 2]! += 1;
}

function contentOf(parts: TablePart[]) {
  const { size, keys, values } = foldParts(structuredClone(parts), 2, 2);
  return new Map(Array.from({ length: size }, (_, row) => [keys[row * 2], values[row * 2]]));
}

describe('rows', () => {
  test('a field gives back what it was given, whatever it held before, and leaves its neighbours alone', () => {
    const { fields } = new Cursor({ before: 'number', text: { textBytes: 21 }, after: 'number' });
    const texts = fc.string({ unit: 'binary', maxLength: 5 }).filter((text) => !text.includes('\0'));
    fc.assert(
      fc.property(fc.oneof(texts, fc.string({ maxLength: 21 })), fc.double(), (text, number) => {
        Object.assign(fields, { before: number, after: number, text });
        expect([fields.before, fields.text, fields.after]).toEqual([number + 0, text, number + 0]);
      }),
      { seed: 1 },
    );
  });

  test('text is refused just past its width, counted in bytes', () => {
    const { fields } = new Cursor({ name: { textBytes: 6 } });
    for (const name of ['abcdef', '访客']) expect(Object.assign(fields, { name }).name).toBe(name);
    for (const name of ['abcdefg', '访客a', 'a\0'])
      expect(() => Object.assign(fields, { name })).toThrow(/"name".*6 bytes/);
  });
});

describe('a keyed table', () => {
  test('any completed snapshot and the increments on it add up to the state at the time', () => {
    const period = fc.record({ keys: fc.array(fc.nat(300), { maxLength: 60 }), completes: fc.nat(5), full: fc.nat(8) });
    fc.assert(
      fc.property(fc.array(period, { maxLength: 40, size: 'max' }), (periods) => {
        const table = new KeyedTable(2, 2);
        const model = new Map<number, number>();
        let base = { id: 0, parts: [] as TablePart[] };
        for (const [place, { keys, completes, full }] of periods.entries()) {
          for (const key of keys) {
            add(table, key);
            model.set(key, (model.get(key) ?? 0) + 1);
          }
          const { part, release } = table.snapshot(place + 1, full === 0 ? 0 : base.id);
          const parts = [...(full === 0 ? [] : base.parts), structuredClone(part)];
          release();
          expect(contentOf(parts)).toEqual(model);
          if (completes === 0) base = { id: place + 1, parts };
        }
      }),
      { seed: 1 },
    );
  });

  test('a snapshot does not change while it waits to be written, even if the table grows', () => {
    const table = new KeyedTable(2, 2);
    add(table, 7);
    const first = table.snapshot(1, 0);
    for (let key = 0; key < 1000; key++) add(table, key);
    table.snapshot(2, 0);
    expect(contentOf([first.part])).toEqual(new Map([[7, 1]]));
  });

  test('an increment holds only the rows that were touched', () => {
    const table = new KeyedTable(2, 2);
    for (let key = 0; key < 1000; key++) add(table, key);
    table.snapshot(1, 0);
    for (const key of [31, 32, 999, 5000]) add(table, key);
    const [, keys, rows] = table.snapshot(2, 1).part;
    expect([[...keys], [...rows]]).toEqual([
      [5000, 0],
      [31, 32, 999, 1000],
    ]);
  });

  test('it holds up to 1 GiB, and says what to do past that', () => {
    const table = new KeyedTable(2, MAX_TABLE_BYTES / 4 / 2 - 2);
    for (const key of [1, 2, 1]) table.rowOf(keyOf(key), 0);
    expect(table.size).toBe(2);
    expect(() => table.rowOf(keyOf(3), 0)).toThrow(/at most 1 GiB.*parallelism/);
  });
});

test('a key is always found among the former owners of its new owner', () => {
  const parallelism = fc.integer({ min: 1, max: 16 });
  fc.assert(
    fc.property(fc.integer(), parallelism, parallelism, (key, before, after) => {
      const hash = hashKey(keyOf(key), 0, 2);
      expect(formerOwners(ownerOfHash(hash, after), after, before)).toContain(ownerOfHash(hash, before));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([1, 2 ** 20, 2 ** 32, 0.001])('keys that step by %d spread evenly', (step) => {
  const counts = [0, 0, 0, 0];
  for (let key = 0; key < 20_000; key++) {
    counts[ownerOfHash(hashKey(new Int32Array(Float64Array.of(key * step).buffer), 0, 2), 4)]!++;
  }
  expect(Math.max(...counts) / Math.min(...counts)).toBeLessThan(1.1);
});

test('leaked state grows at its rate, stops at its bound, and goes when the fault does', () => {
  const leak = new Leak(0, 2);
  const sizes = [0, 1000, 2000, 1e9].map((now) => {
    leak.update({ bytesPerSecond: 2 * 1024 * 10, maxBytes: 2 * 1024 * 100 }, now);
    return leak.table.size;
  });
  expect(sizes).toEqual([0, 10, 20, 100]);
  leak.update(undefined, 2e9);
  expect(leak.table.size).toBe(0);
});
