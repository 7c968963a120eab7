import Type from 'typebox';
import { FlinkView, listRuns } from '../../app/flink-view.js';
import { detailsReply, statisticsReply, subtasksReply } from '../../flink/protocol/checkpoints.js';
import {
  CONFIG_REPLY,
  exceptionsReply,
  flinkState,
  jobIdsReply,
  jobReply,
  jobsOverviewReply,
  planOf,
} from '../../flink/protocol/jobs.js';
import { type FlinkJson, flinkJsonText } from '../../flink/protocol/json.js';
import { checkpointConfigReply, jobConfigReply } from '../../flink/protocol/settings.js';
import type { CheckpointRow } from '../../model/checkpoint.js';
import type { History } from '../../model/history.js';
import { CheckpointQuery, TimeRange } from '../../model/queries.js';
import type { ErrorReply } from '../../model/views.js';
import { plainLine } from '../../text/format.js';
import { Refusal } from '../../text/refusal.js';
import type { Api } from '../route.js';

const DEFAULT_ROWS = 1000;
const DEFAULT_EXCEPTIONS = 20;

const Job = Type.Object({ jobid: Type.String({ description: "Flink's job id, or the id of a job for all its runs" }) });
const OneCheckpoint = Type.Object({ ...Job.properties, checkpointid: Type.Integer({ minimum: 0, maximum: 1e15 - 1 }) });
const OneVertex = Type.Object({ ...OneCheckpoint.properties, vertexid: Type.String() });
const Rows = Type.Object({
  ...TimeRange.properties,
  limit: Type.Optional(
    Type.Integer({ ...CheckpointQuery.properties.limit, description: `${DEFAULT_ROWS} unless given` }),
  ),
});
const Exceptions = Type.Object({ maxExceptions: Type.Optional(Type.Integer({ minimum: 0 })) });

/** Flink's read-only job and checkpoint endpoints, over the stored history. */
export async function flinkRoutes(api: Api, history: History): Promise<void> {
  for (const prefix of ['/flink', '/flink/v1']) {
    await api.register(
      async (scope: Api) => {
        scope.setReplySerializer((body, status) =>
          flinkJsonText(status < 400 ? body : { errors: [(body as ErrorReply).message] }),
        );
        scope.addHook('onRoute', (route) => {
          route.schema = { tags: ['flink'], hide: prefix !== '/flink', ...route.schema };
        });
        jobEndpoints(scope, history);
        checkpointEndpoints(scope, history);
        scope.all('/*', { schema: { hide: true } }, (request) => {
          throw notFound(`Not found: ${request.url.slice('/flink'.length)}`);
        });
      },
      { prefix },
    );
  }
}

function jobEndpoints(api: Api, history: History): void {
  const ofJob = (path: string, summary: string, reply: (view: FlinkView) => FlinkJson | Promise<FlinkJson>): void => {
    api.get(`/jobs/:jobid${path}`, { schema: { summary, params: Job } }, async ({ params }) =>
      reply(await viewOf(history, params.jobid)),
    );
  };
  api.get('/config', { schema: { summary: 'The Flink version whose replies these follow' } }, async () => CONFIG_REPLY);
  api.get('/jobs', { schema: { summary: 'The id and state of every run' } }, async () =>
    jobIdsReply(await listRuns(history)),
  );
  api.get('/jobs/overview', { schema: { summary: 'Every run' } }, async () =>
    jobsOverviewReply(await listRuns(history), Date.now()),
  );
  ofJob('', 'A job and its vertices', async (view) => jobReply(view.run, await view.incidents(), Date.now()));
  ofJob('/status', "A job's state", ({ run }) => ({ status: flinkState(run.state) }));
  ofJob('/plan', "A job's graph", ({ run }) => ({ plan: planOf(run) }));
  ofJob('/config', 'Parallelism and restart strategy', ({ run }) => jobConfigReply(run));
  ofJob('/checkpoints/config', 'Checkpoint settings', ({ run }) => checkpointConfigReply(run.settings));
  api.get(
    '/jobs/:jobid/exceptions',
    { schema: { summary: 'Exceptions, newest first', params: Job, querystring: Exceptions } },
    async ({ params, query }) => {
      const incidents = await (await viewOf(history, params.jobid)).incidents();
      const exceptions = incidents.filter((incident) => incident.kind === 'exception');
      return exceptionsReply(exceptions, query.maxExceptions ?? DEFAULT_EXCEPTIONS);
    },
  );
}

function checkpointEndpoints(api: Api, history: History): void {
  async function checkpointOf({
    jobid,
    checkpointid,
  }: {
    jobid: string;
    checkpointid: number;
  }): Promise<CheckpointRow> {
    const checkpoint = await (await viewOf(history, jobid)).checkpoint(checkpointid);
    if (!checkpoint) throw notFound(`Could not find checkpointing statistics for checkpoint ${checkpointid}.`);
    return checkpoint;
  }
  api.get(
    '/jobs/:jobid/checkpoints',
    { schema: { summary: 'Counts, summary, latest and history', params: Job, querystring: Rows } },
    async ({ params, query: { from, to, limit = DEFAULT_ROWS } }) =>
      statisticsReply(await (await viewOf(history, params.jobid)).checkpoints({ from, to, limit })),
  );
  api.get(
    '/jobs/:jobid/checkpoints/details/:checkpointid',
    { schema: { summary: 'A checkpoint and its vertices', params: OneCheckpoint } },
    async ({ params }) => detailsReply(await checkpointOf(params)),
  );
  api.get(
    '/jobs/:jobid/checkpoints/details/:checkpointid/subtasks/:vertexid',
    { schema: { summary: "One vertex's subtasks in a checkpoint", params: OneVertex } },
    async ({ params }) => {
      const checkpoint = await checkpointOf(params);
      const operator = checkpoint.operators?.find(({ operatorId }) => operatorId === params.vertexid);
      if (!operator) throw notFound(`There is no checkpoint statistics for task ${params.vertexid}.`);
      return subtasksReply(checkpoint, operator);
    },
  );
}

async function viewOf(history: History, id: string): Promise<FlinkView> {
  const view = await FlinkView.of(history, id);
  if (!view) throw notFound(`Job ${id} not found`);
  return view;
}

/** Scripts match Flink's own words, so these are not translated. */
function notFound(words: string): Refusal {
  const text = plainLine(words);
  return new Refusal('not-found', { en: text, zh: text });
}
