import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { historyFile } from '../../server/app/data-dir.js';
import { openHistory } from '../../server/history/open.js';
import { FAILURE_MESSAGES } from '../../server/model/failure-reasons.js';
import { checkpointTotals, operatorTotals } from '../../server/model/subtasks.js';

// Histories made up for the page's tests: what a live job would take hours to produce.

export const START = Date.UTC(2026, 2, 1, 12);
export const STEP_MS = 10_000;
export const HOSTILE_NAME = `<img src=x onerror="document.title='run'"> "=cmd" 🙂\n${'x'.repeat(10_000)}`;

const OPERATORS = ['Source: orders', 'enrich', 'Sink: warehouse'].map((name, index) => ({
  id: `op${index}`,
  name,
  parallelism: 2,
}));

const SETTINGS = {
  enabled: true,
  intervalMs: STEP_MS,
  timeoutMs: 8000,
  minPauseMs: 0,
  maxConcurrent: 1,
  mode: 'EXACTLY_ONCE',
  tolerableFailures: 3,
  retention: 'NO_EXTERNALIZED_CHECKPOINTS',
  stateBackend: 'EmbeddedRocksDBStateBackend',
  storage: 'FileSystemCheckpointStorage',
};

function completed(run, id, durationMs) {
  const triggerTimestamp = START + id * STEP_MS;
  const operators = OPERATORS.map((operator, place) => {
    const subtasks = [0, 1].map((index) => {
      const endToEndDuration = place === 1 && index === 1 ? durationMs : Math.round(durationMs * 0.8);
      const phases = { startDelay: 5, alignment: 10, sync: 15, async: endToEndDuration - 30 };
      const sizes = {
        checkpointedSize: 200_000 + (id % 9) * 20_000,
        stateSize: 900_000,
        processedData: 512,
        persistedData: 0,
      };
      return { index, acknowledged: true, endToEndDuration, ...phases, ...sizes };
    });
    return { operatorId: operator.id, subtasks, ...operatorTotals(subtasks, triggerTimestamp) };
  });
  const externalPath = `s3://state/${run.flinkJobId}/chk-${id}`;
  const row = { id, triggerTimestamp, status: 'COMPLETED', origin: 'statistics', type: 'CHECKPOINT', externalPath };
  return {
    kind: 'checkpoint',
    run,
    checkpoint: { ...row, ...checkpointTotals(operators, triggerTimestamp), operators },
  };
}

function expired(run, id) {
  const triggerTimestamp = START + id * STEP_MS;
  const failure = {
    reason: 'CHECKPOINT_EXPIRED',
    message: FAILURE_MESSAGES.CHECKPOINT_EXPIRED,
    timestamp: triggerTimestamp + 8000,
  };
  const row = {
    id,
    triggerTimestamp,
    status: 'FAILED',
    origin: 'statistics',
    type: 'CHECKPOINT',
    endToEndDuration: 8000,
  };
  return { kind: 'checkpoint', run, checkpoint: { ...row, subtaskCount: 6, acknowledgedCount: 4, failure } };
}

/** A run with checkpoints `firstId` to `lastId`. `durationOf` gives a duration, 'expired' or 'unseen'. */
export function madeRun({ name, source = 'prod', number, firstId = 1, lastId, state = 'FINISHED', durationOf }) {
  const run = {
    source,
    flinkJobId: number.toString(16).padStart(32, 'a0'),
    startedAt: START + (firstId - 0.5) * STEP_MS,
  };
  const endedAt = START + (lastId + 0.4) * STEP_MS;
  const events: object[] = [
    {
      kind: 'run',
      run,
      observedAt: endedAt,
      endedAt,
      name,
      state,
      flinkVersion: '1.20.1',
      settings: SETTINGS,
      operators: OPERATORS,
    },
  ];
  for (let id = firstId; id <= lastId; id++) {
    const duration = durationOf(id);
    if (duration !== 'unseen') events.push(duration === 'expired' ? expired(run, id) : completed(run, id, duration));
  }
  return { run, events };
}

const usual = (id) => 900 + ((id * 37) % 11) * 20;

/** `orders`: two runs and 600 ids, with a spike at 150, a gap at 571 to 575, and three expiries that end it. */
export function ordersEvents() {
  const first = madeRun({
    name: 'orders',
    number: 1,
    lastId: 560,
    state: 'CANCELED',
    durationOf: (id) => (id === 150 ? 7000 : usual(id)),
  });
  const durationOf = (id) => (id > 597 ? 'expired' : id > 570 && id < 576 ? 'unseen' : usual(id));
  const { run, events } = madeRun({
    name: 'orders',
    number: 2,
    firstId: 561,
    lastId: 600,
    state: 'FAILED',
    durationOf,
  });
  const at = (id) => START + id * STEP_MS;
  const incidents = [
    {
      kind: 'restore',
      timestamp: at(560.6),
      checkpointId: 560,
      isSavepoint: false,
      path: 's3://state/earlier/chk-560',
    },
    { kind: 'gap', timestamp: at(570), until: at(576), cause: 'not-watching', firstId: 571, lastId: 575 },
    {
      kind: 'exception',
      timestamp: at(600.3),
      name: 'IOException',
      stackTrace: 'java.io.IOException: <b>disk</b> full\n\tat Writer.flush',
    },
  ];
  return [...first.events, ...events, ...incidents.map((incident) => ({ kind: 'incident', run, incident }))];
}

export const fleetEvents = (count) =>
  Array.from({ length: count }, (_, index) => {
    const name = index === 0 ? HOSTILE_NAME : `stream-${index}`;
    const source = index % 2 ? 'staging' : 'prod';
    return madeRun({ name, source, number: 100 + index, lastId: 6, durationOf: (id) => usual(id + index) }).events;
  }).flat();

/** Writes from outside the server, as `import` does. Returns the data directory. */
export async function writeHistory(events, dataDir = mkdtempSync(join(tmpdir(), 'lens-browser-'))) {
  const history = await openHistory(historyFile(dataDir));
  await history.record(events);
  await history.close();
  return dataDir;
}
