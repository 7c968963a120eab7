/** A slower exchange says too little about when the JobManager read its clock. */
const TRUSTED_ROUND_TRIP_MS = 1000;

/** The JobManager's clock, which all of a cluster's timestamps are on. A jump of our own clock does not move it. */
export class ClusterClock {
  /** The cluster's time minus our monotonic time. */
  #lead?: number;
  #latestObservation = 0;

  /** `sentAt` is on the monotonic clock, and the reply has just arrived. */
  learn(clusterNow: number, sentAt: number): void {
    const roundTripMs = performance.now() - sentAt;
    if (this.#lead !== undefined && roundTripMs > TRUSTED_ROUND_TRIP_MS) return;
    this.#lead = clusterNow - (sentAt + roundTripMs / 2);
  }

  now(): number {
    return this.#lead === undefined ? Date.now() : Math.round(performance.now() + this.#lead);
  }

  /** The time to put on facts. It only orders them, so it is ours, which is known before any contact, and never falls. */
  observedAt(): number {
    this.#latestObservation = Math.max(this.#latestObservation, Date.now());
    return this.#latestObservation;
  }

  /** Our clock may have been set back since facts were last stored. */
  observeAfter(time: number): void {
    this.#latestObservation = Math.max(this.#latestObservation, time);
  }

  /** The cluster's clock minus ours, once it is known. */
  offsetMs(): number | undefined {
    return this.#lead === undefined ? undefined : this.now() - Date.now();
  }
}
