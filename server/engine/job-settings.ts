import { DEFAULT_SETTINGS, keyFor } from '../model/setting-keys.js';
import type { FlinkOptions, ResolvedSettings } from '../model/settings.js';
import { engineText } from '../text/engine.js';
import { refusal } from '../text/refusal.js';
import { settingsOrRefuse } from '../text/settings.js';
import { MAX_PARALLELISM } from './job.js';

/** The settings of a job or of its record, changed by `changes`. */
export function settingsOf({ options }: { options: FlinkOptions }, changes: FlinkOptions = {}): ResolvedSettings {
  const settings = settingsOrRefuse(settingsOrRefuse(DEFAULT_SETTINGS, options), changes);
  if (settings.parallelism <= MAX_PARALLELISM) return settings;
  throw refusal('invalid', engineText, (t) => t.parallelism(keyFor('parallelism'), MAX_PARALLELISM));
}
