import type { JSX } from 'preact';
import { shellText } from '../../../server/text/page-shell.js';
import { textOf } from '../preferences.js';
import { Card } from '../ui/card.js';
import { Link } from '../ui/link.js';
import { Empty } from '../ui/states.js';

export function NotFound({ title }: { title?: string }): JSX.Element {
  const text = textOf(shellText);
  return (
    <Card>
      <Empty title={title ?? text.noSuchPage}>
        <Link href="/" class="button">
          {text.allJobs}
        </Link>
      </Empty>
    </Card>
  );
}
