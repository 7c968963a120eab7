import { type ResourceLimits, Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import { endpointOf } from './link.js';

/** A service whose methods may answer later, because it may be on another thread. */
export type Distant<Service> = {
  [Name in keyof Service]: Service[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Awaited<Result>>
    : never;
};

export interface Runner<Service> {
  /** Calls reach the service in the order in which they are made. */
  call<Result>(work: (service: Distant<Service>) => Result | Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** Runs a service on the caller's own thread. */
export const inPlace = <Service>(service: Service): Runner<Service> => ({
  call: async (work) => work(service as Distant<Service>),
  close: async () => {},
});

export interface ThreadOptions {
  script: URL;
  /** V8 lets a busy thread's heap grow by tens of megabytes unless it is told otherwise. */
  resourceLimits: ResourceLimits;
  /** It ends after so long without a call. */
  idleLimitMs?: number;
}

/** Runs a service on a worker thread that starts when first needed, again after a crash, and holds no idle process open. */
export class Thread<Service> implements Runner<Service> {
  readonly #file: string;
  readonly #options: ThreadOptions;
  readonly #calls = new Set<Call<unknown>>();
  #running: { worker: Worker; service: Distant<Service> } | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(file: string, options: ThreadOptions) {
    this.#file = file;
    this.#options = options;
  }

  call<Result>(work: (service: Distant<Service>) => Result | Promise<Result>): Promise<Result> {
    this.#running ??= this.#start();
    const { worker, service } = this.#running;
    clearTimeout(this.#idleTimer);
    worker.ref();
    const call = interruptible(async () => work(service));
    this.#calls.add(call);
    return call.promise.finally(() => {
      this.#calls.delete(call);
      if (this.#calls.size > 0) return;
      worker.unref();
      const { idleLimitMs } = this.#options;
      if (idleLimitMs) this.#idleTimer = setTimeout(() => this.close(), idleLimitMs).unref();
    });
  }

  /** Waits for the calls under way. */
  async close(): Promise<void> {
    while (this.#calls.size > 0) await Promise.allSettled([...this.#calls].map((call) => call.promise));
    clearTimeout(this.#idleTimer);
    const worker = this.#running?.worker;
    this.#running = undefined;
    await worker?.terminate();
  }

  #start(): { worker: Worker; service: Distant<Service> } {
    const { script, resourceLimits } = this.#options;
    const worker = new Worker(script, { workerData: this.#file, resourceLimits });
    worker.on('error', (error) => this.#stop(worker, error));
    worker.on('exit', (code) => this.#stop(worker, new Error(`The history thread exited with code ${code}.`)));
    return { worker, service: wrap(endpointOf(worker)) as Distant<Service> };
  }

  #stop(worker: Worker, error: unknown): void {
    if (worker !== this.#running?.worker) return;
    this.#running = undefined;
    for (const call of this.#calls) call.fail(error);
  }
}

interface Call<Result> {
  promise: Promise<Result>;
  fail(error: unknown): void;
}

/** Comlink would wait for ever on a thread that has died. */
function interruptible<Result>(work: () => Promise<Result>): Call<Result> {
  let fail!: (error: unknown) => void;
  const promise = new Promise<Result>((resolve, reject) => {
    fail = reject;
    work().then(resolve, reject);
  });
  return { promise, fail };
}
