import assert from 'node:assert/strict';
import { MAX_CHAIN_FILES } from '../../../server/engine/protocol/increments.js';
import { FAULTS } from '../../../server/model/vocabulary.js';
import { branchOf, digestAfter, expectedOf, simulatedJob } from './job.js';
import { type Random, seededRandom } from './scheduler.js';
import { World } from './world.js';

const EC = 'execution.checkpointing.';

export interface Mode {
  unaligned?: boolean;
  incremental?: boolean;
  atLeastOnce?: boolean;
  idempotent?: boolean;
}

function optionsFor({ unaligned = false, incremental = false, atLeastOnce }: Mode, random: Random) {
  return {
    'parallelism.default': String(random.oneOf([1, 2, 2, 3, 3, 4])),
    [`${EC}mode`]: atLeastOnce ? 'AT_LEAST_ONCE' : 'EXACTLY_ONCE',
    [`${EC}interval`]: String(10 + random.below(40)),
    [`${EC}timeout`]: String(random.oneOf([60, 120, 5000])),
    [`${EC}max-concurrent-checkpoints`]: String(unaligned ? 1 : 1 + random.below(3)),
    [`${EC}tolerable-failed-checkpoints`]: String(random.oneOf([0, 2, 1000])),
    [`${EC}num-retained`]: String(1 + random.below(3)),
    [`${EC}unaligned.enabled`]: String(unaligned),
    [`${EC}aligned-checkpoint-timeout`]: String(random.oneOf([0, 0, 5, 15])),
    [`${EC}incremental`]: String(incremental),
    [`${EC}prefer-checkpoint-for-recovery`]: String(random.chance(0.5)),
    [`${EC}externalized-checkpoint-retention`]: 'RETAIN_ON_CANCELLATION',
    'restart-strategy.type': 'fixed-delay',
    'restart-strategy.fixed-delay.attempts': '1000000',
    'restart-strategy.fixed-delay.delay': '5',
  };
}

export function worldFor(seed: number, mode: Mode, records: number, options = {}) {
  const random = seededRandom(seed);
  const job = simulatedJob(mode.idempotent ? 'idempotent' : 'two-phase-commit', {
    ...optionsFor(mode, random),
    ...options,
  });
  return new World(random, job, records);
}

export const CRASHES = [
  (world: World) => world.crashThread(),
  (world: World) => world.reboot(),
  (world: World) => world.reboot({ powerCut: true }),
];

/** A hot key changes the records themselves, so its result has nothing to be compared with. */
const HARMLESS_FAULTS = FAULTS.filter((fault) => fault !== 'hot-key');

/** Does one thing to the job. What lasts a while returns how to end it. */
function disturb(world: World, mode: Mode): (() => unknown) | undefined {
  const { random } = world;
  const roll = random.below(12);
  if (roll < 3) CRASHES[roll]!(world);
  else if (roll < 5) world.command({ kind: random.oneOf(['savepoint', 'savepoint', 'checkpoint'] as const) });
  else if (roll === 5) world.command({ kind: random.oneOf(['stop', 'cancel'] as const) });
  else if (roll === 6) world.command({ kind: 'configure', options: optionsFor(mode, random) });
  else if (roll < 9) world.pauseTask(30 + random.below(150));
  else if (roll === 9) {
    world.disk.failureRate = 0.1;
    return () => Object.assign(world.disk, { failureRate: 0 });
  } else {
    const fault = random.oneOf(HARMLESS_FAULTS);
    world.command({ kind: 'fault', fault, on: true });
    return () => world.command({ kind: 'fault', fault, on: false });
  }
}

const isStopped = (world: World) => world.managed?.controls().commands.includes('start') === true;

/** Only the end of the input leaves a finished job with no snapshot to go on from. */
const hasFinished = ({ store: { record } }: World) => record.state === 'FINISHED' && !record.base;

