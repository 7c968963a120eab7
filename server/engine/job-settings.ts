import { DEFAULT_SETTINGS, keyFor } from '../model/setting-keys.js';
import type { FlinkOptions, ResolvedSettings } from '../model/settings.js';
import { engineText } from '../text/engine.js';
import { refusal } from '../text/refusal.js';
import { settingsOrRefuse } from '../text/settings.js';
import { MAX_PARALLELISM } from './job.js';
import type { JobRecord } from './storage/job-record.js';

/** The job's stored settings, changed by `options`. */
export function settingsOf(record: JobRecord, options: FlinkOptions = {}): ResolvedSettings {
  const settings = settingsOrRefuse(settingsOrRefuse(DEFAULT_SETTINGS, record.options), options);
  if (settings.parallelism <= MAX_PARALLELISM) return settings;
  throw refusal('invalid', engineText, (t) => t.parallelism(keyFor('parallelism'), MAX_PARALLELISM));
}
