import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { pageText } from '../../../server/text/page-common.js';
import { textOf } from '../preferences.js';
import { Button } from './button.js';

async function copy(value: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(value);
  // A page served over plain HTTP has no clipboard API.
  const supply = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', value);
    event.preventDefault();
  };
  document.addEventListener('copy', supply);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', supply);
  if (!copied) throw new Error('The browser refused to copy');
}

interface CopyButtonProps {
  value: string;
  label?: string;
  /** Shows the icon alone; the label is still read out. */
  compact?: boolean;
}

export function CopyButton({ value, label, compact }: CopyButtonProps): JSX.Element {
  const text = textOf(pageText);
  const [outcome, setOutcome] = useState<'copied' | 'notCopied'>();
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);
  const words = outcome ? text[outcome] : (label ?? text.copy);
  const onClick = (): Promise<void> =>
    copy(value).then(
      () => setOutcome('copied'),
      () => setOutcome('notCopied'),
    );
  return (
    <Button
      variant={compact ? 'quiet' : undefined}
      compact={compact}
      icon={outcome === 'copied' ? 'check' : 'copy'}
      title={words}
      onClick={onClick}
    >
      <span class={compact && outcome !== 'notCopied' ? 'visually-hidden' : undefined} aria-live="polite">
        {words}
      </span>
    </Button>
  );
}

/** A path or an id with a button that copies it. */
export const Copyable = ({ value, label }: { value: string; label?: string }): JSX.Element => (
  <span class="copyable">
    <code>{value}</code> <CopyButton compact value={value} label={label} />
  </span>
);
