import { createHmac } from 'node:crypto';
import type { Notifier } from './notifier.js';

export const dingtalk: Notifier = {
  request({ url, secret }, { text, now }) {
    const signed = new URL(url);
    if (secret) {
      signed.searchParams.set('timestamp', String(now));
      signed.searchParams.set('sign', createHmac('sha256', secret).update(`${now}\n${secret}`).digest('base64'));
    }
    return { url: signed.href, body: { msgtype: 'text', text: { content: text } } };
  },
  refusalIn: ({ errcode, errmsg }) => (errcode === 0 ? undefined : `${errcode} ${errmsg}`),
};
