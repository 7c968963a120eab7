import type { Advice, AdviceRequest } from '../model/advice.js';
import type { Evidence } from '../model/evidence.js';
import type { Statistics } from '../model/queries.js';
import { keyFor } from '../model/setting-keys.js';
import type { FlinkOptions, Settings } from '../model/settings.js';
import { statisticsOf } from '../model/statistics.js';
import { adviceText } from '../text/advice.js';
import type { Language } from '../text/catalogue.js';
import { diagnose } from './diagnosis/diagnose.js';
import { wordFinding } from './diagnosis/wording.js';
import { changesOf } from './recommend/decision.js';
import { delayLimitMs } from './recommend/interval.js';
import { recommend } from './recommend/recommend.js';
import { FILL_IN } from './recommend/remedies.js';
import { situationOf } from './recommend/situation.js';
import { optionsFor, snippetsOf } from './recommend/snippets.js';
import { type Case, wordInterval, wordRecommendations, wordTransaction, wordUnmetLimits } from './recommend/wording.js';
import { isBareConfig, reviewConfig } from './review-config.js';

/** What is wrong with a run and what to change. `durations` covers the whole history, where the evidence is a part. */
export function advise(
  evidence: Evidence,
  request: AdviceRequest,
  language: Language,
  durations: Statistics = durationsIn(evidence),
): Advice {
  const { job, run } = evidence;
  const findings = diagnose(evidence);
  const situation = situationOf(evidence, findings);
  const advised: Case = { situation, request, plan: recommend(situation, request), language };
  const changes = changesOf(advised.plan.decisions);
  const settings = optionsFor(changes, run.flinkVersion, situation.embedded);
  const review = isBareConfig(evidence) ? reviewConfig(run.settings, language) : [];
  return {
    id: job.id,
    name: job.name,
    flinkJobId: run.flinkJobId,
    flinkVersion: run.flinkVersion,
    state: run.state,
    goal: request.goal ?? 'keep',
    checkpoints: { recorded: job.recorded.total, completed: job.recorded.completed, failed: job.recorded.failed },
    flinkCounts: run.counts && { total: run.counts.total, completed: run.counts.completed, failed: run.counts.failed },
    config: configOf(run.settings),
    summary: { endToEndDuration: { min: durations.min, avg: durations.avg, max: durations.max } },
    findings: [...review, ...findings.map((finding) => wordFinding(finding, language))],
    settings,
    recommendations: wordRecommendations(advised),
    interval: wordInterval(advised),
    transactionTimeout: wordTransaction(advised),
    unmetLimits: wordUnmetLimits(advised),
    notes: notesOn(evidence, advised, changes, settings),
    snippets: snippetsOf(settings, run.flinkVersion),
  };
}

const durationsIn = ({ checkpoints }: Evidence): Statistics =>
  statisticsOf(checkpoints.flatMap((row) => (row.status === 'COMPLETED' ? (row.endToEndDuration ?? []) : [])));

const configOf = (settings: Settings): Advice['config'] => ({
  enabled: settings.enabled ?? null,
  intervalMs: settings.enabled === false ? null : (settings.intervalMs ?? null),
  minPauseMs: settings.minPauseMs ?? null,
  timeoutMs: settings.timeoutMs ?? null,
  maxConcurrent: settings.maxConcurrent ?? null,
  tolerableFailures: settings.tolerableFailures ?? null,
});

function notesOn(evidence: Evidence, advised: Case, changes: Settings, options: FlinkOptions): string[] {
  const { situation, request, language } = advised;
  const text = adviceText[language];
  const [changed, keys] = [Object.keys(changes).length, Object.keys(options).length];
  const notes: [applies: boolean | undefined, note: string][] = [
    [isBareConfig(evidence), text.bareConfig],
    [!situation.pace && delayLimitMs(request) < Infinity, text.unmeasuredLimit],
    [changes.directory === FILL_IN, text.fillIn],
    [changes.unaligned && !situation.operators.some(({ inputs }) => inputs), text.unknownGraph],
    [changes.bufferDebloat, text.clusterOption(keyFor('bufferDebloat'))],
    [keys > changed, text.bothSpellings],
    [changes.intervalMs !== undefined && situation.known.timeoutMs === undefined, text.assumedDefaults],
    [changed > 0 && !situation.embedded, text.codeWins],
  ];
  return notes.filter(([applies]) => applies).map(([, note]) => note);
}
