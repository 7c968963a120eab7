import { signal } from '@preact/signals';

let offsetMs = 0;

/** The server's time at this instant. The browser's own clock may be wrong, so ages never use it. */
export const serverNow = (): number => Date.now() + offsetMs;

/** The server's time, once a second, for components that show an age. */
export const now = signal(serverNow());

export function setServerTime(timestamp: number): void {
  offsetMs = timestamp - Date.now();
}

setInterval(() => {
  now.value = serverNow();
}, 1000);
