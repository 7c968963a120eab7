import { signal } from '@preact/signals';
import type { ComponentType, FunctionComponent } from 'preact';
import { pageText } from '../../../server/text/page-common.js';
import { textOf } from '../preferences.js';
import { Failed, Loading } from './states.js';

/** A component whose code is fetched when it is first drawn. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): FunctionComponent<Props> {
  const loaded = signal<{ default: ComponentType<Props> } | 'failed' | undefined>(undefined);
  let requested = false;
  return (props) => {
    if (!requested) {
      requested = true;
      load().then(
        (module) => (loaded.value = module),
        () => (loaded.value = 'failed'),
      );
    }
    const module = loaded.value;
    if (module === undefined) return <Loading />;
    // After an upgrade the server no longer has the files that this page asks for.
    if (module === 'failed')
      return <Failed error={new Error(textOf(pageText).pageOutdated)} onRetry={() => location.reload()} />;
    return <module.default {...props} />;
  };
}
