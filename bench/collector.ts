import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_REQUEST_BUDGET } from '../server/flink/client/client.js';
import { StandInFlink } from '../test/support/flink-stand-in.js';
import type { StandInJob } from '../test/support/flink-stand-in-job.js';
import { type ServerProcess, startServerProcess, usageOf } from '../test/support/server-process.js';

const [seconds = 150, jobCount = 500] = process.argv.slice(2).map(Number);
const SHAPE = { operators: 4, parallelism: 8 };
const INTERVAL_MS = 30_000;
const FASTEST_MS = 500;
/** A checkpoint has this long to reach the history: Flink's cache, one poll, and its detail. */
const SETTLE_MS = 15_000;

/** Of the checkpoints that these jobs triggered between two times, how many the server holds, and with every subtask. */
async function audit(server: ServerProcess, jobs: StandInJob[], from: number, to: number) {
  const tally = { taken: 0, missed: 0, withoutDetail: 0 };
  for (const job of jobs) {
    job.catchUp();
    for (const { id, triggeredAt } of job.taken.filter((one) => one.triggeredAt >= from && one.triggeredAt <= to)) {
      const { checkpoint } = await server.api(`/jobs/${job.name}/checkpoints/${id}-${triggeredAt}`);
      const subtasks = checkpoint?.operators?.flatMap((operator: { subtasks?: object[] }) => operator.subtasks ?? []);
      tally.taken++;
      if (!checkpoint) tally.missed++;
      else if (subtasks?.length !== SHAPE.operators * SHAPE.parallelism) tally.withoutDetail++;
    }
  }
  return tally;
}

const flink = await StandInFlink.start({ cacheMs: 3000 });
// Every job has a full history already, which the collector reads as well.
const aged = { ...SHAPE, ageMs: 12 * INTERVAL_MS };
const jobs = Array.from({ length: jobCount }, (_, index) =>
  flink.submit({
    ...aged,
    name: `job-${index}`,
    intervalMs: INTERVAL_MS,
    firstAfterMs: Math.floor((index * INTERVAL_MS) / jobCount),
  }),
);
const fast = flink.submit({ ...aged, name: 'fast', intervalMs: FASTEST_MS, firstAfterMs: 0 });
const server = await startServerProcess(['--flink', `lab=${flink.url}`]);
try {
  const [startedAt, atStart] = [Date.now(), usageOf(server.pid)];
  let busiestSecond = 0;
  let requests = 0;
  while (Date.now() < startedAt + seconds * 1000) {
    const tickAt = performance.now();
    await sleep(1000);
    const count = flink.requests.splice(0).length;
    busiestSecond = Math.max(busiestSecond, (1000 * count) / (performance.now() - tickAt));
    requests += count;
  }
  const [endedAt, atEnd] = [Date.now(), usageOf(server.pid)];
  const elapsed = (endedAt - startedAt) / 1000;
  const quick = await audit(server, [fast], startedAt, endedAt - SETTLE_MS);
  const fleet = await audit(server, jobs, startedAt, endedAt - SETTLE_MS);
  const corePercent = (100 * (atEnd.cpuSeconds - atStart.cpuSeconds)) / elapsed;
  console.log(`${jobCount} jobs of 4 operators x 8 subtasks every 30 s, and one every 500 ms, for ${seconds} s`);
  console.table({
    'missed, of those every 30 s': { measured: `${fleet.missed} of ${fleet.taken}`, target: '0' },
    'without detail, of those every 30 s': { measured: `${fleet.withoutDetail} of ${fleet.taken}`, target: '0' },
    'missed, of those every 500 ms': { measured: `${quick.missed} of ${quick.taken}`, target: '0' },
    'without detail, of those every 500 ms': { measured: `${quick.withoutDetail} of ${quick.taken}`, target: '0' },
    'share of one core': { measured: `${corePercent.toFixed(1)}%`, target: 'under 25%' },
    'peak memory': { measured: `${Math.round(atEnd.peakMb)} MB`, target: 'under 300 MB' },
    'requests a second, mean and busiest': {
      measured: `${Math.round(requests / elapsed)}, ${Math.round(busiestSecond)}`,
      target: `at most ${DEFAULT_REQUEST_BUDGET}`,
    },
  });
} finally {
  await server.close();
  await flink.close();
}
