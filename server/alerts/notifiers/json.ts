import type { Notifier } from './notifier.js';

export const json: Notifier = {
  request: ({ url }, { alerts }) => ({
    url,
    body: {
      version: 1,
      test: alerts.length === 0,
      alerts: alerts.map((alert) => ({ status: alert.resolvedAt === undefined ? 'firing' : 'resolved', ...alert })),
    },
  }),
};
