import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { useSearch } from 'wouter-preact';

/** A link to a part of this page. A bare `#id` would resolve against the <base> element, and leave the page. */
export function SectionLink({ id, children }: { id: string; children: ComponentChildren }): JSX.Element {
  useSearch();
  return <a href={`${location.pathname}${location.search}#${id}`}>{children}</a>;
}

/** The browser looks for the fragment before the content has been fetched, so it is looked for again once it has. */
export function useScrollToFragment(isDrawn: boolean): void {
  useEffect(() => {
    if (isDrawn && location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }, [isDrawn]);
}
