import type { WordedAlert } from '../../model/alert.js';
import type { WebhookConfig } from '../config.js';

export interface Message {
  /** Empty for a test. */
  alerts: WordedAlert[];
  /** The same, written out for a chat. */
  text: string;
  now: number;
}

/** How one service wants to be spoken to. */
export interface Notifier {
  request(webhook: WebhookConfig, message: Message): { url: string; body: object };
  /** For services that refuse a message inside a 200 reply. */
  refusalIn?(reply: Record<string, unknown>): string | undefined;
}
