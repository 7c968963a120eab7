import type { RefObject } from 'preact';
import { useRef } from 'preact/hooks';

/**
 * `value` as it was when `hold` became true, so that what someone is reading stays where it is.
 * A new `view` (another filter, say) is taken at once; while `view` is undefined, the view has not changed.
 */
export function useHeld<Value>(value: Value, hold: boolean, view?: string): Value {
  const held = useRef({ value, view });
  const isNewView = view !== undefined && view !== held.current.view;
  if (!hold || isNewView) held.current = { value, view: view ?? held.current.view };
  return held.current.value;
}

/** Whether the pointer, the keyboard's focus or a text selection is in the element, or its top has been scrolled past. */
export function isBeingRead({ current: element }: RefObject<HTMLElement>): boolean {
  if (!element) return false;
  const selection = getSelection();
  return (
    element.matches(':hover, :has(:focus-visible)') ||
    (selection?.isCollapsed === false && element.contains(selection.anchorNode)) ||
    element.getBoundingClientRect().top < 0
  );
}
