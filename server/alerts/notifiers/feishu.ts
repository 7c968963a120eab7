import { createHmac } from 'node:crypto';
import type { Notifier } from './notifier.js';

export const feishu: Notifier = {
  request({ url, secret }, { text, now }) {
    const timestamp = String(Math.floor(now / 1000));
    // Unlike DingTalk, Feishu takes the time and the secret as the key, and signs no bytes at all.
    const signature = secret
      ? { timestamp, sign: createHmac('sha256', `${timestamp}\n${secret}`).digest('base64') }
      : {};
    // Its plain text acts on tags such as <at user_id="all">, and has no escape for them.
    return { url, body: { ...signature, msg_type: 'text', content: { text: text.replaceAll('<', '＜') } } };
  },
  refusalIn: ({ code, msg }) => (code === 0 ? undefined : `${code} ${msg}`),
};
