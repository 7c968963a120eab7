import type { Settings } from '../../model/settings.js';
import type { Reason } from '../../text/advice-reasons.js';

/** What to do with one setting, and why. With no `to` it stays as it is. */
export interface Decision {
  field: keyof Settings;
  to?: Settings[keyof Settings];
  why: Reason;
}

export const change = <Field extends keyof Settings>(field: Field, to: Settings[Field], why: Reason): Decision => ({
  field,
  to,
  why,
});

export const keep = (field: keyof Settings, why: Reason): Decision => ({ field, why });

export const changesOf = (decisions: Decision[]): Settings =>
  Object.fromEntries(decisions.filter(({ to }) => to !== undefined).map(({ field, to }) => [field, to]));
