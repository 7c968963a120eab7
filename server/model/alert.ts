import Type, { type Static } from 'typebox';
import { epochMs, figure, words } from './fields.js';
import { ALERT_RULES } from './vocabulary.js';

/** An alert put into words, in the reader's language. */
export const WordedAlert = Type.Object({
  id: Type.String({ description: 'The rule and its subject; the same each time that it fires' }),
  rule: Type.Enum(ALERT_RULES),
  source: Type.String(),
  jobId: words('Absent for an alert on a cluster'),
  jobName: words('Absent for an alert on a cluster'),
  firedAt: epochMs(),
  resolvedAt: figure('Absent while it fires'),
  silencedUntil: figure('Nothing is sent for it until then'),
  title: Type.String(),
  message: Type.String(),
  diagnosis: words("The advisor's first finding when it fired"),
  link: Type.String(),
});
export type WordedAlert = Static<typeof WordedAlert>;

export const WebhookStatus = Type.Object({
  name: Type.String(),
  kind: Type.String(),
  lastDeliveredAt: figure('The last delivery that was accepted'),
  problem: words('Why the last delivery failed'),
});
export type WebhookStatus = Static<typeof WebhookStatus>;

export const AlertList = Type.Object({
  alerts: Type.Array(WordedAlert, { description: 'Firing ones, then the latest resolved ones' }),
  webhooks: Type.Array(WebhookStatus),
});
export type AlertList = Static<typeof AlertList>;
