/** How long to wait before the next step. Undefined waits until the loop is woken. */
export type Pause = number | undefined;

/** Takes one step at a time, each saying when the next is due. It starts when it is first woken. */
export class Loop {
  #timer?: NodeJS.Timeout;
  #isStepping = false;
  #wasWoken = false;
  #isStopped = false;
  #failures = 0;

  constructor(
    private readonly step: () => Promise<Pause>,
    private readonly afterFailure: (error: unknown, failuresInARow: number) => Pause,
  ) {}

  /** Steps now, or as soon as the step under way has ended. */
  wake(): void {
    if (this.#isStopped) return;
    clearTimeout(this.#timer);
    if (this.#isStepping) this.#wasWoken = true;
    else void this.#run();
  }

  /** Cuts a back-off short. */
  retryNow(): void {
    if (this.#failures > 0) this.wake();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  async #run(): Promise<void> {
    this.#isStepping = true;
    let pause: Pause;
    try {
      pause = await this.step();
      this.#failures = 0;
    } catch (error) {
      if (!this.#isStopped) pause = this.afterFailure(error, ++this.#failures);
    }
    if (this.#wasWoken) pause = 0;
    this.#isStepping = false;
    this.#wasWoken = false;
    if (pause !== undefined && !this.#isStopped) this.#timer = setTimeout(() => this.wake(), pause);
  }
}
