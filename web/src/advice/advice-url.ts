import type { AdviceRequest, WhatIfRequest } from '../../../server/model/advice.js';
import { DAY_MS } from '../../../server/model/duration.js';
import { JAVA_INT_MAX } from '../../../server/model/setting-keys.js';
import { GOALS } from '../../../server/model/vocabulary.js';

// What the Advice tab keeps in its URL, under the API's names. A value that the API would refuse reads as not given.

export type Bounds = readonly [min: number, max: number];
type Search = Record<string, string | undefined>;

const YEAR_MS = 365 * DAY_MS;

export const LIMIT_BOUNDS = {
  maxOutputDelayMs: [1, YEAR_MS],
  maxReplayMs: [1, YEAR_MS],
  maxTransactionMs: [1, YEAR_MS],
} as const satisfies Record<Exclude<keyof AdviceRequest, 'goal'>, Bounds>;

export const WHAT_IF_BOUNDS = {
  intervalMs: [10, YEAR_MS],
  minPauseMs: [0, YEAR_MS],
  timeoutMs: [10, YEAR_MS],
  maxConcurrent: [1, 100],
  tolerableFailures: [0, JAVA_INT_MAX],
} as const satisfies Record<keyof WhatIfRequest, Bounds>;

export const isWithin = (value: number | undefined, [min, max]: Bounds): value is number =>
  value !== undefined && value >= min && value <= max;

export const wholeNumber = (text = ''): number | undefined =>
  /^\d{1,15}$/.test(text.trim()) ? Number(text) : undefined;

function numbersOf(search: Search, bounds: Record<string, Bounds>): Record<string, number> {
  const numbers: Record<string, number> = {};
  for (const [name, allowed] of Object.entries(bounds)) {
    const value = wholeNumber(search[name]);
    if (isWithin(value, allowed)) numbers[name] = value;
  }
  return numbers;
}

export const adviceRequestOf = (search: Search): AdviceRequest => ({
  goal: GOALS.find((goal) => goal === search.goal),
  ...numbersOf(search, LIMIT_BOUNDS),
});

export const whatIfRequestOf = (search: Search): WhatIfRequest => numbersOf(search, WHAT_IF_BOUNDS);
