export const LANGUAGES = ['en', 'zh'] as const;
export type Language = (typeof LANGUAGES)[number];

export type Catalogue<Entries> = Record<Language, Entries>;

/** One area's sentences. The English entries give the type, so a missing translation does not compile. */
export const catalogue = <Entries>(en: Entries, zh: NoInfer<Entries>): Catalogue<Entries> => ({ en, zh });

/** The language for a tag, an Accept-Language header or a locale such as zh_CN.UTF-8. */
export const languageOf = (tag: string | undefined): Language => (tag?.toLowerCase().startsWith('zh') ? 'zh' : 'en');
