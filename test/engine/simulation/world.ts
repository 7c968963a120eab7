import assert from 'node:assert/strict';
import { allocateNetwork } from '../../../server/engine/channels/network.js';
import type { Job } from '../../../server/engine/job.js';
import { ManagedJob } from '../../../server/engine/managed-job.js';
import { createTasks } from '../../../server/engine/protocol/create-tasks.js';
import type { Report } from '../../../server/engine/protocol/messages.js';
import { type Deploy, type Disk, sleep } from '../../../server/engine/protocol/ports.js';
import type { Task } from '../../../server/engine/protocol/task.js';
import { asRefusal } from '../../../server/engine/storage/files.js';
import { JobStore } from '../../../server/engine/storage/job-store.js';
import type { JobCommand } from '../../../server/model/controls.js';
import type { SourceEvent } from '../../../server/model/events.js';
import { Refusal } from '../../../server/text/refusal.js';
import { SimulatedDisk } from './disk.js';
import { Owner, type Random, Scheduler } from './scheduler.js';
import { readStoredState } from './stored-state.js';

const quiet = () => {};

/** The real engine, from the commands down to the channels, with time, order, threads and disk played by a seed. */
export class World {
  readonly scheduler: Scheduler;
  readonly disk: SimulatedDisk;
  readonly events: SourceEvent[] = [];
  /** Each output file as a reader saw it when it appeared. */
  readonly published = new Map<string, string>();
  /** Each completed snapshot, read back at the moment of its completion. */
  readonly snapshots: ReturnType<typeof readStoredState>[] = [];
  readonly errors: unknown[] = [];
  lostNoticeRate = 0;
  lostNotices = 0;
  store!: JobStore;
  managed: ManagedJob | undefined;
  #process = new Owner();
  #failThread = quiet;
  #pausedUntil = new Map<Task, number>();
  #tasks: Task[] = [];

  constructor(
    readonly random: Random,
    readonly job: Job,
    private readonly records: number,
  ) {
    this.scheduler = new Scheduler(random);
    this.disk = new SimulatedDisk(this.scheduler);
    this.disk.onRename = (path, bytes) => {
      if (!path.endsWith('.jsonl')) return;
      const text = Buffer.from(bytes).toString();
      if ((this.published.get(path) ?? text) !== text) this.errors.push(new Error(`${path} changed after its commit`));
      this.published.set(path, text);
    };
    this.reboot();
  }

  /** kill -9, and then a new process on the same disk. */
  reboot({ powerCut = false } = {}) {
    this.#process.kill();
    if (powerCut) this.disk.cutPower();
    const process = new Owner();
    this.#process = process;
    this.managed = undefined;
    this.store = new JobStore({ disk: this.disk.usedBy(process), dataDir: '/data', job: this.job, lineage: 'serve' });
    this.store.record.recordLimit = this.records;
    const ports = {
      clock: this.scheduler.clockOf(process),
      random: this.random.next,
      deploy: this.#deployIn(process),
      emit: (events) => this.#observe(events),
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    };
    const managed = new ManagedJob(ports, this.store);
    managed.open(undefined, true).then(() => {
      this.managed = managed;
    });
  }

  sleep(durationMs: number) {
    return sleep(this.scheduler.clockOf(new Owner()), durationMs);
  }

  crashThread() {
    this.#failThread();
  }

  /** One subtask gets no turn for a while, as in a long garbage collection. */
  pauseTask(durationMs: number) {
    if (this.#tasks.length > 0) this.#pausedUntil.set(this.random.oneOf(this.#tasks), this.scheduler.time + durationMs);
  }

  /** A refusal is an answer like any other; any other error fails the schedule. */
  async command(command: JobCommand) {
    return this.managed?.command(command).catch((error) => {
      if (!(asRefusal(error) instanceof Refusal)) this.errors.push(error);
    });
  }

  async runUntil(isDone: () => boolean, mostMsPerStep = 0.05) {
    for (let steps = 0; !isDone(); steps++) {
      assert.ok(steps < 200_000, 'The job gets no further');
      await this.scheduler.step(mostMsPerStep);
    }
  }

  #observe(events: SourceEvent[]) {
    this.events.push(...events);
    for (const event of events) {
      if (event.kind !== 'checkpoint' || !event.checkpoint.externalPath) continue;
      const atOnce = { read: async (path) => this.disk.peek(path) } as Disk;
      const stored = readStoredState(atOnce, event.checkpoint.externalPath, this.job);
      stored.catch((error) => this.errors.push(error));
      this.snapshots.push(stored);
    }
  }

  #deployIn(process: Owner): Deploy {
    const { scheduler, random, job } = this;
    return (plan, receive) => {
      const threads = new Owner(process);
      const clock = scheduler.clockOf(threads);
      const network = allocateNetwork(job, plan.parallelism, random.oneOf([2, 4, 8]));
      const due = new Set<Task>();
      const timers = new Map<Task, () => void>();
      const wake = (task: Task) => {
        if (!due.has(task)) scheduler.soon(threads, () => step(task), false);
        due.add(task);
      };
      const step = (task: Task) => {
        due.delete(task);
        timers.get(task)?.();
        const pausedUntil = this.#pausedUntil.get(task) ?? 0;
        const isPaused = pausedUntil > scheduler.time;
        if (!isPaused && task.step()) {
          for (const other of tasks)
            if (other === task || Math.abs(other.id.vertex - task.id.vertex) === 1) wake(other);
          return;
        }
        const wakeAt = isPaused ? pausedUntil : task.wakeAt;
        if (wakeAt < Infinity)
          timers.set(
            task,
            clock.after(wakeAt - scheduler.time, () => wake(task)),
          );
      };
      const slots = Array.from({ length: plan.parallelism }, (_, index) => {
        const toCoordinator = scheduler.link(process);
        const report = (message: Report) => toCoordinator(() => receive(message));
        const context = { job, plan, network, clock, disk: this.disk.usedBy(threads), host: 'simulated', report };
        const tasks: Task[] = createTasks({ ...context, wake: () => tasks.forEach(wake) }, index);
        return { tasks, report, toTasks: scheduler.link(threads) };
      });
      const tasks = slots.flatMap((slot) => slot.tasks);
      for (const task of tasks) task.prepare();
      this.#tasks = tasks;
      this.#failThread = () => {
        threads.kill();
        slots[0]!.report({ kind: 'failure', name: 'Error', stackTrace: 'Error: the thread died' });
      };
      return {
        send: (command) => {
          for (const slot of slots) {
            if (command.kind === 'completed' && random.chance(this.lostNoticeRate)) {
              this.lostNotices++;
              continue;
            }
            slot.toTasks(() => {
              for (const task of slot.tasks) task.receive(command);
              slot.tasks.forEach(wake);
            });
          }
        },
        terminate: () => new Promise((resolve) => scheduler.soon(process, () => resolve(threads.kill()))),
      };
    };
  }
}
