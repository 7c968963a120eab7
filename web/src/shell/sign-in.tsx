import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { shellText } from '../../../server/text/page-shell.js';
import { useAction } from '../data/queries.js';
import { signIn } from '../data/session.js';
import { textOf } from '../preferences.js';
import { Button } from '../ui/button.js';
import { Card } from '../ui/card.js';
import { Field } from '../ui/field.js';
import { usePageTitle } from '../url-state.js';

export function SignIn(): JSX.Element {
  const text = textOf(shellText);
  const [token, setToken] = useState('');
  const action = useAction(signIn);
  usePageTitle(text.signIn);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    action.mutate(token);
  };
  return (
    <div class="sign-in">
      <Card>
        <form class="stack" onSubmit={onSubmit}>
          <h1>{text.signIn}</h1>
          <Field label={text.token} help={text.tokenHelp} problem={action.error?.message}>
            {(control) => (
              <input
                {...control}
                class="input"
                type="password"
                autocomplete="current-password"
                required
                value={token}
                onInput={(event) => setToken(event.currentTarget.value)}
              />
            )}
          </Field>
          <Button type="submit" variant="primary" disabled={action.isPending}>
            {text.signIn}
          </Button>
        </form>
      </Card>
    </div>
  );
}
