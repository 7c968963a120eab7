import Type from 'typebox';
import type { Alerting } from '../../app/alerting.js';
import { AlertList, WebhookStatus } from '../../model/alert.js';
import { DAY_MS } from '../../model/duration.js';
import { type Api, languageOfRequest } from '../route.js';

const AlertParams = Type.Object({ id: Type.String({ description: "The alert's id" }) });
const Silence = Type.Object({ durationMs: Type.Integer({ minimum: 1, maximum: 366 * DAY_MS }) });

export function alertRoutes(api: Api, alerting: Alerting): void {
  const response = { 200: AlertList };

  api.get('/api/alerts', { schema: { summary: 'Alerts and webhooks', response } }, async (request) =>
    alerting.list(languageOfRequest(request)),
  );

  api.put(
    '/api/alerts/:id/silence',
    { schema: { summary: 'Send nothing about this alert for a time', params: AlertParams, body: Silence, response } },
    async (request) => {
      await alerting.silence(request.params.id, Date.now() + request.body.durationMs);
      return alerting.list(languageOfRequest(request));
    },
  );

  api.delete(
    '/api/alerts/:id/silence',
    { schema: { summary: 'End a silence', params: AlertParams, response } },
    async (request) => {
      await alerting.silence(request.params.id, undefined);
      return alerting.list(languageOfRequest(request));
    },
  );

  api.post(
    '/api/webhooks/:name/test',
    {
      schema: {
        summary: 'Send a test message to a configured webhook',
        params: Type.Object({ name: Type.String() }),
        response: { 200: WebhookStatus },
      },
    },
    (request) => alerting.test(request.params.name),
  );
}
