import type { AlertRule } from '../model/vocabulary.js';
import type { Catalogue } from '../text/catalogue.js';
import { type Breach, PATIENCE } from './rules.js';

export interface Subject {
  source: string;
  jobId?: string;
  jobName?: string;
  link: string;
  diagnosis?: Catalogue<string>;
}

export interface Alert extends Subject {
  id: string;
  breach: Breach;
  firedAt: number;
  resolvedAt?: number;
  /** Webhooks have been told that it fired, so they are told when it resolves. */
  announced: boolean;
}

/** What is stored, so that a restart neither repeats an alert nor forgets one. */
export interface AlertState {
  version: 1;
  firing: Alert[];
  /** Newest first. */
  resolved: Alert[];
  /** Alert ids and the ends of their silences. */
  silences: [id: string, until: number][];
}

/** A subject whose breaches are absent cannot be judged just now, so its alerts stay as they are. */
export interface Observation {
  subject: Subject;
  breaches?: Breach[];
}

const RESOLVED_KEPT = 100;

const subjectKey = ({ source, jobId }: Subject): string => jobId ?? `cluster.${source}`;
const alertId = (rule: AlertRule, subject: Subject): string => `${rule}.${subjectKey(subject)}`;

/** The life cycle of alerts: pending, firing once, silenced, resolved. Time is passed in. */
export class AlertBook {
  private readonly firing: Map<string, Alert>;
  private readonly silences: Map<string, number>;
  private resolved: Alert[];
  private brokenSince = new Map<string, number>();
  private clearSince = new Map<string, number>();

  constructor(stored?: AlertState) {
    this.firing = new Map(stored?.firing.map((alert) => [alert.id, alert]));
    this.silences = new Map(stored?.silences);
    this.resolved = stored?.resolved ?? [];
  }

  get state(): AlertState {
    return { version: 1, firing: [...this.firing.values()], resolved: this.resolved, silences: [...this.silences] };
  }

  silencedUntil(id: string): number | undefined {
    return this.silences.get(id);
  }

  /** False for an id that is not in the book. */
  silence(id: string, until: number | undefined): boolean {
    if (!this.firing.has(id) && !this.resolved.some((alert) => alert.id === id)) return false;
    if (until === undefined) this.silences.delete(id);
    else this.silences.set(id, until);
    return true;
  }

  /** Takes in every subject that exists, and returns the alerts that webhooks should now be told of. */
  observe(observations: Observation[], now: number): Alert[] {
    for (const [id, until] of this.silences) if (until <= now) this.silences.delete(id);
    this.fire(observations, now);
    const news = this.resolve(observations, now).filter(({ announced }) => announced);
    for (const alert of this.firing.values()) {
      if (alert.announced || this.silences.has(alert.id)) continue;
      alert.announced = true;
      news.push({ ...alert });
    }
    return news.filter(({ id }) => !this.silences.has(id));
  }

  private fire(observations: Observation[], now: number): void {
    const brokenSince = new Map<string, number>();
    for (const { subject, breaches = [] } of observations) {
      for (const breach of breaches) {
        const id = alertId(breach.rule, subject);
        // Here and below: a clock that is set back must not make the wait hours long.
        const since = Math.min(this.brokenSince.get(id) ?? now, now);
        brokenSince.set(id, since);
        if (this.firing.has(id) || now - since < PATIENCE[breach.rule].fireAfterMs) continue;
        this.firing.set(id, { ...subject, id, breach, firedAt: now, announced: false });
      }
    }
    this.brokenSince = brokenSince;
  }

  private resolve(observations: Observation[], now: number): Alert[] {
    const unjudged = new Set(
      observations.filter(({ breaches }) => !breaches).map(({ subject }) => subjectKey(subject)),
    );
    const clearSince = new Map<string, number>();
    const resolved: Alert[] = [];
    for (const [id, alert] of this.firing) {
      if (this.brokenSince.has(id) || unjudged.has(subjectKey(alert))) continue;
      const since = Math.min(this.clearSince.get(id) ?? now, now);
      if (now - since < PATIENCE[alert.breach.rule].resolveAfterMs) {
        clearSince.set(id, since);
      } else {
        this.firing.delete(id);
        resolved.push({ ...alert, resolvedAt: now });
      }
    }
    this.clearSince = clearSince;
    this.resolved = [...resolved, ...this.resolved].slice(0, RESOLVED_KEPT);
    return resolved;
  }
}
