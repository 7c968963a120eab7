import type { JSX } from 'preact';
import type { PredictedCheckpoint, Prediction } from '../../../server/model/advice.js';
import { advicePageText } from '../../../server/text/page-advice.js';
import { spanStyle, TimeAxis } from '../checkpoint/time-axis.js';
import { textOf } from '../preferences.js';
import { showDuration } from '../ui/format.js';
import { lanesOf } from '../ui/lanes.js';
import { Legend } from '../ui/legend.js';

/** The time drawn is as long as the slower case takes over this many checkpoints. */
const CHECKPOINTS_SHOWN = 8;

const TOKENS: Record<PredictedCheckpoint['outcome'], string> = {
  completed: 'phase-async',
  expired: 'critical',
  failed: 'critical',
  subsumed: 'muted',
  aborted: 'muted',
};

const endOf = (checkpoints: PredictedCheckpoint[]): number => Math.max(1, ...checkpoints.map(({ endMs }) => endMs));

export function PredictedTimeline({ cases }: { cases: { label: string; outcome: Prediction }[] }): JSX.Element {
  const { marks, sections } = textOf(advicePageText);
  const timelines = cases.map(({ outcome }) => outcome.timeline);
  const spanMs = 1.02 * Math.max(...timelines.map(({ checkpoints }) => endOf(checkpoints.slice(0, CHECKPOINTS_SHOWN))));
  const all = timelines.flatMap(({ checkpoints }) => checkpoints);
  const has = (token: string): boolean => all.some(({ outcome }) => TOKENS[outcome] === token);
  return (
    <figure class="predicted stack tight">
      <div class="predicted-grid">
        {cases.map(({ label, outcome }) => (
          <Track key={label} label={label} timeline={outcome.timeline} spanMs={spanMs} />
        ))}
        <span />
        <TimeAxis spanMs={spanMs} label={sections['what-if']} />
      </div>
      <Legend
        entries={[
          { label: marks.completed, token: TOKENS.completed },
          has('critical') && { label: marks.failed, token: 'critical' },
          has('muted') && { label: marks.dropped, token: 'muted' },
          all.some(({ dueMs, startMs }) => dueMs < startMs) && {
            label: marks.delayed,
            token: 'warning',
            shape: 'line',
          },
          timelines.some(({ skippedAtMs }) => skippedAtMs.length > 0) && {
            label: marks.skipped,
            token: 'muted',
            shape: 'tick',
          },
          timelines.some(({ restartsAtMs }) => restartsAtMs.length > 0) && {
            label: marks.restart,
            token: 'text',
            shape: 'tick',
          },
        ]}
      />
    </figure>
  );
}

function Track({
  label,
  timeline,
  spanMs,
}: {
  label: string;
  timeline: Prediction['timeline'];
  spanMs: number;
}): JSX.Element {
  const text = textOf(advicePageText);
  const checkpoints = timeline.checkpoints.filter(({ startMs }) => startMs < spanMs);
  const lanes = lanesOf(checkpoints.map(({ startMs, endMs }) => ({ from: startMs, to: endMs })));
  const completed = checkpoints.filter(({ outcome }) => outcome === 'completed').length;
  const lastMs = endOf(timeline.checkpoints);
  const ticks = (times: number[], kind: string): JSX.Element[] =>
    times.filter((at) => at < spanMs).map((at) => <i key={at} class={kind} style={spanStyle(at, at, spanMs)} />);
  return (
    <>
      <span>{label}</span>
      <div
        class="predicted-track"
        role="img"
        aria-label={text.timelineSummary(label, checkpoints.length, completed, showDuration(Math.min(spanMs, lastMs)))}
        style={{ '--lanes': Math.max(0, ...lanes) + 1 }}
      >
        {checkpoints.map(
          ({ dueMs, startMs }) =>
            dueMs < startMs && <i key={startMs} class="delayed" style={spanStyle(dueMs, startMs, spanMs)} />,
        )}
        {ticks(timeline.skippedAtMs, 'skipped')}
        {checkpoints.map(({ startMs, endMs, outcome }, index) => (
          <i
            key={index}
            class="taken"
            title={showDuration(endMs - startMs)}
            style={{ ...spanStyle(startMs, endMs, spanMs), '--lane': lanes[index], color: `var(--${TOKENS[outcome]})` }}
          />
        ))}
        {ticks(timeline.restartsAtMs, 'restart')}
        {lastMs < 0.9 * spanMs && (
          <span class="not-drawn" style={spanStyle(lastMs, spanMs, spanMs)}>
            {text.notDrawn(timeline.checkpoints.length)}
          </span>
        )}
      </div>
    </>
  );
}
