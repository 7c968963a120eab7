import type { Cause, Doubt, Figures } from '../model/diagnosis.js';
import { catalogue } from './catalogue.js';
import { findingsInEnglish } from './findings-en.js';
import { findingsInChinese } from './findings-zh.js';

export interface Sentences {
  title: string;
  message: string;
  remedy: string;
}

/** `who` is the operator, or one subtask of it, where the finding names one. */
export type CauseText = { [Named in Cause]: (figures: Figures[Named], who: string | undefined) => Sentences };

export interface FindingText {
  subtask: (operator: string, index: number) => string;
  causes: CauseText;
  collect: Record<Doubt, string>;
}

export const findingText = catalogue<FindingText>(findingsInEnglish, findingsInChinese);
