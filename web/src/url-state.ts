import { useEffect } from 'preact/hooks';
import { useLocation, useSearch } from 'wouter-preact';
import { type Params, withParams } from './paths.js';

export type UrlState = Record<string, string | undefined>;
export type ChangeUrl = (changes: Params, options?: { replace?: boolean }) => void;

const currentState = (): UrlState => Object.fromEntries(new URLSearchParams(location.search));

/** The query string as the state of a view. A change keeps the other parameters; undefined removes one. */
export function useUrlState(): [UrlState, ChangeUrl] {
  useSearch();
  const [path, navigate] = useLocation();
  return [currentState(), (changes, options) => navigate(withParams(path, { ...currentState(), ...changes }), options)];
}

export function usePageTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Checkpoint Lens`;
  }, [title]);
}
