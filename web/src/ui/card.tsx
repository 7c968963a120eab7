import type { ComponentChildren, JSX } from 'preact';

interface CardProps {
  title?: ComponentChildren;
  /** A line under the title. */
  hint?: ComponentChildren;
  actions?: ComponentChildren;
  /** No padding, for a table. */
  flush?: boolean;
  id?: string;
  children: ComponentChildren;
}

export function Card({ title, hint, actions, flush, id, children }: CardProps): JSX.Element {
  return (
    <section class="card" id={id}>
      {title && (
        <div class="card-head row spread">
          <div>
            <h2>{title}</h2>
            {hint && <p class="card-hint">{hint}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </div>
      )}
      <div class={flush ? 'card-body flush' : 'card-body'}>{children}</div>
    </section>
  );
}
