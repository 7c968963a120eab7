import './guide.css';
import type { JSX } from 'preact';
import english from '../../../docs/tuning.md?guide';
import chinese from '../../../docs/tuning.zh-CN.md?guide';
import { guideText } from '../../../server/text/page-guide.js';
import { textOf } from '../preferences.js';
import { Card } from '../ui/card.js';
import { usePageTitle } from '../url-state.js';
import { SectionLink, useScrollToFragment } from './section-link.js';

export default function GuidePage(): JSX.Element {
  const text = textOf(guideText);
  const { html, sections } = textOf({ en: english, zh: chinese });
  usePageTitle(text.title);
  useScrollToFragment(true);
  return (
    <div class="guide">
      <nav aria-label={text.contents}>
        {sections.map(({ id, title }) => (
          <SectionLink key={id} id={id}>
            {title}
          </SectionLink>
        ))}
      </nav>
      <Card>
        {/* The project's own manual, bundled with the page. Nothing from a user or a cluster reaches it. */}
        <article class="guide-text" dangerouslySetInnerHTML={{ __html: html }} />
      </Card>
    </div>
  );
}
