import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import {
  CRASHES,
  checkExactlyOnce,
  type Mode,
  publishedLines,
  runDisturbed,
  runToEnd,
  worldFor,
} from './simulation/schedule.js';
import type { World } from './simulation/world.js';

// To go further: SCHEDULES=5000 FIRST_SEED=1000 npx vitest run test/engine/schedules.test.ts --testTimeout 0
const SCHEDULES = Number(process.env.SCHEDULES ?? 250);
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 0);
const RECORDS = 400;

const MODES: [string, Mode][] = [
  ['aligned, full', {}],
  ['aligned, incremental', { incremental: true }],
  ['unaligned, full', { unaligned: true }],
  ['unaligned, incremental', { unaligned: true, incremental: true }],
];

async function forSeeds(count: number, play: (seed: number) => Promise<void>) {
  for (let seed = FIRST_SEED; seed < FIRST_SEED + count; seed++) {
    // A schedule never returns to the event loop, which the test runner needs.
    await setImmediate();
    await play(seed).catch((error) => {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    });
  }
}

/** What happened in a schedule, so that the test can show that its schedules reach what they are meant to. */
function happenings({ events, lostNotices }: World) {
  const seen = new Set(lostNotices > 0 ? ['lost notice'] : []);
  const parallelisms = new Set(events.flatMap((event) => (event.kind === 'run' && event.settings?.parallelism) || []));
  if (parallelisms.size > 1) seen.add('rescale');
  for (const event of events) {
    if (event.kind === 'run' && event.counts!.inProgress > 1) seen.add('overlap');
    if (event.kind === 'incident' && event.incident.kind === 'restore') {
      seen.add(event.incident.isSavepoint ? 'restore from savepoint' : 'restore');
    }
    if (event.kind !== 'checkpoint') continue;
    const { status, failure, persistedData, checkpointedSize, stateSize } = event.checkpoint;
    if (failure) seen.add(failure.reason);
    if (status === 'COMPLETED' && persistedData) seen.add('records in flight');
    if (status === 'COMPLETED' && checkpointedSize! < stateSize!) seen.add('increment');
  }
  return seen;
}

describe.each(MODES)('%s checkpoints', (_, mode) => {
  test(`state and committed output are those of a run without faults, in ${SCHEDULES} schedules`, async () => {
    const seen = new Set<string>();
    await forSeeds(SCHEDULES, async (seed) => {
      const world = await runDisturbed(seed, mode, RECORDS);
      await checkExactlyOnce(world, RECORDS);
      for (const happening of happenings(world)) seen.add(happening);
    });
    const always = ['lost notice', 'rescale', 'restore', 'restore from savepoint', 'CHECKPOINT_EXPIRED'];
    expect([...seen]).toEqual(
      expect.arrayContaining([...always, 'CHECKPOINT_ASYNC_EXCEPTION', 'FINALIZE_CHECKPOINT_FAILURE']),
    );
    expect(seen.has('overlap')).toBe(!mode.unaligned);
    expect(seen.has('records in flight')).toBe(mode.unaligned === true);
    expect(seen.has('increment')).toBe(mode.incremental === true);
  });

  test('a crash at each step, from one completed checkpoint to the next, loses and repeats nothing', async () => {
    const records = 320;
    const options = { 'parallelism.default': '2', 'execution.checkpointing.timeout': '1 min' };
    const completed = (world: World) => world.snapshots.length;
    const calm = worldFor(1, mode, records, options);
    const stepAt: number[] = [];
    await runToEnd(calm, mode, () => {
      stepAt[completed(calm)] ??= calm.scheduler.protocolSteps;
      return 0.25;
    });
    await checkExactlyOnce(calm, records);
    expect(stepAt.length).toBeGreaterThan(3);
    for (let crashAt = stepAt[1]!; crashAt <= stepAt[2]!; crashAt++) {
      await setImmediate();
      for (const crash of CRASHES) {
        const world = worldFor(1, mode, records, options);
        await world.runUntil(() => world.scheduler.protocolSteps === crashAt, 0.25);
        crash(world);
        await runToEnd(world, mode, () => 0.02);
        await checkExactlyOnce(world, records);
      }
    }
  });
});

test('an idempotent sink ends with the right totals', () =>
  forSeeds(SCHEDULES / 5, async (seed) => {
    const mode = { idempotent: true, unaligned: seed % 2 === 0, incremental: seed % 3 === 0 };
    await checkExactlyOnce(await runDisturbed(seed, mode, RECORDS), RECORDS);
  }));

test('at-least-once never loses a record, and sometimes repeats one', async () => {
  let repeating = 0;
  await forSeeds(SCHEDULES / 2, async (seed) => {
    const world = await runDisturbed(seed, { atLeastOnce: true, incremental: seed % 2 === 0 }, RECORDS);
    const seqs = publishedLines(world).map(({ seq }) => seq);
    expect(world.errors).toEqual([]);
    expect([...new Set(seqs)]).toEqual(Array.from({ length: RECORDS }, (_, seq) => seq));
    if (seqs.length > RECORDS) repeating++;
  });
  expect(repeating).toBeGreaterThan(0);
});

test('a seed always gives the same schedule', async () => {
  const [first, second] = [await runDisturbed(3, {}, RECORDS), await runDisturbed(3, {}, RECORDS)];
  expect(first.events.length).toBeGreaterThan(20);
  expect(second.events).toEqual(first.events);
});
