import type { JSX } from 'preact';
import type { JobControls } from '../../../../server/model/controls.js';
import type { JobView } from '../../../../server/model/views.js';
import { jobText } from '../../../../server/text/page-job.js';
import { overviewText } from '../../../../server/text/page-overview.js';
import { textOf } from '../../preferences.js';
import { Card } from '../../ui/card.js';
import { Stat } from '../../ui/facts.js';
import { showBytes, showCount, showDuration, showPercent } from '../../ui/format.js';
import { Age } from '../../ui/time.js';
import { LastGoodAge } from '../last-good-age.js';

function OutputWait({ output }: { output: NonNullable<JobControls['output']> }): JSX.Element {
  const text = textOf(overviewText);
  if (output.sink === 'idempotent')
    return (
      <Stat label={text.outputWait} note={text.idempotentSink}>
        {text.noWait}
      </Stat>
    );
  const note =
    output.waitingSince === undefined ? (
      text.nothingWaiting
    ) : (
      <>
        {text.oldestWaiting} <Age since={output.waitingSince} bare />
      </>
    );
  return (
    <Stat label={text.outputWait} note={note}>
      {showDuration(output.lastWaitMs)}
    </Stat>
  );
}

export function Vitals({ job }: { job: JobView }): JSX.Element {
  const text = textOf(overviewText);
  const { lastDuration, intervalMs, recorded, controls, latest } = job;
  const share =
    lastDuration !== undefined && intervalMs
      ? text.shareOfInterval(showPercent(lastDuration / intervalMs), showDuration(intervalMs))
      : undefined;
  const written = latest.completed?.checkpointedSize;
  return (
    <Card>
      <dl class="stats">
        <Stat label={textOf(jobText).lastGood} note={latest.completed && text.checkpoint(latest.completed.id)}>
          <LastGoodAge job={job} />
        </Stat>
        <Stat label={text.lastDuration} note={share}>
          {showDuration(lastDuration)}
        </Stat>
        <Stat label={text.fullSize} note={written !== undefined && text.writtenBytes(showBytes(written))}>
          {showBytes(job.lastStateSize)}
        </Stat>
        <Stat
          label={text.failures}
          note={text.ofRecorded(showCount(recorded.total))}
          tone={job.recent.includes(null) ? 'critical' : undefined}
        >
          {showCount(recorded.failed)}
        </Stat>
        {job.sourceKind === 'engine' && (
          <Stat label={text.recordsPerSecond} note={text.recordsInAll(showCount(controls.records))}>
            {showCount(controls.recordsPerSecond)}
          </Stat>
        )}
        {controls.output && <OutputWait output={controls.output} />}
      </dl>
    </Card>
  );
}
