import { apiSend, needsSignIn } from './client.js';

export async function signIn(token: string): Promise<void> {
  await apiSend('POST', '/session', { token: token.trim() });
  needsSignIn.value = false;
}

/** Takes the token out of a sign-in link, so that it stays in neither the address bar nor the history. */
export function takeLinkToken(): string | undefined {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (token === undefined) return undefined;
  history.replaceState(null, '', location.pathname + location.search);
  // Unlike decodeURIComponent, this lets a stray % through.
  return new URLSearchParams(`token=${token.replace(/[+&]/g, encodeURIComponent)}`).get('token') ?? undefined;
}
