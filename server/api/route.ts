import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyRequest,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import Type from 'typebox';
import { type Language, languageOf } from '../text/catalogue.js';

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  TypeBoxTypeProvider
>;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Who may call a route. Unless it says, reading takes any token and every other method the full one. */
    access?: 'anyone' | 'reader';
  }
}

export const JobParams = Type.Object({ id: Type.String({ description: "The job's id" }) });

export const languageOfRequest = (request: Pick<FastifyRequest, 'headers'>): Language =>
  languageOf(request.headers['accept-language']);
