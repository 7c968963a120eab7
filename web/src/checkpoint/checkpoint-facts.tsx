import type { JSX } from 'preact';
import type { Checkpoint, CheckpointRow } from '../../../server/model/checkpoint.js';
import type { Totals } from '../../../server/model/subtasks.js';
import { isSavepoint } from '../../../server/model/vocabulary.js';
import { checkpointPageText } from '../../../server/text/page-checkpoint.js';
import { pageText } from '../../../server/text/page-common.js';
import { textOf } from '../preferences.js';
import { Copyable } from '../ui/copy-button.js';
import { Facts, Stat } from '../ui/facts.js';
import { showBytes, showDuration, showPercent, UNKNOWN } from '../ui/format.js';
import { Time } from '../ui/time.js';

export const checkpointName = ({ id, type }: Checkpoint): string =>
  textOf(checkpointPageText)[isSavepoint(type) ? 'savepoint' : 'checkpoint'](id);

export const showAcknowledged = ({ acknowledgedCount, subtaskCount }: Totals): string =>
  subtaskCount === undefined ? UNKNOWN : `${acknowledgedCount ?? UNKNOWN}/${subtaskCount}`;

interface StatsProps {
  checkpoint: Checkpoint;
  /** Given while it runs. */
  elapsedMs: number | undefined;
  timeoutMs: number | undefined;
}

export function CheckpointStats({ checkpoint, elapsedMs, timeoutMs }: StatsProps): JSX.Element {
  const text = textOf(checkpointPageText);
  const { columns } = textOf(pageText);
  const durationMs = elapsedMs ?? checkpoint.endToEndDuration;
  const ofTimeout =
    durationMs && timeoutMs ? text.ofTimeout(showPercent(durationMs / timeoutMs), showDuration(timeoutMs)) : undefined;
  return (
    <dl class="stats">
      <Stat label={elapsedMs === undefined ? columns.endToEndDuration : text.runningFor} note={ofTimeout}>
        {showDuration(durationMs)}
      </Stat>
      <Stat label={columns.acknowledged}>{showAcknowledged(checkpoint)}</Stat>
      <Stat label={columns.checkpointedSize}>{showBytes(checkpoint.checkpointedSize)}</Stat>
      <Stat label={columns.stateSize}>{showBytes(checkpoint.stateSize)}</Stat>
    </dl>
  );
}

export function CheckpointFacts({ checkpoint }: { checkpoint: CheckpointRow }): JSX.Element {
  const text = textOf(checkpointPageText);
  const { columns, no } = textOf(pageText);
  const { externalPath, discarded } = checkpoint;
  return (
    <div class="stack tight">
      <Facts
        facts={[
          [columns.triggerTime, <Time key="trigger" at={checkpoint.triggerTimestamp} millis />],
          [columns.latestAck, <Time key="ack" at={checkpoint.latestAckTimestamp} millis />],
          [columns.processedData, showBytes(checkpoint.processedData)],
          [columns.persistedData, showBytes(checkpoint.persistedData)],
          [text.savepointFormat, checkpoint.savepointFormat],
          [text.discarded, discarded !== undefined && (discarded ? text.discardedMeans : no)],
          [text.path, externalPath && <Copyable value={externalPath} label={text.copyPath} />],
        ]}
      />
      {checkpoint.origin === 'log' && <p class="muted small">{text.fromLog}</p>}
      {checkpoint.outcomeUnknown && <p class="muted small">{text.neverFinished}</p>}
    </div>
  );
}
