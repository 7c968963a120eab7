import type { JSX } from 'preact';
import type { SourceStatus } from '../../../server/model/controls.js';
import { pageText } from '../../../server/text/page-common.js';
import { language, textOf } from '../preferences.js';
import { showTime } from '../ui/format.js';
import { Notice } from '../ui/states.js';

export function UnreachableNotice({ source }: { source: SourceStatus | undefined }): JSX.Element | null {
  if (source?.state !== 'unreachable') return null;
  const text = textOf(pageText);
  return (
    <Notice tone="warning">
      <strong>{text.unreachable(source.name)}</strong>{' '}
      {source.lastContactAt === undefined ? text.noContactYet : text.lastContact(showTime(source.lastContactAt))}{' '}
      {source.problem?.[language.value]}
    </Notice>
  );
}
