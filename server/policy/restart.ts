import { DEFAULT_SETTINGS } from '../model/setting-keys.js';
import type { ResolvedSettings } from '../model/settings.js';

export type RestartDecision = { restart: true; delayMs: number } | { restart: false };

/** Told of each failure of the job, in order. Keep one for the whole run. */
export type RestartPolicy = (now: number) => RestartDecision;

const GIVE_UP: RestartDecision = { restart: false };

/**
 * The settings whose strategy applies. A job on `fallback` leaves it to the server, and a server on `fallback` to
 * Flink's default, which ignores any parameters that either of them has set.
 */
export function resolveRestart(job: ResolvedSettings, server?: ResolvedSettings): ResolvedSettings {
  if (job.restartStrategy !== 'fallback') return job;
  if (server && server.restartStrategy !== 'fallback') return server;
  return { ...DEFAULT_SETTINGS, restartStrategy: job.enabled ? 'exponential-delay' : 'none' };
}

/** `random` gives a number from 0 up to, but not including, 1. */
export function restartPolicy(job: ResolvedSettings, random: () => number, server?: ResolvedSettings): RestartPolicy {
  const settings = resolveRestart(job, server);
  switch (settings.restartStrategy) {
    case 'fixed-delay':
      return fixedDelay(settings);
    case 'failure-rate':
      return failureRate(settings);
    case 'exponential-delay':
      return exponentialDelay(settings, random);
    default:
      return () => GIVE_UP;
  }
}

function fixedDelay(settings: ResolvedSettings): RestartPolicy {
  let failures = 0;
  return () => (++failures > settings.fixedDelayAttempts ? GIVE_UP : { restart: true, delayMs: settings.fixedDelayMs });
}

function failureRate(settings: ResolvedSettings): RestartPolicy {
  let failedAt: number[] = [];
  return (now) => {
    failedAt = [...failedAt.filter((time) => now - time <= settings.failureRateIntervalMs), now];
    return failedAt.length > settings.failureRateMaxFailures
      ? GIVE_UP
      : { restart: true, delayMs: settings.failureRateDelayMs };
  };
}

function exponentialDelay(settings: ResolvedSettings, random: () => number): RestartPolicy {
  let attempts = 0;
  let restartAt = Number.NEGATIVE_INFINITY;
  return (now) => {
    // A failure that comes before the planned restart joins it, and uses no attempt.
    if (now > restartAt) {
      if (now - restartAt >= settings.backoffResetMs) attempts = 0;
      restartAt = now + backoffMs(settings, attempts, random);
      attempts += 1;
    }
    return attempts > settings.backoffAttempts ? GIVE_UP : { restart: true, delayMs: restartAt - now };
  };
}

function backoffMs(settings: ResolvedSettings, attempts: number, random: () => number): number {
  const { backoffInitialMs, backoffMaxMs, backoffMultiplier, backoffJitter } = settings;
  // The power reaches Infinity after a few thousand restarts.
  const base = Math.min(Math.floor(backoffInitialMs * backoffMultiplier ** attempts), Number.MAX_SAFE_INTEGER);
  const spread = Math.floor(base * backoffJitter);
  const jitter = Math.floor(random() * (2 * spread + 1)) - spread;
  return Math.min(Math.max(base + jitter, backoffInitialMs), backoffMaxMs);
}
