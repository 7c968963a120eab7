import type { CommandResult, JobCommand, JobControls, SourceStatus } from '../model/controls.js';
import { SECOND_MS } from '../model/duration.js';
import type { JobHandle, Source, SourceContext } from '../model/source.js';
import { ENGINE_SOURCE } from '../model/vocabulary.js';
import { engineText } from '../text/engine.js';
import { refusal } from '../text/refusal.js';
import type { Job } from './job.js';
import { ManagedJob } from './managed-job.js';
import { asRefusal } from './storage/files.js';
import { JobStore } from './storage/job-store.js';
import { localDisk } from './storage/local-disk.js';
import { advanceClockTo, systemClock } from './threads/clock.js';
import { type RealPorts, realPorts } from './threads/ports.js';

export interface EngineOptions {
  dataDir: string;
  jobs: readonly Job[];
  /** Start the jobs that have never run, and resume those that were running. */
  autoStart: boolean;
}

/** The embedded engine, as a source of jobs. The caller holds the lock on the data directory. */
export class EngineSource implements Source {
  readonly name = ENGINE_SOURCE;
  readonly #jobs = new Map<string, { managed: ManagedJob; ports: RealPorts }>();

  constructor(private readonly options: EngineOptions) {}

  async start(context: SourceContext): Promise<void> {
    const { dataDir, jobs, autoStart } = this.options;
    for (const { observedAt = 0 } of context.known) advanceClockTo(observedAt);
    for (const job of jobs) {
      const ports = realPorts(job, context);
      const managed = new ManagedJob(ports, new JobStore({ disk: localDisk, dataDir, job, lineage: 'serve' }));
      const known = context.known.find(({ name }) => name === job.name);
      await managed.open(known, autoStart);
      this.#jobs.set(job.name, { managed, ports });
      await ports.flushed();
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#jobs.values()].map(({ managed, ports }) => managed.suspend().then(ports.close)));
  }

  status(): SourceStatus {
    const aheadMs = systemClock.now() - Date.now();
    return { name: this.name, kind: 'engine', state: 'ok', ...(aheadMs >= SECOND_MS && { clockOffsetMs: aheadMs }) };
  }

  controls({ name }: JobHandle): JobControls {
    return this.#jobs.get(name)?.managed.controls() ?? { commands: [] };
  }

  /** History shows what a command has done by the time that it returns. */
  async command({ name }: JobHandle, command: JobCommand): Promise<CommandResult> {
    const job = this.#jobs.get(name);
    if (!job) throw refusal('not-found', engineText, (t) => t.unknownJob(name, [...this.#jobs.keys()].join(', ')));
    try {
      return await job.managed.command(command);
    } catch (error) {
      throw asRefusal(error);
    } finally {
      await job.ports.flushed();
    }
  }
}
