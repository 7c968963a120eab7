import { createHash } from 'node:crypto';

const SLUG_CHARACTERS = 48;

/** A short id for URLs. Where the name's Latin letters and digits say too little, a hash of it stands in for the rest. */
export function slugOf(name: string): string {
  const plain = name
    .slice(0, SLUG_CHARACTERS * 8)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase();
  const words = (plain.match(/[a-z0-9]+/g) ?? []).join('-');
  const slug = words.slice(0, SLUG_CHARACTERS).replace(/-$/, '');
  const losesLetters = /[^\p{ASCII}\p{P}\p{Z}]/u.test(plain) || words.length > SLUG_CHARACTERS;
  if (slug !== '' && !losesLetters) return slug;
  return `${slug || 'job'}-${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
}
