import type { Settings } from '../../../../server/model/settings.js';

export type SettingField = keyof Settings;

export const GROUPS = {
  timing: ['enabled', 'intervalMs', 'minPauseMs', 'timeoutMs', 'maxConcurrent'],
  barriers: ['mode', 'unaligned', 'alignedTimeoutMs', 'bufferDebloat', 'afterTasksFinish'],
  failures: [
    'tolerableFailures',
    'restartStrategy',
    'fixedDelayAttempts',
    'fixedDelayMs',
    'failureRateMaxFailures',
    'failureRateIntervalMs',
    'failureRateDelayMs',
    'backoffInitialMs',
    'backoffMaxMs',
    'backoffMultiplier',
    'backoffResetMs',
    'backoffJitter',
    'backoffAttempts',
    'preferCheckpointForRecovery',
  ],
  state: [
    'stateBackend',
    'storage',
    'directory',
    'savepointDirectory',
    'incremental',
    'retention',
    'numRetained',
    'parallelism',
    'changelog',
    'changelogIntervalMs',
    'changelogStorage',
    'historySize',
    'runtimeMode',
  ],
} as const satisfies Record<string, SettingField[]>;
