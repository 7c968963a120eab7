import type { Catalogue } from './catalogue.js';

export type RefusalKind =
  'invalid' | 'unauthorized' | 'forbidden' | 'not-found' | 'conflict' | 'too-large' | 'unavailable';

/** An error that the user can act on. The API and the command line show its text, with no stack trace. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly kind: RefusalKind,
    readonly text: Catalogue<string>,
  ) {
    super(text.en);
  }
}

export const refusal = <Entries>(
  kind: RefusalKind,
  entries: Catalogue<Entries>,
  say: (text: Entries) => string,
): Refusal => new Refusal(kind, { en: say(entries.en), zh: say(entries.zh) });

/** Any error in each language. One that we did not word reads the same in both. */
export const textOfError = (error: Error): Catalogue<string> =>
  error instanceof Refusal ? error.text : { en: error.message, zh: error.message };
