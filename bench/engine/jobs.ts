import { defineJob, type Job } from '../../server/engine/job.js';
import type { Trial } from './work.js';

// The trial comes in this module's URL, which is how each thread gets the same job.
const { shape, keys, recordsPerSecond, incremental }: Trial = JSON.parse(
  new URL(import.meta.url).searchParams.get('trial')!,
);

const PAGES = ['/', '/search', '/cart', '/checkout', '/help'];

const remainder = (value: number, divisor: number): number => value - Math.floor(value / divisor) * divisor;

/** 7919 is prime, so any `keys` records in a row visit every user once, in scattered order. */
const userOf = (seq: number): number => remainder(remainder(seq, keys) * 7919, keys);

/** The low 53 bits of user × 0x9E3779B97F4A7C15, as in the Flink job. */
function scattered(user: number): number {
  const carry = Math.floor((user * 0x7f4a + Math.floor((user * 0x7c15) / 2 ** 16)) / 2 ** 16);
  return ((Math.imul(user, 0x9e3779b9) + carry) & 0x1fffff) * 2 ** 32 + (Math.imul(user, 0x7f4a7c15) >>> 0);
}

const common = {
  name: shape,
  module: import.meta.url,
  options: {
    'parallelism.default': '2',
    'execution.checkpointing.interval': '1 s',
    'execution.checkpointing.incremental': String(incremental),
  },
  faults: { delayMs: 0, leakBytesPerSecond: 0 },
};
const clicks = { name: 'clicks', recordsPerSecond: recordsPerSecond || undefined, backlog: keys };

const counts = defineJob({
  ...common,
  record: { key: 'number' },
  source: {
    ...clicks,
    read(seq, click) {
      click.key = scattered(userOf(seq));
    },
  },
  operators: [
    {
      name: 'visits',
      state: { count: 'number' },
      process(_, user) {
        user.count++;
        return true;
      },
    },
  ],
});

const profiles = defineJob({
  ...common,
  record: { key: { textBytes: 32 }, cents: 'number' },
  source: {
    ...clicks,
    read(seq, click) {
      click.key = `user-${userOf(seq)}@example.org`;
      click.cents = remainder(seq, 1000);
    },
  },
  operators: [
    {
      name: 'visits',
      state: { count: 'number', cents: 'number', lastPage: { textBytes: 16 } },
      process(click, user) {
        user.count++;
        user.cents += click.cents;
        user.lastPage = PAGES[click.cents % PAGES.length]!;
        return true;
      },
    },
  ],
});

export default { counts, profiles }[shape] satisfies Job;
