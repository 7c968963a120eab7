// Keys fall into groups by their hash, and each subtask owns a range of groups. Stored state depends on both rules.

const GROUP_BITS = 7;
export const KEY_GROUPS = 1 << GROUP_BITS;

export function hashKey(words: Int32Array, at: number, keyWords: number): number {
  let hash = 0x2545f491;
  for (let word = at; word < at + keyWords; word++) {
    hash = Math.imul(hash ^ words[word]!, 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  return Math.imul(hash, 0xc2b2ae35);
}

const ownerOfGroup = (group: number, parallelism: number): number => (group * parallelism) >>> GROUP_BITS;

export const ownerOfHash = (hash: number, parallelism: number): number =>
  ownerOfGroup(hash >>> (32 - GROUP_BITS), parallelism);

/** The subtasks of a snapshot that hold any of the key groups that subtask `index` owns now. */
export function formerOwners(index: number, parallelism: number, formerParallelism: number): number[] {
  const owners = new Set<number>();
  for (let group = 0; group < KEY_GROUPS; group++) {
    if (ownerOfGroup(group, parallelism) === index) owners.add(ownerOfGroup(group, formerParallelism));
  }
  return [...owners];
}
