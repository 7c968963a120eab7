import type { JSX } from 'preact';
import type { Advice, IntervalVerdict } from '../../../server/model/advice.js';
import { advicePageText } from '../../../server/text/page-advice.js';
import { textOf } from '../preferences.js';
import { Badge, type Tone } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { showDuration } from '../ui/format.js';

const TONES: Record<IntervalVerdict['verdict'], Tone> = {
  safe: 'ok',
  marginal: 'warning',
  wrong: 'critical',
  off: 'critical',
  unknown: 'neutral',
};

type Bar = [label: string, durationMs: number, tone: Tone];

export function IntervalCard({ advice: { interval, config } }: { advice: Advice }): JSX.Element {
  const text = textOf(advicePageText);
  const tone = TONES[interval.verdict];
  const bars = [
    [text.typicalDuration, interval.typicalDurationMs, 'info'],
    [text.shortestSafe, interval.shortestSafeIntervalMs, 'neutral'],
    [text.presentInterval, config.enabled === false ? undefined : config.intervalMs, tone],
  ].filter((bar): bar is Bar => typeof bar[1] === 'number');
  const longestMs = Math.max(1, ...bars.map(([, durationMs]) => durationMs));
  return (
    <Card id="interval" title={text.interval} actions={<Badge tone={tone}>{text.verdicts[interval.verdict]}</Badge>}>
      <div class="stack">
        <p class="prose">{interval.message}</p>
        {bars.length > 1 && (
          <dl class="interval-bars">
            {bars.map(([label, durationMs, barTone]) => (
              <div key={label} class={`tone-${barTone}`} style={{ '--share': durationMs / longestMs }}>
                <dt>{label}</dt>
                <dd>{showDuration(durationMs)}</dd>
              </div>
            ))}
          </dl>
        )}
      </div>
    </Card>
  );
}
