import type { ComponentChildren, JSX, SelectHTMLAttributes } from 'preact';
import { useId } from 'preact/hooks';

export interface ControlProps {
  id: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
}

interface FieldProps {
  label: ComponentChildren;
  help?: ComponentChildren;
  problem?: string;
  /** Draws the control, which must take these properties: `(control) => <input class="input" {...control} />`. */
  children: (control: ControlProps) => ComponentChildren;
}

export function Field({ label, help, problem, children }: FieldProps): JSX.Element {
  const id = useId();
  const notesId = help || problem ? `${id}-notes` : undefined;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': notesId, 'aria-invalid': problem ? true : undefined })}
      {notesId && (
        <div id={notesId} class="small muted">
          {problem && (
            <p class="field-problem" role="alert">
              {problem}
            </p>
          )}
          {help}
        </div>
      )}
    </div>
  );
}

export interface Choice<Value> {
  value: Value | undefined;
  choices: readonly (readonly [value: Value, label: string])[];
  onChoose: (value: Value) => void;
}

type SelectProps<Value> = Choice<Value> & Omit<SelectHTMLAttributes<HTMLSelectElement>, 'value'>;

export function Select<Value extends string>({ value, choices, onChoose, ...rest }: SelectProps<Value>): JSX.Element {
  return (
    <select class="input" value={value} onChange={(event) => onChoose(event.currentTarget.value as Value)} {...rest}>
      {choices.map(([choice, label]) => (
        <option key={choice} value={choice}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** A few choices side by side. */
export function Segmented<Value extends string>({
  label,
  value,
  choices,
  onChoose,
}: Choice<Value> & { label: string }): JSX.Element {
  return (
    <fieldset class="segmented" aria-label={label}>
      {choices.map(([choice, words]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChoose(choice)}>
          {words}
        </button>
      ))}
    </fieldset>
  );
}

interface CheckboxProps {
  checked: boolean;
  disabled?: boolean;
  onToggle: (checked: boolean) => void;
  children: ComponentChildren;
}

export const Checkbox = ({ checked, disabled, onToggle, children }: CheckboxProps): JSX.Element => (
  <label class="check">
    <input
      type="checkbox"
      checked={checked}
      disabled={disabled}
      onChange={(event) => onToggle(event.currentTarget.checked)}
    />
    <span>{children}</span>
  </label>
);
