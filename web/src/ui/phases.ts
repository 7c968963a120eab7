import type { Phases } from '../../../server/model/checkpoint.js';

/** The design token of each phase, in the order in which a subtask goes through them. */
export const PHASE_TOKENS: Record<keyof Phases, string> = {
  startDelay: 'phase-start-delay',
  alignment: 'phase-alignment',
  sync: 'phase-sync',
  async: 'phase-async',
};
