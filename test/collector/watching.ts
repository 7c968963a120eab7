import { vi } from 'vitest';
import { FlinkSource } from '../../server/flink/source.js';
import { openScratchHistory } from '../../server/history/open.js';
import { StandInFlink } from '../support/flink-stand-in.js';

/** A stand-in Flink, a real history, and collectors between them. Takes the test's context, so tests can overlap. */
export async function watching({ onTestFinished }, standIn = {}) {
  const flink = await StandInFlink.start(standIn);
  const history = await openScratchHistory();
  const sources = [];
  const logged = [];
  const emitted = [];
  const write = (fields, message) => logged.push({ ...fields, message });
  const storage = { fault: undefined, refusals: 0 };
  onTestFinished(async () => {
    await Promise.all(sources.map((source) => source.stop()));
    await Promise.all([flink.close(), history.close()]);
  });

  async function emit(events) {
    if (storage.fault) {
      storage.refusals++;
      throw storage.fault;
    }
    await history.record(events);
    emitted.push(...events);
  }

  async function watch(config = {}) {
    const source = new FlinkSource({ name: 'prod', url: flink.url, ...config });
    sources.push(source);
    const log = { debug: write, info: write, warn: write, error: write };
    await source.start({ emit, known: await history.knownRuns(source.name), log });
    return source;
  }

  return { flink, history, watch, logged, emitted, storage, ...readersOf(history) };
}

/** Reads of one job, oldest first. */
export function readersOf(history, jobId = 'orders') {
  const rows = async () => (await history.checkpoints(jobId, { limit: 1000 })).checkpoints.toReversed();
  const incidents = async (kind) => (await history.incidents(jobId, {})).filter((one) => one.kind === kind).reverse();
  return {
    rows,
    incidents,
    ids: async () => (await rows()).map(({ id }) => id),
    gaps: async () => (await incidents('gap')).map(({ cause, firstId, lastId }) => [cause, firstId, lastId]),
    runs: async () => (await history.runs(jobId)).toReversed(),
    subtasksOf: async (id) =>
      (await history.checkpoint(jobId, String(id)))?.checkpoint.operators?.flatMap(({ subtasks = [] }) => subtasks),
  };
}

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** Waits until the stand-in has been asked for this path twice more, so that one whole step has come after now. */
export async function twiceMore(flink, pattern) {
  const before = flink.count(pattern);
  await vi.waitUntil(() => flink.count(pattern) >= before + 2, { timeout: 60_000 });
}

export const POLLS = /\/checkpoints$/;
export const LISTINGS = /overview$/;
