import { computed, signal } from '@preact/signals';

const COARSE_STEP_MS = 10_000;

let offsetMs = 0;

/** The server's time at this instant. The browser's own clock may be wrong, so ages never use it. */
export const serverNow = (): number => Date.now() + offsetMs;

/** The server's time, once a second, for components that show an age. */
export const now = signal(serverNow());

/** The same in steps of ten seconds, for what is costly to redraw or to ask for. */
export const coarseNow = computed(() => Math.floor(now.value / COARSE_STEP_MS) * COARSE_STEP_MS);

export function setServerTime(timestamp: number): void {
  offsetMs = timestamp - Date.now();
  // A correction of more than a tick shows at once.
  if (Math.abs(timestamp - now.peek()) > 2000) now.value = timestamp;
}

setInterval(() => {
  now.value = serverNow();
}, 1000);

export const clockOffsetsMs = signal(new Map<string, number | undefined>());

/** A source's clock minus the server's. Its checkpoints are timed by its own. */
export const clockOffsetOf = (source: string): number => clockOffsetsMs.value.get(source) ?? 0;

/** `coarseNow` by a source's clock. The offset is rounded, so that its jitter changes no request. */
export const coarseNowAt = (source: string): number =>
  coarseNow.value + Math.round(clockOffsetOf(source) / COARSE_STEP_MS) * COARSE_STEP_MS;
