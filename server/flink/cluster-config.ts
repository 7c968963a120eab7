import Type, { type Static } from 'typebox';
import { flag, words } from '../model/fields.js';

/** One Flink cluster to watch, as the config file, the flags and the environment give it. */
export const ClusterConfig = Type.Object(
  {
    name: Type.String({ minLength: 1, maxLength: 100 }),
    url: Type.String({ description: "The JobManager's REST address. It may hold a base path and user:password@" }),
    username: words('For basic authentication'),
    password: words('For basic authentication'),
    token: words('A bearer token'),
    caFile: words('PEM file of the authorities to trust for this cluster'),
    certFile: words('PEM file of the client certificate'),
    keyFile: words("PEM file of the client certificate's key"),
    keyPassphrase: words('Where that key is encrypted'),
    requestBudget: Type.Optional(
      Type.Integer({ minimum: 1, maximum: 10_000, description: 'The most requests a second; 300 by default' }),
    ),
    timeoutMs: Type.Optional(
      Type.Integer({ minimum: 100, maximum: 600_000, description: 'For one whole reply; 10,000 by default' }),
    ),
    allowTriggers: flag('Lets the page and the API trigger checkpoints and savepoints'),
  },
  { additionalProperties: false },
);
export type ClusterConfig = Static<typeof ClusterConfig>;
