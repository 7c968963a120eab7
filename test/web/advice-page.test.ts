import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import Value from 'typebox/value';
import { expect, test } from 'vitest';
import { AdviceRequest, WhatIfRequest } from '../../server/model/advice.js';
import { guideText } from '../../server/text/page-guide.js';
import { renderGuide } from '../../web/render-guide.js';
import { adviceRequestOf, LIMIT_BOUNDS, WHAT_IF_BOUNDS, whatIfRequestOf } from '../../web/src/advice/advice-url.js';
import { groupByRootCause } from '../../web/src/advice/finding-groups.js';

const asSent = (request) => JSON.parse(JSON.stringify(request));

test('whatever the URL holds, the page asks only for what the API accepts', () => {
  const names = fc.constantFrom('goal', '__proto__', ...Object.keys({ ...LIMIT_BOUNDS, ...WHAT_IF_BOUNDS }));
  const values = fc.oneof(fc.string(), fc.bigInt().map(String), fc.double().map(String), fc.nat(200).map(String));
  fc.assert(
    fc.property(fc.dictionary(names, values), (search) => {
      expect(Value.Check(AdviceRequest, asSent(adviceRequestOf(search)))).toBe(true);
      expect(Value.Check(WhatIfRequest, whatIfRequestOf(search))).toBe(true);
    }),
    { seed: 5 },
  );
});

test.each([
  ...Object.entries(LIMIT_BOUNDS).map(([name, bounds]) => ({
    name,
    bounds,
    read: adviceRequestOf,
    shape: AdviceRequest,
  })),
  ...Object.entries(WHAT_IF_BOUNDS).map(([name, bounds]) => ({
    name,
    bounds,
    read: whatIfRequestOf,
    shape: WhatIfRequest,
  })),
])('$name has the same bounds in the page as in the API', ({ name, bounds: [min, max], read, shape }) => {
  for (const value of [min - 1, min, max, max + 1]) {
    expect(read({ [name]: String(value) })[name]).toBe(Value.Check(shape, { [name]: value }) ? value : undefined);
  }
});

test('symptoms go under their root cause, and one whose cause is not listed is not lost', () => {
  const findings = [
    { cause: 'skew' },
    { cause: 'state-growth' },
    { cause: 'checkpoints-expiring', symptomOf: 'skew' },
    { cause: 'restart-loop', symptomOf: 'checkpoints-expiring' },
    { cause: 'interval-too-short', symptomOf: 'slow-storage' },
  ];
  expect(groupByRootCause(findings).map(({ root, symptoms }) => [root, ...symptoms].map(({ cause }) => cause))).toEqual(
    [['skew', 'checkpoints-expiring', 'restart-loop'], ['state-growth'], ['interval-too-short']],
  );
});

test.each([
  ['en', 'tuning.md'],
  ['zh', 'tuning.zh-CN.md'],
])('each section of the %s guide has a title, and its cause as its anchor', (language, file) => {
  const { causes } = guideText[language];
  const { sections } = renderGuide(readFileSync(new URL(`../../docs/${file}`, import.meta.url), 'utf8'), causes);
  expect(Object.fromEntries(sections.map(({ id, title }) => [id, title]))).toEqual(causes);
});

test('links in the guide stay on its page, and Chinese lines join with no space', () => {
  const { html } = renderGuide('[a](#skew) [b](advice.md) 甲，\n乙', {});
  expect(html.trim()).toBe('<p><a href="guide#skew">a</a> b 甲，乙</p>');
});
