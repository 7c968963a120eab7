import type { IncidentOf } from '../../model/incident.js';
import { type Fields, fieldsOf, known, listOf, textOf, timeOf } from './json.js';

/** `/jobs/:id/exceptions`, oldest first. */
export function readExceptions(json: unknown): IncidentOf<'exception'>[] | undefined {
  const reply = fieldsOf(json);
  const { entries } = fieldsOf(reply.exceptionHistory);
  if (Array.isArray(entries)) return listOf(entries, readEntry).sort((one, other) => one.timestamp - other.timestamp);
  if (!('root-exception' in reply)) return undefined;
  return listOf([{ stacktrace: reply['root-exception'], timestamp: reply.timestamp }], readEntry);
}

function readEntry(fields: Fields): IncidentOf<'exception'> | undefined {
  const timestamp = timeOf(fields.timestamp);
  const stackTrace = textOf(fields.stacktrace);
  if (timestamp === undefined || stackTrace === undefined) return undefined;
  const name = textOf(fields.exceptionName) ?? stackTrace.split(/[:\s]/, 1)[0]!;
  return known({ kind: 'exception', timestamp, name, stackTrace, task: textOf(fields.taskName) });
}
