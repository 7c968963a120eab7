import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fastifyStatic } from '@fastify/static';
import { packageFile } from '../package-files.js';
import { plainLine } from '../text/format.js';
import { refusal } from '../text/refusal.js';
import { serverText } from '../text/server.js';
import type { Api } from './route.js';

const PAGE_DIR = packageFile('dist', 'web');
const VIEWS = ['/', '/jobs/*', '/alerts', '/guide'];

/** The dashboard's files. They hold no data, and must load before anyone can sign in. */
export async function pageRoutes(api: Api, subPath: string): Promise<void> {
  const open = { schema: { hide: true }, config: { access: 'anyone' } } as const;
  await api.register(fastifyStatic, { root: join(PAGE_DIR, 'assets'), serve: false, preCompressed: true });

  api.get<{ Params: { '*': string } }>('/assets/*', open, (request, reply) =>
    // Each name holds a hash of its content.
    reply.sendFile(request.params['*'], { maxAge: '1y', immutable: true }),
  );

  for (const view of VIEWS) {
    api.get(view, open, async (_request, reply) => {
      const html = await readFile(join(PAGE_DIR, 'index.html'), 'utf8').catch(() => {
        throw refusal('unavailable', serverText, (text) => text.pageNotBuilt);
      });
      const based = html.replace('<base href="/"', () => `<base href="${subPath}/"`);
      return reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache').send(based);
    });
  }

  api.setNotFoundHandler(({ method, url }) => {
    throw refusal('not-found', serverText, (text) => text.noSuchRoute(plainLine(`${method} ${url}`)));
  });
}
