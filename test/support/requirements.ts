import { spawnSync } from 'node:child_process';
import { describe, test } from 'vitest';

const PROGRAMS = {
  chromium: [process.env.CHROMIUM ?? 'chromium'],
  flink: ['java', 'javac', 'micromamba'],
  openssl: ['openssl'],
  promtool: ['promtool'],
};

export const pathOf = (program) =>
  spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).stdout?.trim() || undefined;

/** A suite that needs other programs. Without them it is skipped by name; under .ci/run it fails instead. */
export function describeWith(requirement: keyof typeof PROGRAMS, name, suite) {
  const missing = PROGRAMS[requirement].filter((program) => !pathOf(program));
  if (missing.length === 0) return describe(name, suite);
  const title = `${name} (needs ${missing.join(', ')} on the PATH)`;
  if (!process.env.REQUIRE_ALL_TESTS) {
    console.warn(`Skipped: ${title}`);
    return test.skip(title);
  }
  test(title, () => {
    throw new Error(`Missing: ${missing.join(', ')}`);
  });
}
