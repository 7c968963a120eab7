import { EventEmitter } from 'node:events';
import { type Alert, AlertBook, type AlertState } from '../alerts/book.js';
import type { AlertConfig } from '../alerts/config.js';
import { Webhook } from '../alerts/webhook.js';
import { wordAlert } from '../alerts/wording.js';
import type { AlertList, WebhookStatus } from '../model/alert.js';
import { alertText } from '../text/alerts.js';
import type { Language } from '../text/catalogue.js';
import { plainLine } from '../text/format.js';
import { refusal } from '../text/refusal.js';
import { AlertWatch } from './alert-watch.js';
import type { HealthBoard } from './health.js';
import type { Lens } from './lens.js';

const NOTE = 'alerts';

interface StoredAlerts extends AlertState {
  waiting: [webhook: string, alerts: Alert[]][];
}

/** Checks the alert rules, keeps the outcome in history, and hands the news to the webhooks. */
export class Alerting extends EventEmitter<{ change: [] }> {
  private readonly book: AlertBook;
  private readonly webhooks: Map<string, Webhook>;
  private saved: string;

  static async open(lens: Lens, health: HealthBoard, config: AlertConfig): Promise<Alerting> {
    const stored = await lens.history.readNote<StoredAlerts>(NOTE);
    return new Alerting(lens, new AlertWatch(lens, health, config), config, stored);
  }

  private constructor(
    private readonly lens: Lens,
    private readonly watch: AlertWatch,
    config: AlertConfig,
    stored: StoredAlerts | undefined,
  ) {
    super();
    this.book = new AlertBook(stored);
    const waiting = new Map(stored?.waiting);
    this.webhooks = new Map(config.webhooks.map((hook) => [hook.name, new Webhook(hook, waiting.get(hook.name))]));
    this.saved = JSON.stringify(this.stored());
  }

  get webhookNames(): string[] {
    return [...this.webhooks.keys()];
  }

  /** Where `monotonicNow` has moved by another amount than `now`, the clock has been set. */
  async check(now: number, pageUrl: string, monotonicNow = now): Promise<void> {
    const news = this.book.observe(await this.watch.observe(now, pageUrl, monotonicNow), now);
    for (const { id, resolvedAt } of news) this.lens.log.warn({ alert: id }, resolvedAt ? 'resolved' : 'firing');
    for (const webhook of this.webhooks.values()) webhook.enqueue(news);
    await this.save();
  }

  async deliver(name: string, now: number): Promise<void> {
    const webhook = this.webhook(name);
    if (!(await webhook.deliver(now))) return;
    const { problem } = webhook.status;
    if (problem) this.lens.log.warn({ webhook: name, problem }, 'delivery failed, and will be tried again');
    this.emit('change');
    await this.save();
  }

  async test(name: string): Promise<WebhookStatus> {
    const webhook = this.webhook(name);
    await webhook.send([], Date.now());
    this.emit('change');
    return webhook.status;
  }

  async silence(id: string, until: number | undefined): Promise<void> {
    if (!this.book.silence(id, until)) throw refusal('not-found', alertText, (text) => text.noSuchAlert(plainLine(id)));
    await this.save();
  }

  list(language: Language): AlertList {
    const { firing, resolved } = this.book.state;
    return {
      alerts: [...firing.reverse(), ...resolved].map((alert) => ({
        ...wordAlert(alert, language),
        silencedUntil: this.book.silencedUntil(alert.id),
      })),
      webhooks: [...this.webhooks.values()].map(({ status }) => status),
    };
  }

  firingByJob(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const { jobId } of this.book.state.firing) if (jobId) counts.set(jobId, (counts.get(jobId) ?? 0) + 1);
    return counts;
  }

  private webhook(name: string): Webhook {
    const webhook = this.webhooks.get(name);
    if (!webhook) throw refusal('not-found', alertText, (text) => text.noSuchWebhook(plainLine(name)));
    return webhook;
  }

  private stored(): StoredAlerts {
    return { ...this.book.state, waiting: [...this.webhooks].map(([name, { waiting }]) => [name, waiting]) };
  }

  private async save(): Promise<void> {
    const stored = this.stored();
    const text = JSON.stringify(stored);
    if (text === this.saved) return;
    this.emit('change');
    await this.lens.history.writeNote(NOTE, stored);
    this.saved = text;
  }
}
