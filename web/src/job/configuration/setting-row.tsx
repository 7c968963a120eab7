import type { JSX } from 'preact';
import { keyFor, SETTING_KEYS } from '../../../../server/model/setting-keys.js';
import { pageText } from '../../../../server/text/page-common.js';
import { controlsText } from '../../../../server/text/page-controls.js';
import { settingLabels } from '../../../../server/text/setting-labels.js';
import { textOf } from '../../preferences.js';
import { Select } from '../../ui/field.js';
import type { SettingField } from './groups.js';

interface SettingRowProps {
  field: SettingField;
  flinkVersion?: string;
  /** As Flink would read it; absent where it is not known. */
  value: string | undefined;
  isChanged?: boolean;
  problem?: string;
  /** Absent where it cannot be changed. */
  onEdit?: (value: string) => void;
}

function choicesOf(field: SettingField): (readonly [string, string])[] | undefined {
  const { rule } = SETTING_KEYS[field];
  const text = textOf(controlsText);
  if (rule.kind === 'boolean')
    return [
      ['true', text.enabled],
      ['false', text.disabled],
    ];
  return rule.kind === 'choice' ? rule.choices.map((choice) => [choice, choice]) : undefined;
}

function Value({ field, value, problem, onEdit }: SettingRowProps): JSX.Element {
  const choices = choicesOf(field);
  if (value === undefined) return <span class="muted">{textOf(pageText).unknown}</span>;
  if (!onEdit) return <strong>{choices?.find(([choice]) => choice === value)?.[1] ?? value}</strong>;
  const control = { id: field, 'aria-describedby': `${field}-help`, 'aria-invalid': problem ? true : undefined };
  if (choices) return <Select {...control} value={value} choices={choices} onChoose={onEdit} />;
  return (
    <input
      {...control}
      class="input"
      autocomplete="off"
      spellcheck={false}
      value={value}
      onInput={(event) => onEdit(event.currentTarget.value)}
    />
  );
}

export function SettingRow(props: SettingRowProps): JSX.Element {
  const { field, flinkVersion, isChanged, problem, onEdit } = props;
  const { label, help } = textOf(settingLabels)[field];
  const { java, oursOnly } = SETTING_KEYS[field];
  return (
    <div class={isChanged ? 'setting changed' : 'setting'}>
      {onEdit ? (
        <label class="setting-name" for={field}>
          {label}
        </label>
      ) : (
        <span class="setting-name">{label}</span>
      )}
      <div class="setting-value">
        <Value {...props} />
      </div>
      <div class="setting-help small muted" id={`${field}-help`}>
        {problem && (
          <p class="field-problem" role="alert">
            {problem}
          </p>
        )}
        <p>{help}</p>
        <p class="setting-keys">
          <code>{keyFor(field, flinkVersion)}</code>
          {oursOnly && <span>{textOf(controlsText).oursOnly}</span>}
          {java && <code>{java}()</code>}
        </p>
      </div>
    </div>
  );
}
