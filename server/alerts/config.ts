import type { Language } from '../text/catalogue.js';

export const WEBHOOK_KINDS = ['json', 'slack', 'dingtalk', 'feishu'] as const;

export interface WebhookConfig {
  name: string;
  kind: (typeof WEBHOOK_KINDS)[number];
  /** Usually holds a credential, so it is never logged or shown. */
  url: string;
  /** The signing secret of a DingTalk or Feishu bot. */
  secret?: string;
  language: Language;
}

export interface AlertConfig {
  webhooks: WebhookConfig[];
  /** Rules that never fire. */
  disabled?: readonly string[];
  /** Replaces the limit that is worked out from each job's interval and duration. */
  maxCheckpointAgeMs?: number;
}
