import { expect, it } from 'vitest';
import { simulate } from '../../server/advisor/what-if/simulate.js';
import { DEFAULT_SETTINGS } from '../../server/model/setting-keys.js';
import { recordedReplies } from '../support/recordings.js';

/** Flink's own lag between an event and the trigger that follows it, on the busy machine that was recorded. */
const SLACK_MS = 100;

function recorded(name) {
  const bodies = (ending) =>
    recordedReplies(name)
      .filter(({ path, status }) => status === 200 && path.endsWith(ending))
      .map(({ body }) => JSON.parse(body));
  const config = bodies('/checkpoints/config').at(-1);
  const rows = new Map(bodies('/checkpoints').flatMap(({ history }) => history.map((row) => [row.id, row])));
  const finished = [...rows.values()].filter(({ status }) => status !== 'IN_PROGRESS').sort((a, b) => a.id - b.id);
  const settings = {
    ...DEFAULT_SETTINGS,
    enabled: true,
    intervalMs: config.interval,
    minPauseMs: config.min_pause,
    timeoutMs: config.timeout,
    maxConcurrent: config.max_concurrent,
    tolerableFailures: config.tolerable_failed_checkpoints,
  };
  return { settings, rows: finished };
}

it.each([
  'one-second-every-3s',
  'one-second-every-500ms',
  'one-second-overlapping',
  'one-second-tight-timeout',
  'min-pause-binds',
])('triggers when real Flink did in %s', (name) => {
  const { settings, rows } = recorded(name);
  const startOf = (row) => row.trigger_timestamp - rows[0].trigger_timestamp;
  // The policy learns only when each checkpoint ended.
  const attempt = (index, startMs) => ({
    durationMs:
      rows[index].status === 'FAILED' ? Infinity : startOf(rows[index]) + rows[index].end_to_end_duration - startMs,
  });
  const { checkpoints } = simulate({ settings, count: rows.length, attempt });

  expect(rows.length).toBeGreaterThan(10);
  const errors = rows.map((row, index) => Math.abs(checkpoints[index].startMs - startOf(row)));
  expect(Math.max(...errors)).toBeLessThan(SLACK_MS);
});
