export const SETTINGS = { enabled: true, intervalMs: 10_000, timeoutMs: 60_000, minPauseMs: 0, tolerableFailures: 5 };

/** Makes the events of one small job, whose checkpoint `id` is triggered `id` intervals after its start. */
export function jobEvents({ name = 'orders', source = 'prod', flinkJobId = 'a'.repeat(32), startedAt = 1.8e12 } = {}) {
  const run = { source, flinkJobId, startedAt };
  const timeOf = (id) => startedAt + id * SETTINGS.intervalMs;
  const checkpoint = (id, fields) => ({
    kind: 'checkpoint',
    run,
    checkpoint: { id, triggerTimestamp: timeOf(id), origin: 'statistics', type: 'CHECKPOINT', ...fields },
  });
  return {
    timeOf,
    run: (fields = {}) => ({
      kind: 'run',
      run,
      observedAt: startedAt,
      name,
      state: 'RUNNING',
      settings: SETTINGS,
      ...fields,
    }),
    completed: (id, endToEndDuration = 100) =>
      checkpoint(id, {
        status: 'COMPLETED',
        endToEndDuration,
        latestAckTimestamp: timeOf(id) + endToEndDuration,
        checkpointedSize: 1000,
        stateSize: 1000,
      }),
    failed: (id, reason = 'CHECKPOINT_ASYNC_EXCEPTION') =>
      checkpoint(id, { status: 'FAILED', endToEndDuration: 50, failure: { reason, timestamp: timeOf(id) + 50 } }),
    exception: (timestamp) => ({
      kind: 'incident',
      run,
      incident: { kind: 'exception', timestamp, name: 'java.lang.IllegalStateException', stackTrace: 'bad record' },
    }),
  };
}

export const HOSTILE_NAMES = [
  '<img src=x onerror=alert(1)> <!channel>',
  '"a"\\\n\u001b[31m',
  '=cmd|calc',
  '📈 订单',
  'x'.repeat(10_000),
];
