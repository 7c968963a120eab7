import type { Clock } from '../../../server/engine/protocol/ports.js';

export function seededRandom(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  const below = (count: number) => Math.floor(next() * count);
  return {
    next,
    below,
    chance: (share: number) => next() < share,
    oneOf: <Item>(items: readonly Item[]) => items[below(items.length)]!,
  };
}
export type Random = ReturnType<typeof seededRandom>;

/** A process, or a set of threads within one. Nothing of an owner happens once it is dead. */
export class Owner {
  #dead = false;
  constructor(readonly parent?: Owner) {}
  get dead(): boolean {
    return this.#dead || (this.parent?.dead ?? false);
  }
  kill() {
    this.#dead = true;
  }
}

interface Action {
  owner: Owner;
  /** Task steps are not steps of the protocol: most of them only move records. */
  isProtocol: boolean;
  run(): void;
}

const EPOCH = 1_700_000_000_000;

/** Time and order. At each step one of the things that could happen next is picked by the seed. */
export class Scheduler {
  time = 0;
  protocolSteps = 0;
  #ready: Action[] = [];
  #timers: { at: number; owner: Owner; action?: () => void }[] = [];

  constructor(readonly random: Random) {}

  soon(owner: Owner, run: () => void, isProtocol = true) {
    this.#ready.push({ owner, run, isProtocol });
  }

  /** Messages sent through what this returns keep their order, as on a MessagePort. */
  link(owner: Owner) {
    const queue: (() => void)[] = [];
    return (deliver: () => void) => {
      queue.push(deliver);
      this.soon(owner, () => queue.shift()!());
    };
  }

  clockOf(owner: Owner): Clock {
    return {
      now: () => EPOCH + Math.floor(this.time),
      monotonic: () => this.time,
      after: (delayMs, action) => {
        const timer = { at: this.time + Math.max(1, delayMs), owner, action: action as (() => void) | undefined };
        this.#timers.splice(this.#timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
        return () => {
          timer.action = undefined;
        };
      },
    };
  }

  /** Lets up to `mostMs` pass, or jumps to the next timer if nothing else can happen. */
  async step(mostMs: number) {
    this.time += this.random.next() * mostMs;
    if (this.#ready.length === 0) this.time = Math.max(this.time, this.#timers[0]?.at ?? 0);
    while (this.#timers[0] && this.#timers[0].at <= this.time) {
      const timer = this.#timers.shift()!;
      if (timer.action) this.soon(timer.owner, () => timer.action?.(), false);
    }
    const [action] = this.#ready.splice(this.random.below(this.#ready.length), 1);
    if (action && !action.owner.dead) {
      if (action.isProtocol) this.protocolSteps++;
      action.run();
    }
    // Every promise that can go on does so before the next tick.
    await new Promise((resolve) => process.nextTick(resolve));
  }
}
