import type { SavedFile } from '../saved-file.js';
import { blocksOf } from './blocks.js';
import type { Anchor } from './clock.js';
import { kept } from './kept.js';
import { LogScanner } from './scanner.js';

export interface SurveyedLog {
  file: SavedFile;
  /** The line of its first entry, up to the message. */
  firstHead?: string;
  firstTrigger?: Anchor & { flinkJobId: string };
}

const FLINK_LINE = /\b(?:DEBUG|INFO|WARN|ERROR)\b[^\n]{0,200}?\b(?:org\.apache\.flink|o\.a\.f(?:link)?)\.[a-z]/;

/**
 * Reads a log as far as its first trigger line, which gives the time zone of the lines before it and the log's place
 * among rotated ones. Gives nothing for a file that Flink did not write.
 */
export async function surveyLog(file: SavedFile): Promise<SurveyedLog | undefined> {
  const log: SurveyedLog = { file };
  let fromFlink = false;
  const scanner = new LogScanner(({ kind, fields, head }) => {
    log.firstHead ??= kept(head);
    fromFlink ||= /[0-9a-f]{32}/.test(fields.join());
    if (kind !== 'triggered') return;
    log.firstTrigger ??= { head: kept(head), epochMs: Number(fields[3]), flinkJobId: kept(fields[4]!) };
  });
  for await (const block of blocksOf(file)) {
    scanner.scan(block);
    if (log.firstTrigger) return log;
    fromFlink ||= FLINK_LINE.test(block);
  }
  scanner.end();
  return fromFlink ? log : undefined;
}
