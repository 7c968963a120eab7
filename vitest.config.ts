import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    execArgv: ['--import', new URL('./test/support/typescript.mjs', import.meta.url).href],
    // Most suites wait on a clock or on another process, so even two cores can take two at once.
    maxWorkers: Math.max(2, availableParallelism() >> 1),
    // These only catch hangs: speed is judged by the benchmarks.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
