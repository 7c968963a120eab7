import { expect, test } from 'vitest';
import { allocateChannel, Channel } from '../../server/engine/channels/channel.js';
import { Outputs } from '../../server/engine/channels/outputs.js';
import { InputGate } from '../../server/engine/protocol/input-gate.js';

const barrier = (id, fields = {}) => ({
  id,
  triggerTimestamp: 0,
  baseId: 0,
  oldestPendingId: 0,
  unalignAt: Infinity,
  isSavepoint: 0,
  ...fields,
});

/** Two senders of one-number records, and a receiver that writes down what it sees. */
function wiring({ exactlyOnce = true } = {}) {
  const buffers = [allocateChannel(4, 2), allocateChannel(4, 2)];
  const clock = { time: 0, now: () => clock.time, monotonic: () => clock.time, after: () => () => {} };
  const seen: (number | string)[] = [];
  const alignments = [];
  const gate = new InputGate(
    buffers.map((buffer) => new Channel(buffer, 2)),
    exactlyOnce,
    clock,
    {
      snapshot: (alignment) => alignments.push(alignment) && seen.push(`snapshot ${alignment.barrier.id}`),
      subsumed: (id) => seen.push(`subsumed ${id}`),
    },
  );
  const senders = buffers.map((buffer) => {
    const outputs = new Outputs([new Channel(buffer, 2)], 2);
    const send = (...items) => {
      for (const item of items) {
        if (typeof item === 'number') outputs.send(Int32Array.of(item, 0), 0);
        else outputs.broadcast(item);
        outputs.publish();
      }
    };
    return Object.assign(send, { room: () => outputs.room() });
  });
  const poll = () => {
    while (gate.poll());
  };
  const drain = () => {
    for (poll(); gate.next(); poll()) {
      const { channel } = gate.next()!;
      seen.push(channel.memory.words[channel.wordAt(channel.position)]!);
      gate.consumed(channel, 1);
    }
    return seen.splice(0);
  };
  return { left: senders[0]!, right: senders[1]!, clock, alignments, poll, drain };
}

const numbersIn = (runs: Int32Array[]) => runs.flatMap((run) => [...run].filter((_, word) => word % 2 === 0));

test('a full channel has no room until its reader has read', () => {
  const { left, drain } = wiring();
  left(1, 2, 3, 4);
  expect(left.room()).toBe(0);
  expect(drain()).toEqual([1, 2, 3, 4]);
  expect(left.room()).toBe(4);
});

test('positions wrap around at 32 bits', () => {
  const buffer = allocateChannel(4, 2);
  const [writer, reader] = [new Channel(buffer, 2), new Channel(buffer, 2)];
  writer.position = 2 ** 31 - 2;
  reader.release(writer.position);
  const outputs = new Outputs([writer], 2);
  for (const value of [1, 2, 3]) outputs.send(Int32Array.of(value, 0), 0);
  outputs.publish();
  expect(writer.room()).toBe(1);
  expect(numbersIn(reader.copy(reader.position, reader.written()))).toEqual([1, 2, 3]);
});

test('aligned: a channel is held from its barrier until the last, and the wait is measured', () => {
  const { left, right, clock, alignments, drain } = wiring();
  clock.time = 30;
  left(1, barrier(1), 2);
  expect(drain()).toEqual([1]);
  clock.time = 100;
  right(3, barrier(1));
  expect(drain()).toEqual([3, 'snapshot 1', 2]);
  expect(alignments).toMatchObject([{ startDelay: 30, durationMs: 70, processedBytes: 8 }]);
});

test('at least once: nothing is held', () => {
  const { left, right, drain } = wiring({ exactlyOnce: false });
  left(1, barrier(1), 2, barrier(2));
  expect(drain()).toEqual([1, 2]);
  right(barrier(1), barrier(2));
  expect(drain()).toEqual(['snapshot 1', 'snapshot 2']);
});

test('unaligned: the snapshot comes first, and every record ahead of a barrier is saved', async () => {
  const { left, right, alignments, drain } = wiring();
  const unaligned = barrier(1, { unalignAt: 0 });
  left(1, 2, unaligned, 9);
  right(3);
  expect(drain()).toEqual(['snapshot 1', 1, 3, 2, 9]);
  right(4, unaligned, 8);
  drain();
  expect(numbersIn(await alignments[0].inFlight)).toEqual([1, 2, 3, 4]);
});

test('with an aligned timeout, a checkpoint turns unaligned that long after its trigger', async () => {
  const { left, right, clock, alignments, poll } = wiring();
  left(barrier(1, { unalignAt: 50 }));
  right(7, barrier(1, { unalignAt: 50 }));
  clock.time = 49;
  poll();
  expect(alignments).toEqual([]);
  clock.time = 50;
  poll();
  expect(numbersIn(await alignments[0].inFlight)).toEqual([7]);
});

test('a newer barrier ends an alignment whose other barrier never came', () => {
  const { left, right, drain } = wiring();
  left(barrier(1), 1, barrier(2));
  right(barrier(2));
  expect(drain()).toEqual(['subsumed 1', 1, 'snapshot 2']);
});

test('barriers of checkpoints that have ended are passed over, and too many for a hung reader harm nothing', () => {
  const { left, right, drain } = wiring();
  for (let id = 1; id <= 100; id++) for (const send of [left, right]) send(barrier(id, { oldestPendingId: id }));
  expect(drain()).toEqual(['snapshot 64']);
  for (const send of [left, right]) send(barrier(101, { oldestPendingId: 101 }));
  expect(drain()).toEqual(['snapshot 101']);
});
