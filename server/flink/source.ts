import type { CommandResult, JobCommand, JobControls, SourceStatus } from '../model/controls.js';
import { isAtLeast } from '../model/flink-version.js';
import type { JobHandle, Source, SourceContext } from '../model/source.js';
import { flinkText } from '../text/flink.js';
import { type Refusal, refusal, textOfError } from '../text/refusal.js';
import { FlinkClient } from './client/client.js';
import type { ClusterConfig } from './cluster-config.js';
import { ClusterWatcher } from './collector/cluster-watcher.js';
import { trigger } from './collector/triggers.js';
import { known } from './replies/json.js';

/** One Flink cluster, watched over its REST API. The constructor throws a Refusal for a configuration that cannot work. */
export class FlinkSource implements Source {
  readonly name: string;
  readonly #client: FlinkClient;
  readonly #allowsTriggers: boolean;
  #watcher?: ClusterWatcher;

  constructor(config: ClusterConfig) {
    this.name = config.name;
    this.#client = new FlinkClient(config);
    this.#allowsTriggers = config.allowTriggers === true;
  }

  async start(context: SourceContext): Promise<void> {
    for (const { observedAt = 0 } of context.known) this.#client.clock.observeAfter(observedAt);
    this.#watcher = new ClusterWatcher(this.name, this.#client, context);
  }

  async stop(): Promise<void> {
    await Promise.all([this.#watcher?.stop(), this.#client.close()]);
  }

  status(): SourceStatus {
    const { address, lastContactAt, clock, budget } = this.#client;
    const problem = this.#watcher?.problem as Error | undefined;
    return known<SourceStatus>({
      name: this.name,
      kind: 'flink',
      state: this.#watcher?.isUnreachable ? 'unreachable' : this.#watcher?.hasListed ? 'ok' : 'connecting',
      address,
      flinkVersion: this.#watcher?.facts.flinkVersion,
      lastContactAt,
      problem: problem && textOfError(problem),
      clockOffsetMs: clock.offsetMs(),
      requestsPerSecond: budget.recentPerSecond(),
      requestBudget: budget.perSecond,
    });
  }

  controls(job: JobHandle): JobControls {
    const kinds = ['checkpoint', 'savepoint'] as const;
    return { commands: this.#watcher?.isUnreachable ? [] : kinds.filter((kind) => !this.#objection(job, kind)) };
  }

  async command(job: JobHandle, { kind }: JobCommand): Promise<CommandResult> {
    if (kind !== 'checkpoint' && kind !== 'savepoint') throw refusal('invalid', flinkText, (t) => t.notOnFlink);
    const objection = this.#objection(job, kind);
    if (objection) throw objection;
    const result = await trigger(this.#client, job.flinkJobId, kind);
    this.#watcher?.watcherOf(job.flinkJobId)?.pollNow();
    return result;
  }

  #objection({ flinkJobId }: JobHandle, kind: 'checkpoint' | 'savepoint'): Refusal | undefined {
    if (!this.#allowsTriggers) return refusal('forbidden', flinkText, (t) => t.readOnly(this.name));
    const isRunning = this.#watcher?.hasListed && this.#watcher.watcherOf(flinkJobId)?.job.state === 'RUNNING';
    if (!isRunning) return refusal('conflict', flinkText, (t) => t.notRunning);
    const version = this.#watcher?.facts.flinkVersion;
    const isTooOld = kind === 'checkpoint' && version !== undefined && !isAtLeast(version, '1.17');
    return isTooOld ? refusal('conflict', flinkText, (t) => t.checkpointNeedsNewerFlink) : undefined;
  }
}
