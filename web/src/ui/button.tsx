import type { ButtonHTMLAttributes, JSX } from 'preact';
import { Icon, type IconName } from './icon.js';

interface ButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'primary' | 'danger' | 'quiet';
  compact?: boolean;
  icon?: IconName;
}

/** A link takes the same look from `class="button"`. */
export function Button({ variant, compact, icon, children, ...rest }: ButtonProps): JSX.Element {
  return (
    <button type="button" class={['button', variant, compact && 'compact'].filter(Boolean).join(' ')} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
