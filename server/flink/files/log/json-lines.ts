import { type Fields, fieldsOf, wholeOf } from '../../replies/json.js';
import { parsedOrNothing } from '../json-text.js';

// The names that Docker, Log4j's JSON layouts, Logstash's encoder and Elastic's schema give to the same things.
const MESSAGE = ['log', 'message', 'msg'];
const TIME = ['@timestamp', 'timestamp', 'time', 'timeMillis'];
const TRACE = ['stack_trace', 'error.stack_trace', 'stacktrace', 'exception'];

const JSON_LINE = /\{"[^\n]*/g;
/** An object starts its line, or follows a container's prefix. */
const PREFIX = /^(?:[^\s|]{1,120} *\|\S{0,8} |\[pod\/\S+\] |\d{4}-\S+ (?:std(?:out|err) F )?){0,2}$/;

/** Rewrites the lines that a JSON layout or Docker's json-file driver wrote as the plain lines that they stand for. */
export function plainLines(block: string): string {
  if (!block.includes('{"')) return block;
  return block.replace(JSON_LINE, (json: string, index: number) => {
    const prefix = block.slice(block.lastIndexOf('\n', index) + 1, index);
    return (prefix.length < 400 && PREFIX.test(prefix) && plainLine(json)) || json;
  });
}

/** Nothing for text that is not one log record. */
export function plainLine(json: string): string | undefined {
  const record = fieldsOf(parsedOrNothing(json));
  const message = textIn(record, MESSAGE);
  if (message === undefined) return undefined;
  const stamp = stampIn(record);
  // Docker's records hold a line as Flink laid it out, which may be one of a stack trace.
  if ('log' in record) return `${stamp} ${message.trimEnd()}`;
  const trace = textIn(record, TRACE) ?? textIn(fieldsOf(record.exception), TRACE);
  return `${stamp} INFO - ${message}${trace ? `\n${trace}` : ''}`;
}

const textIn = (record: Fields, names: string[]): string | undefined =>
  names.map((name) => record[name]).find((value) => typeof value === 'string');

function stampIn(record: Fields): string {
  const instant = fieldsOf(record.instant);
  const time =
    TIME.map((name) => record[name]).find(Boolean) ??
    (wholeOf(instant.epochSecond) ?? Number.NaN) * 1e3 + (wholeOf(instant.nanoOfSecond) ?? 0) / 1e6;
  return typeof time === 'string' ? time : (typeof time === 'number' && new Date(time).toJSON()) || '';
}
