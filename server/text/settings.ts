import { resolveSettings, type SettingProblem } from '../model/read-settings.js';
import { JAVA_INT_MAX, keyFor, type ValueRule } from '../model/setting-keys.js';
import type { FlinkOptions, ResolvedSettings } from '../model/settings.js';
import { catalogue, type Language } from './catalogue.js';
import { plainLine } from './format.js';
import { Refusal } from './refusal.js';

const problemText = catalogue(
  {
    badValue: (key: string, value: string, allowed: string) => `${key} cannot be "${value}". It takes ${allowed}.`,
    duration: (minMs: number) => `a duration of at least ${minMs} ms, with one unit, such as 500 ms, 3 s or 10 min`,
    integer: (min: number) => `a whole number from ${min} to ${JAVA_INT_MAX}`,
    above: (min: number) => `a number above ${min}`,
    between: (min: number, max: number) => `a number from ${min} to ${max}`,
    choice: (choices: readonly string[]) => `one of ${choices.join(', ')}`,
    text: 'text that is not empty',
    unknownKey: (key: string) => `${key} is not a known setting. Keys look like ${keyFor('intervalMs')}.`,
    fixedKey: (key: string) => `${key} cannot be changed here.`,
    unaligned: `${keyFor('unaligned')} needs ${keyFor('maxConcurrent')} to be 1.`,
    backoff: `${keyFor('backoffInitialMs')} cannot be above ${keyFor('backoffMaxMs')}.`,
  },
  {
    badValue: (key, value, allowed) => `${key} 不能设为“${value}”，应为${allowed}。`,
    duration: (minMs) => `不小于 ${minMs} ms 且只带一个单位的时长，例如 500 ms、3 s 或 10 min`,
    integer: (min) => `从 ${min} 到 ${JAVA_INT_MAX} 的整数`,
    above: (min) => `大于 ${min} 的数`,
    between: (min, max) => `从 ${min} 到 ${max} 的数`,
    choice: (choices) => `以下之一：${choices.join('、')}`,
    text: '非空文本',
    unknownKey: (key) => `${key} 不是已知的配置项。配置项形如 ${keyFor('intervalMs')}。`,
    fixedKey: (key) => `${key} 不能在这里修改。`,
    unaligned: `启用 ${keyFor('unaligned')} 时，${keyFor('maxConcurrent')} 必须为 1。`,
    backoff: `${keyFor('backoffInitialMs')} 不能大于 ${keyFor('backoffMaxMs')}。`,
  },
);

function allowedBy(rule: ValueRule, language: Language): string {
  const text = problemText[language];
  switch (rule.kind) {
    case 'duration':
      return text.duration(rule.minMs);
    case 'integer':
      return text.integer(rule.min < 0 ? 1 : rule.min);
    case 'decimal':
      return rule.max === undefined ? text.above(rule.min) : text.between(rule.min, rule.max);
    case 'choice':
      return text.choice(rule.choices);
    case 'boolean':
      return text.choice(['true', 'false']);
    case 'text':
      return text.text;
  }
}

export function wordSettingProblem(problem: SettingProblem, language: Language): string {
  const text = problemText[language];
  switch (problem.kind) {
    case 'bad-value':
      return text.badValue(plainLine(problem.key), plainLine(problem.value, 60), allowedBy(problem.rule, language));
    case 'unknown-key':
      return text.unknownKey(plainLine(problem.key));
    case 'fixed-key':
      return text.fixedKey(plainLine(problem.key));
    case 'unaligned-needs-one-at-a-time':
      return text.unaligned;
    case 'backoff-starts-above-max':
      return text.backoff;
  }
}

/** `base` changed by `options`, or a Refusal that names each bad key and what it allows. */
export function settingsOrRefuse(base: ResolvedSettings, options: FlinkOptions): ResolvedSettings {
  const { settings, problems } = resolveSettings(base, options);
  if (problems.length === 0) return settings;
  const say = (language: Language): string =>
    problems.map((problem) => wordSettingProblem(problem, language)).join(' ');
  throw new Refusal('invalid', { en: say('en'), zh: say('zh') });
}
