/// <reference lib="es2024.sharedmemory" />
import { setImmediate } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import type { Job } from '../job.js';
import { createTasks } from '../protocol/create-tasks.js';
import type { Command } from '../protocol/messages.js';
import type { TaskContext } from '../protocol/task.js';
import { localDisk } from '../storage/local-disk.js';
import { systemClock } from './clock.js';
import type { WorkerSetup } from './deploy.js';

/** How long the subtasks may keep commands and finished writes waiting. */
const SLICE_MS = 0.5;

const { module, plan, network, thread, doorbells } = workerData as WorkerSetup;
const port = parentPort!;
const job: Job = (await import(module)).default;

function ring(doorbell: number): void {
  Atomics.add(doorbells, doorbell, 1);
  Atomics.notify(doorbells, doorbell);
}

const context: TaskContext = {
  job,
  plan,
  network,
  clock: systemClock,
  disk: localDisk,
  host: `thread-${thread + 1}`,
  report: (report) => port.postMessage(report),
  wake: () => ring(thread),
};
const tasks = Array.from({ length: plan.parallelism }, (_, index) => index)
  .filter((index) => index % doorbells.length === thread)
  .flatMap((index) => createTasks(context, index));

/** Steps the subtasks in turn. Returns whether the slice ran out while there was still work. */
function runSlice(): boolean {
  const endsAt = performance.now() + SLICE_MS;
  do {
    let progressed = false;
    for (const task of tasks) progressed = task.step() || progressed;
    if (!progressed) return false;
    for (let other = 0; other < doorbells.length; other++) if (other !== thread) ring(other);
  } while (performance.now() < endsAt);
  return true;
}

/** Sleeps until the doorbell has moved on from `rings`, or a subtask's time has come. */
async function rest(rings: number): Promise<void> {
  const waiting = Atomics.waitAsync(doorbells, thread, rings);
  if (!waiting.async) return setImmediate();
  const cancel = systemClock.after(Math.min(...tasks.map(({ wakeAt }) => wakeAt)) - performance.now(), context.wake);
  await waiting.value;
  cancel();
}

port.on('message', (command: Command) => {
  for (const task of tasks) task.receive(command);
  context.wake();
});

await Promise.all(tasks.map((task) => task.prepare()));
for (;;) {
  const rings = Atomics.load(doorbells, thread);
  await (runSlice() ? setImmediate() : rest(rings));
}
