import { PARTITIONS } from '../engine/job.js';

/** A whole number below `count` that looks random, but is the same for the same `seq` and `seed`. */
export function pick(count: number, seq: number, seed: number): number {
  let hash = Math.imul(seq ^ Math.imul(Math.floor(seq / 2 ** 32) + seed, 0x9e3779b1), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) % count;
}

/** One of `count` keys. As in a keyed Kafka topic, a key keeps to one partition, so its records keep their order. */
export const pickKey = (count: number, seq: number, seed: number): number =>
  pick(count / PARTITIONS, seq, seed) * PARTITIONS + (seq % PARTITIONS);
