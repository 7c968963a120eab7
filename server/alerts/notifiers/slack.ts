import type { Notifier } from './notifier.js';

// Slack reads <!channel> and links out of these three characters, and decodes no other entity.
const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export const slack: Notifier = {
  request: ({ url }, { text }) => ({ url, body: { text: escaped(text), mrkdwn: false, unfurl_links: false } }),
};
