import type { ComponentChildren, JSX } from 'preact';
import { Link } from './link.js';

export interface Tab {
  href: string;
  label: ComponentChildren;
  current: boolean;
}

/** Tabs that are links, so that each view has its own URL. */
export const Tabs = ({ label, tabs }: { label: string; tabs: Tab[] }): JSX.Element => (
  <nav class="tabs" aria-label={label}>
    {tabs.map((tab) => (
      <Link key={tab.href.split('?')[0]} href={tab.href} aria-current={tab.current ? 'page' : undefined}>
        {tab.label}
      </Link>
    ))}
  </nav>
);
