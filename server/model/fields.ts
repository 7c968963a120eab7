import Type, { type TBoolean, type TNumber, type TOptional, type TString } from 'typebox';

// Shorthands for the model's schemas. What a source cannot know is absent, never 0.
// A file that imports typebox holds shapes only: the page and the engine's threads take it with `import type`.

export const figure = (description: string): TOptional<TNumber> => Type.Optional(Type.Number({ description }));
export const words = (description: string): TOptional<TString> => Type.Optional(Type.String({ description }));
export const flag = (description: string): TOptional<TBoolean> => Type.Optional(Type.Boolean({ description }));
export const epochMs = (): TNumber => Type.Number({ description: 'Milliseconds since 1970' });
