/** Who goes first when the budget is short. */
const LANES = [
  'control', // Listing jobs, and triggers.
  'poll',
  'begun', // The rest of a read that has been paid for in part.
  'notable', // Detail of failed and slow checkpoints.
  'fleeting', // Detail that Flink will soon evict.
  'describe',
  'detail',
  'recent', // Detail of the last checkpoints from before first contact.
  'load',
  'backlog', // Detail of those before them.
] as const;
export type Lane = (typeof LANES)[number];

/** So that polls cannot use up everything, these lanes are offered one turn in every few. */
const PROTECTED_FIRST: readonly Lane[] = ['control', 'begun', 'notable', 'describe', ...LANES];
const PROTECTED_EVERY = 3;

export const MAX_IN_FLIGHT = 32;
/** The last few connections are for these lanes alone, so that detail or metrics that hang cost no rows. */
const RESERVED = { connections: 8, lanes: ['control', 'poll'] as readonly Lane[] };
const RATE_WINDOW_MS = 10_000;
const SHORTEST_WAIT_MS = 10;

/** Rejects a turn that is no longer wanted. */
export class Withdrawn extends Error {}

type Turn = (isGranted: boolean) => void;

/** Starts no more than `perSecond` requests in any second, evenly spread, the most urgent first. */
export class RequestBudget {
  readonly #lanes = new Map(LANES.map((lane) => [lane, new Set<Turn>()]));
  readonly #burst: number;
  readonly #tokensPerMs: number;
  readonly #recentStarts: number[] = [];
  #tokens: number;
  #refilledAt = performance.now();
  #inFlight = 0;
  #turnsGiven = 0;
  #timer?: NodeJS.Timeout;
  #isClosed = false;

  constructor(readonly perSecond: number) {
    this.#burst = Math.ceil(perSecond / 20);
    this.#tokens = this.#burst;
    // A second that opens with a full burst still stays within the budget.
    this.#tokensPerMs = (perSecond - this.#burst + 1) / 1000;
  }

  /** The signal withdraws a request that is still waiting. */
  async spend<Result>(lane: Lane, request: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.#isClosed || signal?.aborted || !(await this.#wait(lane, signal))) throw new Withdrawn();
    try {
      return await request();
    } finally {
      this.#inFlight--;
      this.#grant();
    }
  }

  recentPerSecond(): number {
    this.#forgetOldStarts(performance.now());
    return this.#recentStarts.length / (RATE_WINDOW_MS / 1000);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    for (const turns of this.#lanes.values()) for (const turn of turns) turn(false);
  }

  #wait(lane: Lane, signal?: AbortSignal): Promise<boolean> {
    const turns = this.#lanes.get(lane)!;
    return new Promise((resolve) => {
      const withdraw = (): void => turn(false);
      const turn: Turn = (isGranted) => {
        turns.delete(turn);
        signal?.removeEventListener('abort', withdraw);
        resolve(isGranted);
      };
      signal?.addEventListener('abort', withdraw);
      turns.add(turn);
      this.#grant();
    });
  }

  #grant(): void {
    if (this.#timer) return;
    const now = performance.now();
    this.#tokens = Math.min(this.#burst, this.#tokens + (now - this.#refilledAt) * this.#tokensPerMs);
    this.#refilledAt = now;
    this.#forgetOldStarts(now);
    for (let turn = this.#nextTurn(); turn && this.#inFlight < MAX_IN_FLIGHT; turn = this.#nextTurn()) {
      if (this.#tokens < 1) {
        this.#grantLater();
        return;
      }
      this.#tokens--;
      this.#inFlight++;
      this.#turnsGiven++;
      this.#recentStarts.push(now);
      turn(true);
    }
  }

  /** Waits for half a burst: sending a few requests at each wake-up costs much less than one. */
  #grantLater(): void {
    const waitMs = (Math.max(1, this.#burst / 2) - this.#tokens) / this.#tokensPerMs;
    this.#timer = setTimeout(
      () => {
        this.#timer = undefined;
        this.#grant();
      },
      Math.max(waitMs, SHORTEST_WAIT_MS),
    );
  }

  #nextTurn(): Turn | undefined {
    const order = this.#turnsGiven % PROTECTED_EVERY === 0 ? PROTECTED_FIRST : LANES;
    const isCrowded = this.#inFlight >= MAX_IN_FLIGHT - RESERVED.connections;
    const lane = (isCrowded ? RESERVED.lanes : order).find((name) => this.#lanes.get(name)!.size > 0);
    return lane && this.#lanes.get(lane)!.values().next().value;
  }

  #forgetOldStarts(now: number): void {
    while (this.#recentStarts[0]! < now - RATE_WINDOW_MS) this.#recentStarts.shift();
  }
}
