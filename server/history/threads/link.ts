import type { MessagePort, Worker } from 'node:worker_threads';
import { type Endpoint, transferHandlers } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { Refusal } from '../../text/refusal.js';

// Comlink carries only an error's name, message and stack, so a refusal would lose its kind and its translations.
const thrown = transferHandlers.get('throw')!;
transferHandlers.set('throw', {
  canHandle: thrown.canHandle,
  serialize(wrapped) {
    const { value } = wrapped as { value: unknown };
    return value instanceof Refusal ? [{ refused: [value.kind, value.text] }, []] : thrown.serialize(wrapped);
  },
  deserialize(sent) {
    const { refused } = sent as { refused?: ConstructorParameters<typeof Refusal> };
    if (refused) throw new Refusal(...refused);
    return thrown.deserialize(sent);
  },
});

// The adapter's types describe a default export, but the module is the function itself.
export const endpointOf = nodeEndpoint as unknown as (port: MessagePort | Worker) => Endpoint;
