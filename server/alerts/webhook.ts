import type { WebhookStatus } from '../model/alert.js';
import { DAY_MS, MINUTE_MS, SECOND_MS } from '../model/duration.js';
import { plainLine } from '../text/format.js';
import type { Alert } from './book.js';
import type { WebhookConfig } from './config.js';
import { dingtalk } from './notifiers/dingtalk.js';
import { feishu } from './notifiers/feishu.js';
import { json } from './notifiers/json.js';
import type { Notifier } from './notifiers/notifier.js';
import { slack } from './notifiers/slack.js';
import { chatMessage, wordAlert } from './wording.js';

const NOTIFIERS: Record<WebhookConfig['kind'], Notifier> = { json, slack, dingtalk, feishu };

/** Keeps a message of Chinese text under the 20 kB that Feishu takes. */
const ALERTS_PER_MESSAGE = 6;
/** DingTalk shuts out a bot that sends more than 20 messages a minute. */
const SPACING_MS = 4 * SECOND_MS;
const LONGEST_RETRY_WAIT_MS = 5 * MINUTE_MS;
const GIVE_UP_AFTER_MS = DAY_MS;
const MAX_WAITING = 2000;
const REPLY_TIMEOUT_MS = 5 * SECOND_MS;

/** One webhook and the alerts that wait for it, which it gets in order, and again until it accepts them. */
export class Webhook {
  readonly status: WebhookStatus;
  private failures = 0;
  private nextAttemptAt = 0;

  constructor(
    private readonly config: WebhookConfig,
    public waiting: Alert[] = [],
  ) {
    this.status = { name: config.name, kind: config.kind };
  }

  enqueue(alerts: Alert[]): void {
    this.waiting = [...this.waiting, ...alerts].slice(-MAX_WAITING);
  }

  /** Sends the next message if one is due, and says whether it tried. */
  async deliver(now: number): Promise<boolean> {
    this.waiting = this.waiting.filter(({ firedAt, resolvedAt }) => now - (resolvedAt ?? firedAt) < GIVE_UP_AFTER_MS);
    // A wait longer than any that is ever set means that the clock went back.
    const waitMs = this.nextAttemptAt - now;
    if (this.waiting.length === 0 || (waitMs > 0 && waitMs <= LONGEST_RETRY_WAIT_MS)) return false;
    const batch = this.waiting.slice(0, ALERTS_PER_MESSAGE);
    const accepted = await this.send(batch, now);
    if (accepted) this.waiting = this.waiting.filter((alert) => !batch.includes(alert));
    this.failures = accepted ? 0 : this.failures + 1;
    this.nextAttemptAt = now + Math.min(SPACING_MS * 2 ** this.failures, LONGEST_RETRY_WAIT_MS);
    return true;
  }

  /** With no alerts, it sends a test message. */
  async send(alerts: Alert[], now: number): Promise<boolean> {
    // An error's message can quote the address, and the address is the credential.
    const problem = await this.post(alerts, now).catch(({ code, name }) => (typeof code === 'string' ? code : name));
    this.status.problem = problem && plainLine(problem);
    if (!problem) this.status.lastDeliveredAt = now;
    return !problem;
  }

  /** Resolves to why the message was refused, if it was. Redirects are not followed. */
  private async post(alerts: Alert[], now: number): Promise<string | undefined> {
    const { kind, language } = this.config;
    const worded = alerts.map((alert) => wordAlert(alert, language));
    const notifier = NOTIFIERS[kind];
    const { url, body } = notifier.request(this.config, { alerts: worded, text: chatMessage(worded, language), now });
    // Loaded at the first message, since it is slow to load and many servers have no webhook.
    const { request } = await import('undici');
    const reply = await request(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json; charset=utf-8' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
    });
    const accepted = reply.statusCode < 300;
    if (accepted && notifier.refusalIn) return notifier.refusalIn((await reply.body.json()) as Record<string, unknown>);
    await reply.body.dump();
    return accepted ? undefined : `HTTP ${reply.statusCode}`;
  }
}
