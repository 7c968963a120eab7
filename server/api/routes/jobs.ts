import Type from 'typebox';
import { fleet, jobView } from '../../app/fleet.js';
import type { Services } from '../../app/services.js';
import { CommandResult, JobCommand } from '../../model/controls.js';
import { FleetEntry, JobView } from '../../model/views.js';
import { type Api, JobParams, languageOfRequest } from '../route.js';

export function jobRoutes(api: Api, services: Services): void {
  api.get(
    '/api/jobs',
    { schema: { summary: 'Every job, worst first', response: { 200: Type.Object({ jobs: Type.Array(FleetEntry) }) } } },
    async (request) => ({ jobs: await fleet(services, languageOfRequest(request)) }),
  );

  api.get(
    '/api/jobs/:id',
    { schema: { summary: 'One job and its newest run', params: JobParams, response: { 200: JobView } } },
    (request) => jobView(services, request.params.id, languageOfRequest(request)),
  );

  api.post(
    '/api/jobs/:id/commands',
    {
      schema: {
        summary: "Carry out one of the commands that the job's controls list",
        params: JobParams,
        body: JobCommand,
        response: { 200: CommandResult },
      },
    },
    (request) => services.lens.command(request.params.id, request.body),
  );
}
