import type { Settings } from '../../model/settings.js';
import type { NamedRun } from './jobs.js';
import { type FlinkJson, NEVER, UNKNOWN } from './json.js';

/** `GET /jobs/:id/checkpoints/config`. A setting that is not known is null. */
export function checkpointConfigReply(settings: Settings): FlinkJson {
  const { enabled, retention } = settings;
  return {
    mode: enabled === false ? 'at_least_once' : (settings.mode?.toLowerCase() ?? null),
    interval: enabled === false ? NEVER : (settings.intervalMs ?? null),
    timeout: settings.timeoutMs ?? null,
    min_pause: settings.minPauseMs ?? null,
    max_concurrent: settings.maxConcurrent ?? null,
    externalization: {
      enabled: retention ? retention !== 'NO_EXTERNALIZED_CHECKPOINTS' : null,
      delete_on_cancellation: retention ? retention !== 'RETAIN_ON_CANCELLATION' : null,
    },
    state_backend: settings.stateBackend ?? null,
    checkpoint_storage: settings.storage ?? null,
    unaligned_checkpoints: settings.unaligned ?? null,
    tolerable_failed_checkpoints: settings.tolerableFailures ?? null,
    aligned_checkpoint_timeout: settings.alignedTimeoutMs ?? null,
    checkpoints_after_tasks_finish: settings.afterTasksFinish ?? null,
    state_changelog_enabled: settings.changelog ?? null,
    changelog_periodic_materialization_interval: settings.changelogIntervalMs ?? null,
    changelog_storage: settings.changelogStorage ?? null,
  };
}

/** `GET /jobs/:id/config`. A job's parameters can hold secrets and are never stored. */
export const jobConfigReply = ({ flinkJobId, name, settings }: NamedRun): FlinkJson => ({
  jid: flinkJobId,
  name,
  'execution-config': {
    'restart-strategy': strategyInWords(settings),
    'job-parallelism': settings.parallelism ?? UNKNOWN,
    'object-reuse-mode': null,
    'user-config': {},
  },
});

function strategyInWords(settings: Settings): string | null {
  const iso = (durationMs: number | undefined): string | undefined =>
    durationMs === undefined ? undefined : `PT${durationMs / 1000}S`;
  switch (settings.restartStrategy) {
    case 'none':
      return 'Restart deactivated.';
    case 'fallback':
      return 'Cluster level default restart strategy';
    case 'fixed-delay':
      return ifKnown`Restart with fixed delay (${iso(settings.fixedDelayMs)}). #${settings.fixedDelayAttempts} restart attempts.`;
    case 'failure-rate':
      return ifKnown`Failure rate restart with maximum of ${settings.failureRateMaxFailures} failures within interval ${iso(settings.failureRateIntervalMs)} and fixed delay ${iso(settings.failureRateDelayMs)}.`;
    case 'exponential-delay':
      return ifKnown`Restart with exponential delay: starting at ${iso(settings.backoffInitialMs)}, increasing by ${settings.backoffMultiplier}, with maximum ${iso(settings.backoffMaxMs)}. Delay resets after ${iso(settings.backoffResetMs)} with jitter ${settings.backoffJitter}`;
    default:
      return null;
  }
}

const ifKnown = (words: TemplateStringsArray, ...values: unknown[]): string | null =>
  values.includes(undefined) ? null : String.raw(words, ...values);
