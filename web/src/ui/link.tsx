import type { JSX } from 'preact';
import { useLocation, useRouter } from 'wouter-preact';

type LinkProps = Omit<JSX.IntrinsicElements['a'], 'href' | 'onClick'> & { href: string; replace?: boolean };

/**
 * A link within the page. The router's own keeps its first props for ever; where those hold an element, that keeps the
 * first render alive, and through it every later one.
 */
export function Link({ href, replace, ...rest }: LinkProps): JSX.Element {
  const { base } = useRouter();
  const [, navigate] = useLocation();
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.button !== 0) return;
    event.preventDefault();
    navigate(href, { replace });
  };
  return <a {...(rest as object)} href={base + href} onClick={onClick} />;
}
