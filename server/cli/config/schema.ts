import { Ajv } from 'ajv';
import Type, { type Static } from 'typebox';
import { WEBHOOK_KINDS } from '../../alerts/config.js';
import { ClusterConfig } from '../../flink/cluster-config.js';
import { ALERT_RULES } from '../../model/vocabulary.js';
import { LANGUAGES } from '../../text/catalogue.js';
import { configText } from '../../text/config.js';
import { plainLine } from '../../text/format.js';
import { refusal } from '../../text/refusal.js';

const closed = { additionalProperties: false };

/** The keys that the environment can set as well. */
export const PLAIN_KEYS = {
  port: Type.Integer({ minimum: 0, maximum: 65_535 }),
  host: Type.String({ minLength: 1 }),
  dataDir: Type.String({ minLength: 1 }),
  samples: Type.Boolean(),
  publicUrl: Type.String(),
  token: Type.String(),
  readToken: Type.String(),
  allowTriggers: Type.Boolean(),
  keepCheckpoints: Type.String(),
  keepDetail: Type.String(),
  maxCheckpointAge: Type.String(),
  logLevel: Type.Enum(['debug', 'info', 'warn', 'error']),
};

const Webhook = Type.Object(
  {
    name: Type.String({ minLength: 1, maxLength: 100 }),
    kind: Type.Optional(Type.Enum(WEBHOOK_KINDS)),
    url: Type.String(),
    secret: Type.Optional(Type.String()),
    language: Type.Optional(Type.Enum(LANGUAGES)),
  },
  closed,
);

const Layer = Type.Partial(
  Type.Object({
    ...PLAIN_KEYS,
    clusters: Type.Array(ClusterConfig, { maxItems: 1000 }),
    webhooks: Type.Array(Webhook, { maxItems: 100 }),
    disabledAlerts: Type.Array(Type.Enum(ALERT_RULES)),
  }),
  closed,
);

/** What one place says: the config file, the environment or the flags. */
export type ConfigLayer = Static<typeof Layer>;

// Ajv rather than TypeBox's own checker, since Fastify loads it anyway and the other costs a tenth of a second.
const isLayer = new Ajv({ coerceTypes: true, allErrors: true, validateSchema: false }).compile<ConfigLayer>(Layer);

/** Keys whose values are words from a list, in any letter case: YAML has `False`, and log levels are often `INFO`. */
const WORD_KEYS = ['samples', 'allowTriggers', 'logLevel', 'kind', 'language'];

export const inUsualCase = (key: unknown, value: unknown): unknown =>
  typeof value === 'string' && WORD_KEYS.includes(key as string) ? value.toLowerCase() : value;

/** Turns text into numbers and booleans where they belong. A complaint never quotes a value, which may be a secret. */
export function checkLayer(where: string, values: unknown): ConfigLayer {
  if (isLayer(values)) return values;
  throw refusal('invalid', configText, (text) => {
    const causes = isLayer.errors!.map(({ instancePath, keyword, params, message }) => {
      const key = instancePath.slice(1).replaceAll('/', '.') || 'it';
      if (keyword === 'enum') return `${key} ${text.mustBeOneOf(params.allowedValues.join(', '))}`;
      return `${key} ${keyword === 'additionalProperties' ? text.unknownKeys(params.additionalProperty) : message}`;
    });
    return text.invalid(where, plainLine(causes.join('; '), 600));
  });
}
