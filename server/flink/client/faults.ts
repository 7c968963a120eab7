import { flinkText } from '../../text/flink.js';
import { plainLine } from '../../text/format.js';
import { Refusal } from '../../text/refusal.js';
import { fieldsOf, textOf } from '../replies/json.js';

/** A request that gave no usable reply. */
export class RequestFault extends Refusal {
  readonly #json: unknown;

  constructor(
    say: (text: typeof flinkText.en) => string,
    readonly status?: number,
    json?: unknown,
  ) {
    super('unavailable', { en: say(flinkText.en), zh: say(flinkText.zh) });
    this.#json = json;
  }

  /** The body of an error reply. Private, so that logging the fault does not log it. */
  get json(): unknown {
    return this.#json;
  }
}

/** The status with which the server turned a request down, if it did. */
export const statusOf = (error: unknown): number | undefined =>
  error instanceof RequestFault ? error.status : undefined;

export const codeOf = (error: unknown): string => String(fieldsOf(error).code ?? fieldsOf(error).name);

export function connectionFault(address: string, error: unknown): RequestFault {
  const code = codeOf(error);
  return new RequestFault((t) => {
    if (code === 'ECONNREFUSED') return t.refused(address);
    if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return t.unknownHost(address);
    if (code.startsWith('ERR_SSL') || code === 'EPROTO') return t.handshake(address, code);
    return /CERT|UNABLE_TO_VERIFY/.test(code) ? t.untrusted(address, code) : t.broken(address, code);
  });
}

export function statusFault(address: string, path: string, status: number, json: unknown): RequestFault {
  const { errors } = fieldsOf(json);
  const isDenied = status === 401 || status === 403;
  const reason = Array.isArray(errors) && !isDenied ? rootCauseOf(textOf(errors.at(-1)) ?? '') : '';
  const say = (t: typeof flinkText.en): string => {
    if (isDenied) return t.denied(address + path, status);
    return reason.includes('leader election') ? t.electing(address) : t.failed(address + path, status, reason);
  };
  return new RequestFault(say, status, json);
}

/** Flink's errors are whole stack traces. This is the line that says what went wrong. */
export function rootCauseOf(stackTrace: string): string {
  const lines = stackTrace.replace('<Exception on server side:\n', '').split('\n');
  const cause = lines.findLast((line) => line.startsWith('Caused by: ')) ?? lines[0]!;
  return plainLine(cause.replace(/^(Caused by: )?([\w.$]{1,200}(Exception|Error): ){0,4}/, ''), 400);
}
