import type { Services } from '../../app/services.js';
import type { Api } from '../route.js';

export function metricsRoute(api: Api, services: Services): void {
  api.get('/metrics', { schema: { summary: 'Metrics for Prometheus' } }, async (_request, reply) => {
    // Loaded at the first scrape, which many servers never get.
    const { measure } = await import('../prometheus.js');
    const registry = await measure(services);
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
