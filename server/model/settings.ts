import Type, { type Static } from 'typebox';
import { MODES, RESTART_STRATEGIES, RETENTIONS, RUNTIME_MODES } from './vocabulary.js';

/** What decides how a job checkpoints and restarts, with nothing left unknown. Keys are in setting-keys.ts. */
export const ResolvedSettings = Type.Object({
  enabled: Type.Boolean(),
  intervalMs: Type.Number(),
  mode: Type.Enum(MODES),
  timeoutMs: Type.Number(),
  minPauseMs: Type.Number(),
  maxConcurrent: Type.Integer(),
  tolerableFailures: Type.Integer(),
  retention: Type.Enum(RETENTIONS),
  numRetained: Type.Integer(),
  unaligned: Type.Boolean(),
  alignedTimeoutMs: Type.Number(),
  incremental: Type.Boolean(),
  preferCheckpointForRecovery: Type.Boolean(),
  parallelism: Type.Integer(),
  restartStrategy: Type.Enum(RESTART_STRATEGIES),
  fixedDelayAttempts: Type.Integer(),
  fixedDelayMs: Type.Number(),
  failureRateMaxFailures: Type.Integer(),
  failureRateIntervalMs: Type.Number(),
  failureRateDelayMs: Type.Number(),
  backoffInitialMs: Type.Number(),
  backoffMaxMs: Type.Number(),
  backoffMultiplier: Type.Number(),
  backoffResetMs: Type.Number(),
  backoffJitter: Type.Number(),
  backoffAttempts: Type.Integer(),
});
export type ResolvedSettings = Static<typeof ResolvedSettings>;

/** What is known of a run's settings. These are also the only configuration values that are ever stored. */
export const Settings = Type.Partial(
  Type.Object({
    ...ResolvedSettings.properties,
    stateBackend: Type.String(),
    storage: Type.String(),
    directory: Type.String(),
    savepointDirectory: Type.String(),
    afterTasksFinish: Type.Boolean(),
    changelog: Type.Boolean(),
    changelogIntervalMs: Type.Number(),
    changelogStorage: Type.String(),
    bufferDebloat: Type.Boolean(),
    historySize: Type.Integer(),
    runtimeMode: Type.Enum(RUNTIME_MODES),
  }),
);
export type Settings = Static<typeof Settings>;

/** Settings as people type them: Flink's keys, in any spelling, and their values as text. */
export const FlinkOptions = Type.Record(Type.String(), Type.String({ maxLength: 4096 }), { maxProperties: 200 });
export type FlinkOptions = Record<string, string>;
