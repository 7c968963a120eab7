import './checkpoint.css';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { CheckpointRow } from '../../../server/model/checkpoint.js';
import { checkpointKey, parseCheckpointKey } from '../../../server/model/checkpoint-key.js';
import type { CheckpointPage } from '../../../server/model/queries.js';
import type { JobView } from '../../../server/model/views.js';
import { checkpointPageText } from '../../../server/text/page-checkpoint.js';
import { pageText } from '../../../server/text/page-common.js';
import { AmountInput } from '../advice/amount-input.js';
import { useApi, useCheckpoint } from '../data/queries.js';
import { jobPath } from '../paths.js';
import { textOf } from '../preferences.js';
import { Button } from '../ui/button.js';
import { Card } from '../ui/card.js';
import { Field, Select } from '../ui/field.js';
import { showDuration, showTime } from '../ui/format.js';
import { Empty, Loaded } from '../ui/states.js';
import { useUrlState } from '../url-state.js';
import { Differences } from './differences.js';

const ID_BOUNDS = [0, 999_999_999_999_999] as const;

/** A bare id stands for the newest checkpoint that has it. */
const isNamedBy = (row: CheckpointRow, key: string | undefined): boolean =>
  key === checkpointKey(row) || key === String(row.id);

/** Of rows that are newest first, the best baseline for `key`: the last good one before it, or else any other. */
function baselineFor(key: string | undefined, rows: CheckpointRow[]): CheckpointRow | undefined {
  const others = rows.filter((row) => !isNamedBy(row, key));
  return others.find(({ status }) => status === 'COMPLETED') ?? others[0];
}

export default function ComparePage({ job }: { job: JobView }): JSX.Element {
  const text = textOf(checkpointPageText);
  const [{ a, b }, changeUrl] = useUrlState();
  const path = jobPath(job.id, 'checkpoints');
  const recent = useApi<CheckpointPage>(path, {}, { live: false });
  const before = useApi<CheckpointPage>(
    path,
    { to: b && parseCheckpointKey(b).triggerTimestamp },
    { enabled: !a && !!b, live: false },
  );
  const rows = recent.data?.checkpoints ?? [];
  // What the link leaves out is chosen once and put in the URL, so that new checkpoints do not change the pair.
  useEffect(() => {
    const earlier = before.isPlaceholderData ? undefined : before.data?.checkpoints;
    const row = b ? !a && earlier && (baselineFor(b, earlier) ?? baselineFor(b, rows)) : baselineFor(a, rows);
    if (row) changeUrl({ [b ? 'a' : 'b']: checkpointKey(row) }, { replace: true });
  });
  return (
    <Loaded query={recent}>
      {() => (
        <div class="stack">
          <Card
            title={text.compareTitle}
            actions={a && b && <Button onClick={() => changeUrl({ a: b, b: a })}>{text.swap}</Button>}
          >
            <div class="columns">
              <Picker side="a" chosen={a} rows={rows} />
              <Picker side="b" chosen={b} rows={rows} />
            </div>
          </Card>
          {a && b ? <Pair jobId={job.id} a={a} b={b} /> : rows.length < 2 && <Empty title={text.tooFew} />}
        </div>
      )}
    </Loaded>
  );
}

function Picker({
  side,
  chosen,
  rows,
}: {
  side: 'a' | 'b';
  chosen: string | undefined;
  rows: CheckpointRow[];
}): JSX.Element {
  const text = textOf(checkpointPageText);
  const { statuses } = textOf(pageText);
  const [, changeUrl] = useUrlState();
  const choices = rows.map((row): [string, string] => [
    checkpointKey(row),
    [`#${row.id}`, showTime(row.triggerTimestamp), statuses[row.status], showDuration(row.endToEndDuration)].join(
      ' · ',
    ),
  ]);
  const listed = rows.find((row) => isNamedBy(row, chosen));
  if (chosen && !listed) choices.unshift([chosen, `#${chosen.split('-')[0]}`]);
  return (
    <div class="checkpoint-picker">
      <Field label={text.sides[side]}>
        {(control) => (
          <Select
            {...control}
            value={listed ? checkpointKey(listed) : chosen}
            choices={choices}
            onChoose={(key) => changeUrl({ [side]: key })}
          />
        )}
      </Field>
      <AmountInput
        kind="count"
        label={text.byId}
        bounds={ID_BOUNDS}
        value={undefined}
        onCommit={(id) => id !== undefined && changeUrl({ [side]: id })}
      />
    </div>
  );
}

function Pair({ jobId, a, b }: { jobId: string; a: string; b: string }): JSX.Element {
  const second = useCheckpoint(jobId, b);
  return (
    <Loaded query={useCheckpoint(jobId, a)} heightPx={320}>
      {(viewA) => <Loaded query={second}>{(viewB) => <Differences jobId={jobId} views={[viewA, viewB]} />}</Loaded>}
    </Loaded>
  );
}
