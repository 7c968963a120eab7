import type { JSX } from 'preact';
import { shellText } from '../../../server/text/page-shell.js';
import { connection, lastContact } from '../data/live.js';
import { useStatus } from '../data/queries.js';
import { textOf } from '../preferences.js';
import { showTime } from '../ui/format.js';
import { Notice } from '../ui/states.js';

/** Reasons not to trust what is on screen. They float over the page, so that nothing moves under the reader. */
export function ServerNotices(): JSX.Element {
  const text = textOf(shellText);
  const historyProblem = useStatus().data?.historyProblem;
  return (
    <div class="server-notices" role="status">
      {connection.value === 'stale' && <Notice tone="warning">{text.staleSince(showTime(lastContact()))}</Notice>}
      {historyProblem && <Notice tone="critical">{text.historyProblem(historyProblem)}</Notice>}
    </div>
  );
}
