import { fieldOfKey, readOptions } from '../../../model/read-settings.js';
import { keyFor } from '../../../model/setting-keys.js';
import type { FlinkOptions, Settings } from '../../../model/settings.js';
import { kept } from './kept.js';

/** What a JobManager logs about itself as it starts. Keys outside the allow-list are not kept. */
export class LoggedCluster {
  /** Checkpoints lie in DIRECTORY/JOB_ID/chk-N, as they do unless one of two settings says otherwise. */
  usualLayout = true;
  private readonly options: FlinkOptions = {};

  constructor(readonly flinkVersion?: string) {}

  set(key: string, value: string): void {
    if (fieldOfKey(key)) this.options[kept(key.toLowerCase())] = kept(value);
    if (key.endsWith('.entropy.key') || (key.endsWith('.create-subdir') && /^false$/i.test(value)))
      this.usualLayout = false;
  }

  /** The cluster's default parallelism says little about any one job. */
  get settings(): Settings {
    const { parallelism: _default, ...settings } = readOptions(this.options).settings;
    return settings;
  }
}

type Strategy = [type: string, fieldOfParameter: Record<string, keyof Settings>];

const STRATEGIES = new Map<string, Strategy>([
  ['NoRestartBackoffTimeStrategy', ['none', {}]],
  [
    'FixedDelayRestartBackoffTimeStrategy',
    ['fixed-delay', { maxNumberRestartAttempts: 'fixedDelayAttempts', backoffTimeMS: 'fixedDelayMs' }],
  ],
  [
    'FailureRateRestartBackoffTimeStrategy',
    [
      'failure-rate',
      {
        maxFailuresPerInterval: 'failureRateMaxFailures',
        failuresIntervalMS: 'failureRateIntervalMs',
        backoffTimeMS: 'failureRateDelayMs',
      },
    ],
  ],
  [
    'ExponentialDelayRestartBackoffTimeStrategy',
    [
      'exponential-delay',
      {
        initialBackoffMS: 'backoffInitialMs',
        maxBackoffMS: 'backoffMaxMs',
        backoffMultiplier: 'backoffMultiplier',
        resetBackoffThresholdMS: 'backoffResetMs',
        jitterFactor: 'backoffJitter',
        attemptsBeforeResetBackoff: 'backoffAttempts',
      },
    ],
  ],
]);

/** From a strategy as it prints itself: its class, and `name=value` pairs. */
export function strategySettings(className: string, parameters = ''): Settings {
  const strategy = STRATEGIES.get(className);
  if (!strategy) return {};
  const [type, fields] = strategy;
  const values = new Map(parameters.split(',').map((pair) => pair.trim().split('=', 2) as [string, string]));
  const options = Object.entries(fields).map(([name, field]) => [keyFor(field), values.get(name) ?? '']);
  return readOptions({ ...Object.fromEntries(options), [keyFor('restartStrategy')]: type }).settings;
}
