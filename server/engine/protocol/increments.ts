import { type SubtaskState, totalBytes } from '../storage/metadata.js';

/** A full state file and its increments. */
export const MAX_CHAIN_FILES = 16;

/** Restoring reads the whole chain, so the next checkpoint is full once a chain is long or has doubled in size. */
export const canBuildOn = (states: SubtaskState[][]): boolean =>
  states
    .flat()
    .every(({ chain }) => !chain || (chain.length < MAX_CHAIN_FILES && totalBytes(chain) < 2 * chain[0]!.bytes));

export const chainFileNames = (states: SubtaskState[][]): string[] =>
  states.flat().flatMap(({ chain = [] }) => chain.map(({ name }) => name));
