import type { FastifyError, FastifyReply, FastifyRequest, FastifySchemaValidationError } from 'fastify';
import type { ErrorReply } from '../model/views.js';
import { plainLine } from '../text/format.js';
import { Refusal, type RefusalKind } from '../text/refusal.js';
import { serverText } from '../text/server.js';
import { languageOfRequest } from './route.js';

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'too-large': 413,
  unavailable: 503,
};

export function sendError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const language = languageOfRequest(request);
  const send = (status: number, body: ErrorReply): void =>
    void reply.code(status).removeHeader('content-disposition').type('application/json').send(body);
  const { statusCode = 500 } = error;
  if (error instanceof Refusal) {
    send(STATUS[error.kind], { error: error.kind, message: error.text[language] });
  } else if (statusCode < 500) {
    const message = serverText[language].badRequest(plainLine(error.message, 600));
    send(statusCode, { error: statusCode === 413 ? 'too-large' : 'invalid', message });
  } else {
    request.log.error({ err: error, route: request.routeOptions.url }, 'request failed');
    send(500, { error: 'internal', message: serverText[language].internal(plainLine(error.message)) });
  }
}

/** One line for each field at fault, with the values that it allows; Ajv reports each arm of a union by itself. */
export function describeInvalid(errors: FastifySchemaValidationError[], part: string): Error {
  const allowed = new Map<string, unknown[]>();
  const complaints = new Map<string, string>();
  for (const { instancePath, keyword, params, message } of errors) {
    const field = instancePath.slice(1).replaceAll('/', '.') || part;
    if (keyword === 'enum' || keyword === 'const') {
      allowed.set(field, [...(allowed.get(field) ?? []), params.allowedValues ?? params.allowedValue].flat());
      complaints.set(field, `${field} must be one of ${allowed.get(field)!.join(', ')}`);
    } else if (keyword !== 'anyOf') {
      complaints.set(`${field} ${message}`, `${field} ${message}`);
    }
  }
  return new Error([...complaints.values()].join('; '));
}
