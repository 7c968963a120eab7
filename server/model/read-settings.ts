import { DAY_MS, flinkDuration, parseDuration } from './duration.js';
import {
  DEFAULT_SETTINGS,
  JAVA_INT_MAX,
  keyFor,
  SETTING_FIELDS,
  SETTING_KEYS,
  type ValueRule,
} from './setting-keys.js';
import type { FlinkOptions, ResolvedSettings, Settings } from './settings.js';

export type SettingProblem =
  | { kind: 'bad-value'; key: string; value: string; rule: ValueRule }
  | { kind: 'unknown-key' | 'fixed-key'; key: string }
  | { kind: 'unaligned-needs-one-at-a-time' | 'backoff-starts-above-max' };

const MAX_PAUSE_MS = 365 * DAY_MS;

const FIELD_OF_KEY = new Map(
  SETTING_FIELDS.flatMap((field) => {
    const { key, older } = SETTING_KEYS[field];
    return [key, older?.key ?? key].map((spelling) => [spelling, field]);
  }),
);

const normalKey = (key: string): string => key.trim().toLowerCase();

export const fieldOfKey = (key: string): keyof Settings | undefined => FIELD_OF_KEY.get(normalKey(key));

/** The settings that these options state. Other keys are passed over, and a bad value is left out and reported. */
export function readOptions(options: FlinkOptions): { settings: Settings; problems: SettingProblem[] } {
  const values: Partial<Record<keyof Settings, string | number | boolean>> = {};
  const problems: SettingProblem[] = [];
  for (const [key, text] of Object.entries(options)) {
    const field = fieldOfKey(key);
    if (!field) continue;
    const { key: newestKey, rule } = SETTING_KEYS[field];
    const value = readValue(rule, text.trim());
    if (value === undefined) problems.push({ kind: 'bad-value', key, value: text, rule });
    // As in Flink, the newer spelling wins where both are given.
    else if (!(field in values) || normalKey(key) === newestKey) values[field] = value;
  }
  const settings = values as Settings;
  if (settings.intervalMs !== undefined) settings.enabled ??= true;
  // Flink corrects these two without an error.
  if (settings.minPauseMs !== undefined) settings.minPauseMs = Math.min(settings.minPauseMs, MAX_PAUSE_MS);
  if (settings.numRetained !== undefined) settings.numRetained = Math.max(settings.numRetained, 1);
  return { settings, problems };
}

function readValue(rule: ValueRule, text: string): string | number | boolean | undefined {
  const word = text.toLowerCase();
  switch (rule.kind) {
    case 'duration': {
      const durationMs = parseDuration(text);
      return durationMs !== undefined && durationMs >= rule.minMs ? durationMs : undefined;
    }
    case 'integer':
      return /^[+-]?\d{1,10}$/.test(text) && +text >= rule.min && +text <= JAVA_INT_MAX ? +text : undefined;
    case 'decimal': {
      const value = /^[\d.e+-]{1,30}$/.test(word) ? +text : Number.NaN;
      const aboveFloor = rule.aboveMin ? value > rule.min : value >= rule.min;
      return aboveFloor && value <= (rule.max ?? Number.MAX_VALUE) ? value : undefined;
    }
    case 'choice':
      return rule.choices.find((choice) => choice.toLowerCase() === word) ?? rule.aliases?.get(word);
    case 'boolean':
      return word === 'true' || word === 'false' ? word === 'true' : undefined;
    case 'text':
      return text || undefined;
  }
}

/** `base` changed by `options`, under Flink's rules for combinations. With any problem, the settings must not be used. */
export function resolveSettings(
  base: ResolvedSettings,
  options: FlinkOptions,
): { settings: ResolvedSettings; problems: SettingProblem[] } {
  const { settings: changes, problems } = readOptions(options);
  for (const key of Object.keys(options)) {
    const field = fieldOfKey(key);
    if (!field || !(field in DEFAULT_SETTINGS)) problems.push({ kind: field ? 'fixed-key' : 'unknown-key', key });
  }
  const settings = { ...base, ...changes };
  // Flink switches unaligned checkpoints off under at-least-once, and does not call that an error.
  if (settings.mode === 'AT_LEAST_ONCE') settings.unaligned = false;
  if (settings.unaligned && settings.maxConcurrent > 1) problems.push({ kind: 'unaligned-needs-one-at-a-time' });
  if (settings.backoffInitialMs > settings.backoffMaxMs) problems.push({ kind: 'backoff-starts-above-max' });
  return { settings, problems };
}

export const writeValue = (field: keyof Settings, value: string | number | boolean): string =>
  SETTING_KEYS[field].rule.kind === 'duration' ? flinkDuration(Number(value)) : String(value);

/** Settings as options. Given a Flink version, it uses that version's spellings and leaves out what only we read. */
export function writeOptions(settings: Settings, flinkVersion?: string): FlinkOptions {
  const options: FlinkOptions = {};
  for (const field of SETTING_FIELDS) {
    const value = settings[field];
    const oursOnly = SETTING_KEYS[field].oursOnly || (field === 'restartStrategy' && value === 'fallback');
    if (value === undefined || (oursOnly && flinkVersion !== undefined)) continue;
    options[keyFor(field, flinkVersion)] = writeValue(field, value);
  }
  return options;
}