/** Runs the job to its end, as a user would who starts it again whenever it has stopped. */
export async function runToEnd(world: World, mode: Mode, eachStep: () => number) {
  let startingIn: World['managed'];
  for (let steps = 0; ; steps++) {
    assert.ok(steps < 200_000, 'The job gets no further');
    await world.scheduler.step(eachStep());
    if (steps % 32 !== 0 || startingIn === world.managed || !isStopped(world)) continue;
    if (hasFinished(world)) return;
    const usable = world.managed!.controls().snapshots!.filter(({ needsFreshOutput }) => !needsFreshOutput);
    const from = usable.length > 0 ? world.random.oneOf(usable).path : undefined;
    startingIn = world.managed;
    world.command({ kind: 'start', from, options: optionsFor(mode, world.random) }).then(() => {
      startingIn = undefined;
    });
  }
}

/** Up to eight disturbances, and then calm, in which the job has to finish. */
export async function runDisturbed(seed: number, mode: Mode, records: number) {
  const world = worldFor(seed, mode, records);
  const { random } = world;
  world.lostNoticeRate = random.oneOf([0, 0.3, 0.9]);
  let left = 1 + random.below(8);
  let stepsToNext = 100 + random.below(500);
  let end: (() => unknown) | undefined;
  await runToEnd(world, mode, () => {
    if (left < 0) return 0.02;
    if (stepsToNext-- > 0) return 0.25;
    end?.();
    end = left-- > 0 ? disturb(world, mode) : undefined;
    stepsToNext = random.below(random.oneOf([30, 500, 900]));
    return 0.25;
  });
  return world;
}

export const publishedLines = (world: World) =>
  [...world.published.values()]
    .flatMap((text) => text.trimEnd().split('\n'))
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.seq - b.seq);

/** Every completed snapshot, with its waiting records worked off, is the state of exactly the records it has read. */
async function checkSnapshots(world: World) {
  for (const { metadata, seqs, operators } of await Promise.all(world.snapshots)) {
    const [accounts, branches] = structuredClone(operators);
    for (const { key, seq } of accounts!.inFlight) {
      const { count = 0, digest = 0 } = accounts!.state[key!] ?? {};
      accounts!.state[key!] = { count: count + 1, digest: digestAfter(digest, seq as number) };
      branches!.inFlight.push({ key: branchOf(key as string) });
    }
    for (const { key } of branches!.inFlight)
      branches!.state[key!] = { count: (branches!.state[key!]?.count ?? 0) + 1 };
    const expected = expectedOf(seqs);
    assert.deepEqual(accounts!.state, expected.accounts, `Snapshot ${metadata.id} is not a consistent cut`);
    assert.deepEqual(branches!.state, expected.branches, `Snapshot ${metadata.id} is not a consistent cut`);
    assert.ok(metadata.vertices.flat().every(({ chain = [] }) => chain.length <= MAX_CHAIN_FILES));
  }
}

export async function checkExactlyOnce(world: World, records: number) {
  assert.deepEqual(world.errors, []);
  const damage = world.events.find(
    (event) => event.kind === 'incident' && 'name' in event.incident && event.incident.name === 'DamagedSnapshot',
  );
  assert.equal(damage, undefined, 'The engine damaged a snapshot of its own');
  const expected = expectedOf(Array.from({ length: records }, (_, seq) => seq));
  const directory = world.store.outputDirectory;
  const files = world.disk.names(directory).map((name) => `${directory}/${name}`);
  const onDisk = new Map(files.map((path) => [path, Buffer.from(world.disk.peek(path)!).toString()]));
  if (world.job.sink!.kind === 'idempotent') {
    const totals = [...onDisk.values()].map((text) => JSON.parse(text)).map(({ key, count }) => [key, { count }]);
    assert.deepEqual(Object.fromEntries(totals), expected.branches, 'The totals differ');
  } else {
    assert.deepEqual(publishedLines(world), expected.lines, 'The committed output differs');
    assert.deepEqual(onDisk, world.published, 'The folder does not hold just what was committed');
  }
  await checkSnapshots(world);
}
