import type { JobChange } from './history.js';

export const HEARTBEAT_MS = 2000;

/** What the server pushes over socket.io. Nothing is replayed: a client that reconnects asks again over REST. */
export interface PushEvents {
  /** At once, to the clients that watch this job. */
  job(change: JobChange): void;
  /** To everyone, every HEARTBEAT_MS: the server's clock, and whether the fleet or the alerts have changed. */
  heartbeat(beat: { now: number; fleetChanged: boolean; alertsChanged: boolean }): void;
}

export interface PushRequests {
  /** Chooses the one job whose changes this client gets; null for none. */
  watch(jobId: string | null, done?: () => void): void;
}
