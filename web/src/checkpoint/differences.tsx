import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { totalWaitMs } from '../../../server/advisor/inspect/critical-path.js';
import { explainDuration } from '../../../server/advisor/inspect/explain.js';
import { highest } from '../../../server/advisor/inspect/graph.js';
import { type Inspection, inspectCheckpoint } from '../../../server/advisor/inspect/inspect.js';
import { checkpointKey } from '../../../server/model/checkpoint-key.js';
import { writeOptions } from '../../../server/model/read-settings.js';
import type { CheckpointView } from '../../../server/model/views.js';
import { checkpointPageText } from '../../../server/text/page-checkpoint.js';
import { reasonText } from '../../../server/text/page-reasons.js';
import { checkpointPath } from '../paths.js';
import { language, textOf } from '../preferences.js';
import { StatusBadge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { showDuration, UNKNOWN } from '../ui/format.js';
import { Link } from '../ui/link.js';
import { Notice } from '../ui/states.js';
import { Time } from '../ui/time.js';
import { checkpointName } from './checkpoint-facts.js';
import { CriticalPath, WAITS } from './critical-path.js';
import { FigureChanges, OperatorChanges, type Pair, SubtaskChanges } from './difference-tables.js';

export function Differences({ jobId, views }: { jobId: string; views: Pair<CheckpointView> }): JSX.Element {
  const pair = useMemo((): Pair<Inspection> => [inspectCheckpoint(views[0]), inspectCheckpoint(views[1])], views);
  const spanMs = Math.max(pair[0].spanMs, pair[1].spanMs);
  return (
    <>
      <p class="verdict-line">{differenceOf(pair)}</p>
      <RunChange views={views} />
      <div class="columns">
        {pair.map((inspection, side) => (
          <Side key={side} jobId={jobId} inspection={inspection} spanMs={spanMs} />
        ))}
      </div>
      <FigureChanges pair={pair} />
      <OperatorChanges pair={pair} />
      <SubtaskChanges pair={pair} spanMs={spanMs} />
    </>
  );
}

/** Only of two that completed: a failed or running checkpoint's duration is not how long it needed. */
function differenceOf([a, b]: Pair<Inspection>): string | undefined {
  const text = textOf(checkpointPageText);
  const [fromMs, toMs] = [a, b].map(({ checkpoint }) =>
    checkpoint.status === 'COMPLETED' ? checkpoint.endToEndDuration : undefined,
  );
  if (fromMs === undefined || toMs === undefined) return undefined;
  if (fromMs === toMs) return text.sameDuration;
  const whole = text[toMs > fromMs ? 'slower' : 'faster'](
    b.checkpoint.id,
    a.checkpoint.id,
    showDuration(Math.abs(toMs - fromMs)),
  );
  if (a.criticalPath.length === 0 || b.criticalPath.length === 0) return whole;
  const waits = WAITS.map((wait) => ({
    wait,
    from: totalWaitMs(a.criticalPath, wait),
    to: totalWaitMs(b.criticalPath, wait),
  }));
  const { wait, from, to } = highest(waits, (one) => Math.abs(one.to - one.from))!;
  return whole + text.mostChanged(text.waits[wait], showDuration(from), showDuration(to));
}

function RunChange({ views: [a, b] }: { views: Pair<CheckpointView> }): JSX.Element | null {
  if (a.run.id === b.run.id) return null;
  const [from, to] = [
    writeOptions(a.run.settings, b.run.flinkVersion),
    writeOptions(b.run.settings, b.run.flinkVersion),
  ];
  const changed = Object.keys({ ...from, ...to }).filter((key) => from[key] !== to[key]);
  return (
    <Notice>
      <p>{textOf(checkpointPageText).otherRun}</p>
      {changed.map((key) => (
        <p key={key}>
          <code>{`${key}: ${from[key] ?? UNKNOWN} → ${to[key] ?? UNKNOWN}`}</code>
        </p>
      ))}
    </Notice>
  );
}

function Side({ jobId, inspection, spanMs }: { jobId: string; inspection: Inspection; spanMs: number }): JSX.Element {
  const { checkpoint } = inspection;
  const title = <Link href={checkpointPath(jobId, checkpointKey(checkpoint))}>{checkpointName(checkpoint)}</Link>;
  return (
    <Card
      title={title}
      hint={<Time at={checkpoint.triggerTimestamp} />}
      actions={<StatusBadge checkpoint={checkpoint} />}
    >
      <div class="stack">
        {checkpoint.failure && <Notice tone="critical">{textOf(reasonText)[checkpoint.failure.reason]}</Notice>}
        <p class="prose">{explainDuration(inspection, language.value)}</p>
        <CriticalPath inspection={inspection} spanMs={spanMs} />
      </div>
    </Card>
  );
}
