import type { Barrier } from '../protocol/messages.js';
import { hashKey, ownerOfHash } from '../state/key-groups.js';
import { copyWords } from '../state/rows.js';
import type { Channel } from './channel.js';

/** A subtask's channels to each subtask of the next step. The last step has none. */
export class Outputs {
  records = 0;

  constructor(
    private readonly channels: Channel[],
    private readonly keyWords: number,
  ) {}

  /** How many records can be sent, whatever their keys. As in Flink, one full channel stops the subtask. */
  room(): number {
    let room = Number.POSITIVE_INFINITY;
    for (const channel of this.channels) room = Math.min(room, channel.room());
    return room;
  }

  send(words: Int32Array, at: number): void {
    const { channels } = this;
    if (channels.length === 0) return;
    const channel = channels[ownerOfHash(hashKey(words, at, this.keyWords), channels.length)]!;
    copyWords(words, at, channel.memory.words, channel.wordAt(channel.position), channel.recordWords);
    channel.position = (channel.position + 1) | 0;
    this.records++;
  }

  publish(): void {
    for (const channel of this.channels) channel.publish();
  }

  broadcast(barrier: Barrier): void {
    for (const channel of this.channels) channel.sendBarrier(barrier);
  }
}
