import type { Onset } from '../model/advice.js';
import { parseCheckpointKey } from '../model/checkpoint-key.js';
import { catalogue, type Language } from './catalogue.js';
import { formatDuration } from './format.js';

const onsetText = catalogue(
  {
    began: (time: string, orEarlier: boolean, sign: string) =>
      `The trouble began at ${time}${orEarlier ? ' or earlier' : ''}, when ${sign}.`,
    slow: (id: number, duration: string, usual: string) =>
      `checkpoint ${id} took ${duration} against the usual ${usual}`,
    failure: (id: number) => `checkpoint ${id} was triggered and went on to fail`,
    exception: 'the job went down with an exception',
  },
  {
    began: (time, orEarlier, sign) => `问题始于 ${time}${orEarlier ? ' 或更早' : ''}：${sign}。`,
    slow: (id, duration, usual) => `检查点 ${id} 耗时 ${duration}，而此前通常为 ${usual}`,
    failure: (id) => `此时触发的检查点 ${id} 失败了`,
    exception: '作业因异常而发生故障',
  },
);

/** `time` is the onset's own, as its reader sees times. */
export function wordOnset(onset: Onset, time: string, language: Language): string {
  const text = onsetText[language];
  const { sign, checkpoint, durationMs = 0, usualMs = 0, orEarlier = false } = onset;
  if (checkpoint === undefined) return text.began(time, orEarlier, text.exception);
  const { id } = parseCheckpointKey(checkpoint);
  const slow = text.slow(id, formatDuration(durationMs, language), formatDuration(usualMs, language));
  return text.began(time, orEarlier, sign === 'slow' ? slow : text.failure(id));
}
