import { MINUTE_MS } from '../model/duration.js';
import { DEFAULT_SETTINGS } from '../model/setting-keys.js';
import type { ResolvedSettings } from '../model/settings.js';
import { hasExpired, type Recent } from './diagnosis/recent.js';

/** The run's interval: as set, or else as its triggers show it. */
export function intervalOf({ evidence, budgetMs }: Recent): number | undefined {
  const { enabled, intervalMs } = evidence.run.settings;
  if (enabled === false) return undefined;
  // The budget is the observed spacing unless the timeout caps it.
  return (
    intervalMs ?? (budgetMs < DEFAULT_SETTINGS.timeoutMs ? Math.max(10, Number(budgetMs.toPrecision(2))) : undefined)
  );
}

/** The run's settings with nothing left open: what is not known comes from its checkpoints, then from Flink's defaults. */
export function presentSettings(recent: Recent): ResolvedSettings {
  const { settings } = recent.evidence.run;
  const intervalMs = intervalOf(recent);
  const stated = Object.entries(settings).filter(([, value]) => value !== undefined);
  return {
    ...DEFAULT_SETTINGS,
    timeoutMs: recent.finished.findLast(hasExpired)?.endToEndDuration || DEFAULT_SETTINGS.timeoutMs,
    ...Object.fromEntries(stated),
    enabled: intervalMs !== undefined,
    intervalMs: intervalMs ?? MINUTE_MS,
  };
}
