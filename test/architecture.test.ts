import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

const INNER = ['model', 'text'];
const MIDDLE = [...INNER, 'policy', 'engine', 'samples', 'flink', 'history', 'advisor', 'alerts'];

/** What each part may import, besides itself. */
const MAY_IMPORT = {
  model: [],
  text: ['model'],
  policy: ['model'],
  engine: [...INNER, 'policy'],
  samples: [...INNER, 'engine'],
  flink: INNER,
  history: INNER,
  advisor: [...INNER, 'policy'],
  alerts: INNER,
  app: MIDDLE,
  api: [...INNER, 'app', 'flink'],
  cli: [...MIDDLE, 'app', 'api'],
  web: [...INNER, 'policy', 'advisor'],
};
const PURE = ['server/model/', 'server/text/', 'server/policy/', 'server/advisor/', 'server/engine/protocol/'];

const partOf = (file) => (file.startsWith('web/') ? 'web' : /^server\/(\w+)\//.exec(file)?.[1]);

const imports = ['server', 'web/src']
  .flatMap((dir) => readdirSync(join(ROOT, dir), { recursive: true }).map((file) => join(ROOT, dir, file)))
  .filter((path) => /\.tsx?$/.test(path))
  .flatMap((path) =>
    [...readFileSync(path, 'utf8').matchAll(/(?:\bfrom |\bimport ?\(?)'([^']+)'/g)].map(([, target]) => ({
      file: relative(ROOT, path).replaceAll(sep, '/'),
      target: target.startsWith('.') ? relative(ROOT, join(dirname(path), target)).replaceAll(sep, '/') : target,
    })),
  );

const offenders = (breaksRule) => imports.filter(breaksRule).map(({ file, target }) => `${file} -> ${target}`);

test('every part is found and has a rule', () => {
  expect(new Set(imports.flatMap(({ file }) => partOf(file) ?? []))).toEqual(new Set(Object.keys(MAY_IMPORT)));
});

test('imports point inward', () => {
  const crosses = (from, to) => from && to && from !== to && !MAY_IMPORT[from].includes(to);
  expect(offenders(({ file, target }) => crosses(partOf(file), partOf(target)))).toEqual([]);
});

test('the pure parts do no I/O', () => {
  expect(
    offenders(
      ({ file, target }) => PURE.some((dir) => file.startsWith(dir)) && /^node:(?!path$|zlib$|crypto$)/.test(target),
    ),
  ).toEqual([]);
});

test('only history opens SQLite', () => {
  expect(offenders(({ file, target }) => target === 'better-sqlite3' && partOf(file) !== 'history')).toEqual([]);
});
