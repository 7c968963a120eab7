import { SECOND_MS } from '../model/duration.js';
import type { Evidence } from '../model/evidence.js';
import type { WordedFinding } from '../model/finding.js';
import { DEFAULT_SETTINGS, SETTING_FIELDS, SETTING_KEYS } from '../model/setting-keys.js';
import type { Settings } from '../model/settings.js';
import type { Severity } from '../model/vocabulary.js';
import type { Language } from '../text/catalogue.js';
import { type ConfigCheck, configReviewText } from '../text/config-review.js';

/** Settings and nothing else, as a config file gives. */
export const isBareConfig = ({ job, run, checkpoints, incidents }: Evidence): boolean =>
  job.sourceKind === 'files' && !run.counts && run.operators.length + checkpoints.length + incidents.length === 0;

/** What a config file leaves out is at Flink's default, but for the interval, which jobs often set in code. */
export function withUnsetDefaults(stated: Settings): Settings {
  const { timeoutMs, minPauseMs, maxConcurrent, tolerableFailures, retention, unaligned, restartStrategy } =
    DEFAULT_SETTINGS;
  return { timeoutMs, minPauseMs, maxConcurrent, tolerableFailures, retention, unaligned, restartStrategy, ...stated };
}

export const usesHeap = ({ stateBackend = '' }: Settings): boolean =>
  /hashmap|memory|filesystem|fsstate|jobmanager/i.test(stateBackend);

export const storesInJobManager = ({ storage = '' }: Settings): boolean => /jobmanager|memory/i.test(storage);

const hasRestartParameters = (settings: Settings): boolean =>
  SETTING_FIELDS.some(
    (field) => settings[field] !== undefined && /^restart-strategy\..*\./.test(SETTING_KEYS[field].key),
  );

/** Worst first. */
const CHECKS: [ConfigCheck, cause: string, Severity, applies: (settings: Settings) => boolean | undefined][] = [
  [
    'unalignedOverlap',
    'settings-conflict',
    'critical',
    (s) => s.unaligned && s.mode !== 'AT_LEAST_ONCE' && (s.maxConcurrent ?? 1) > 1,
  ],
  [
    'noDirectory',
    'settings-conflict',
    'warning',
    (s) => /^filesystem$/i.test(s.storage ?? '') && s.directory === undefined,
  ],
  ['inMemory', 'storage-limit', 'warning', storesInJobManager],
  ['unalignedAtLeastOnce', 'settings-conflict', 'warning', (s) => s.unaligned && s.mode === 'AT_LEAST_ONCE'],
  ['incrementalOnHeap', 'settings-conflict', 'info', (s) => s.incremental && usesHeap(s)],
  [
    'restartWithoutType',
    'settings-conflict',
    'info',
    (s) => s.restartStrategy === undefined && hasRestartParameters(s),
  ],
  ['pauseAboveInterval', 'settings-conflict', 'info', (s) => (s.minPauseMs ?? 0) > (s.intervalMs ?? Infinity)],
  ['subSecond', 'interval-too-short', 'info', (s) => (s.intervalMs ?? Infinity) < SECOND_MS],
];

/** What can be told from the settings alone. */
export const reviewConfig = (settings: Settings, language: Language): WordedFinding[] =>
  CHECKS.filter(([, , , applies]) => applies(settings)).map(([check, cause, severity]) => ({
    cause,
    severity,
    ...configReviewText[language][check],
    checkpoints: [],
  }));
