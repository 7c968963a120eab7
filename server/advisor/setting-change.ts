import type { SettingChange } from '../model/advice.js';
import { writeValue } from '../model/read-settings.js';
import { keyFor } from '../model/setting-keys.js';
import type { Settings } from '../model/settings.js';
import type { Language } from '../text/catalogue.js';
import { settingLabels } from '../text/setting-labels.js';

type Value = Settings[keyof Settings];

export function settingChange(
  field: keyof Settings,
  from: Value,
  to: Value,
  flinkVersion: string | undefined,
  language: Language,
): SettingChange {
  const written = (value: Value): string | undefined => (value === undefined ? undefined : writeValue(field, value));
  const { label } = settingLabels[language][field];
  return { field, key: keyFor(field, flinkVersion), label, from: written(from), to: written(to) };
}
