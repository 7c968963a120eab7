import { effect, type Signal, signal } from '@preact/signals';
import { type Catalogue, LANGUAGES, languageOf } from '../../server/text/catalogue.js';

/** A choice that this browser remembers. Until one is made, the system's preference applies. */
function remembered<Value extends string>(name: string, allowed: readonly Value[], initial: Value): Signal<Value> {
  const key = `checkpoint-lens.v1.${name}`;
  const choice = signal(initial);
  try {
    choice.value = allowed.find((value) => value === localStorage.getItem(key)) ?? initial;
    let saved = choice.value;
    choice.subscribe((value) => {
      if (value !== saved) localStorage.setItem(key, value);
      saved = value;
    });
  } catch {
    // A browser that blocks storage keeps the choice for this visit only.
  }
  return choice;
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)').matches;

// A component that reads one of these signals is drawn again when it changes.
export const language = remembered('language', LANGUAGES, languageOf(navigator.language));
export const theme = remembered('theme', ['light', 'dark'], prefersDark ? 'dark' : 'light');
export const timeZone = remembered('time-zone', ['local', 'utc'], 'local');

/** A catalogue's entries in the reader's language. */
export const textOf = <Entries>(entries: Catalogue<Entries>): Entries => entries[language.value];

effect(() => {
  document.documentElement.lang = language.value === 'zh' ? 'zh-CN' : 'en';
  document.documentElement.dataset.theme = theme.value;
});
