import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { pageText } from '../../../server/text/page-common.js';
import { textOf } from '../preferences.js';
import { Button } from './button.js';
import { ActionError } from './states.js';

interface DialogProps {
  title: string;
  confirmLabel: string;
  action?: { isPending: boolean; error: Error | null };
  onConfirm: () => void;
  onClose: () => void;
  children: ComponentChildren;
}

/** Asks before an action. It is open for as long as it is drawn. */
export function Dialog({ title, confirmLabel, action, onConfirm, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it gives the focus back to the button that opened it.
    return () => element?.close();
  }, []);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    onConfirm();
  };
  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={titleId} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <ActionError error={action?.error ?? null} />
        <div class="row dialog-actions">
          <Button onClick={() => dialog.current?.close()}>{textOf(pageText).goBack}</Button>
          <Button type="submit" variant="primary" disabled={action?.isPending}>
            {confirmLabel}
          </Button>
        </div>
      </form>
    </dialog>
  );
}
