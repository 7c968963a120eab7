import { FAILURE_MESSAGES } from '../../server/model/failure-reasons.js';
import { checkpointTotals, operatorTotals } from '../../server/model/subtasks.js';
import { HOSTILE_NAME, START } from './made-history.js';

// A made-up job of 5,000 subtasks, with one checkpoint of each kind that the checkpoint page must tell apart.

export const PARALLELISM = 1000;
export const STRAGGLER = 737;
export const WIDE_IDS = { usual: 1, straggling: 2, unaligned: 3, expired: 4, thinned: 5, fromLog: 6, running: 7 };

const NAMES = ['Source: clicks', 'parse', 'sessions', HOSTILE_NAME, 'Sink: lake'];
const SESSIONS = 2;
const run = { source: 'prod', flinkJobId: 'b'.repeat(32), startedAt: START };

const operators = NAMES.map((name, place) => ({
  id: `op${place}`,
  name,
  parallelism: PARALLELISM,
  inputs: place === 0 ? [] : [{ operatorId: `op${place - 1}`, partitioning: 'HASH' }],
}));

/** `adjust` gives what differs from an ordinary subtask. */
export function wideCheckpoint(id, fields = {}, adjust = (_place, _index): object | false => false) {
  const triggerTimestamp = START + id * 60_000;
  const stats = operators.map((operator, place) => {
    const subtasks = Array.from({ length: PARALLELISM }, (_, index) => {
      const phases = { startDelay: 20 * place + 5, alignment: place && 10, sync: 5, async: 100 + (index % 101) };
      const sizes = { checkpointedSize: 2048, stateSize: 4096, processedData: 0, persistedData: 0 };
      const endToEndDuration = Object.values(phases).reduce((sum, ms) => sum + ms);
      const usual = { index, acknowledged: true, unaligned: false, endToEndDuration, ...phases, ...sizes };
      const changes = adjust(place, index) || {};
      return changes === SILENT ? { index, ...SILENT } : { ...usual, ...changes };
    });
    return { operatorId: operator.id, subtasks, ...operatorTotals(subtasks, triggerTimestamp) };
  });
  const row = { id, triggerTimestamp, status: 'COMPLETED', origin: 'statistics', type: 'CHECKPOINT', operators: stats };
  return { kind: 'checkpoint', run, checkpoint: { ...row, ...checkpointTotals(stats, triggerTimestamp), ...fields } };
}

const SILENT = { acknowledged: false };
const straggler = (changes) => (place, index) => place === SESSIONS && index === STRAGGLER && changes;
const stuck = (place, index) => straggler(SILENT)(place, index) || (place === SESSIONS + 1 && index < 30 && SILENT);

export function wideJobEvents() {
  const failure = {
    reason: 'CHECKPOINT_EXPIRED',
    message: FAILURE_MESSAGES.CHECKPOINT_EXPIRED,
    cause: 'java.io.IOException: <b>slow</b> disk',
  };
  const thinned = wideCheckpoint(WIDE_IDS.thinned);
  thinned.checkpoint.operators = thinned.checkpoint.operators.map((operator) => ({
    ...operator,
    thinned: true,
    subtasks: [operator.subtasks[100]],
  }));
  const fromLog = { id: WIDE_IDS.fromLog, status: 'COMPLETED', origin: 'log', endToEndDuration: 300 };
  const load = operators.map(({ id }, place) => ({
    operatorId: id,
    subtasks: Array.from({ length: PARALLELISM }, (_, index) => ({
      index,
      host: `tm-${index % 40}`,
      busyRatio: place === SESSIONS && index === STRAGGLER ? 0.97 : 0.2,
    })),
  }));
  const settings = { enabled: true, intervalMs: 60_000, timeoutMs: 30_000 };
  return [
    { kind: 'run', run, observedAt: START, name: 'wide', state: 'RUNNING', settings, operators },
    { kind: 'load', run, load: { timestamp: START + 60_000, operators: load } },
    wideCheckpoint(WIDE_IDS.usual),
    wideCheckpoint(
      WIDE_IDS.straggling,
      { externalPath: 's3://state/wide/chk-2', discarded: false },
      straggler({ async: 8940, endToEndDuration: 9000 }),
    ),
    wideCheckpoint(
      WIDE_IDS.unaligned,
      { type: 'UNALIGNED_CHECKPOINT' },
      straggler({ unaligned: true, alignment: 3000, async: 3950, endToEndDuration: 4000 }),
    ),
    wideCheckpoint(WIDE_IDS.expired, { status: 'FAILED', endToEndDuration: 30_000, failure }, stuck),
    thinned,
    { kind: 'checkpoint', run, checkpoint: { ...fromLog, triggerTimestamp: START + fromLog.id * 60_000 } },
    wideCheckpoint(WIDE_IDS.running, { status: 'IN_PROGRESS' }, stuck),
  ];
}
