import type { Checkpoint } from '../model/checkpoint.js';
import type { RunEvent, RunRef, SourceEvent } from '../model/events.js';
import type { Incident } from '../model/incident.js';
import type { LoadSample } from '../model/load.js';
import type { ClusterClock } from './client/cluster-clock.js';

export type RunFacts = Omit<RunEvent, 'kind' | 'run' | 'observedAt'>;

/** Makes the events about one run. */
export class RunEvents {
  constructor(
    readonly run: RunRef,
    private readonly clock: ClusterClock,
  ) {}

  facts = (facts: RunFacts): SourceEvent => ({
    kind: 'run',
    run: this.run,
    observedAt: this.clock.observedAt(),
    ...facts,
  });
  checkpoint = (checkpoint: Checkpoint): SourceEvent => ({ kind: 'checkpoint', run: this.run, checkpoint });
  incident = (incident: Incident): SourceEvent => ({ kind: 'incident', run: this.run, incident });
  load = (load: LoadSample): SourceEvent => ({ kind: 'load', run: this.run, load });
}
