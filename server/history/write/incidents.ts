import type { Incident } from '../../model/incident.js';
import { overlay } from '../../model/merge.js';
import type { RunHead } from '../store/runs.js';
import type { Store } from '../store/store.js';

const INCIDENTS_PER_KIND = 2000;
const STACK_TRACE_CHARACTERS = 16_000;
/** A log line is written a moment after the time that Flink reports for the same event. */
const FILE_TIME_SLACK_MS = 500;

type PointIncident = Exclude<Incident, { kind: 'gap' }>;

function subjectOf(incident: PointIncident): string {
  switch (incident.kind) {
    case 'restore':
      return String(incident.checkpointId);
    case 'exception':
      return incident.name;
    case 'state':
      return incident.state;
    case 'trigger-failure':
      return incident.reason;
    case 'fault':
      return `${incident.fault} ${incident.on}`;
  }
}

/** Keeps the start and the end, where the root cause is. */
function shortened(incident: PointIncident): PointIncident {
  if (incident.kind !== 'exception' || incident.stackTrace.length <= STACK_TRACE_CHARACTERS) return incident;
  const half = STACK_TRACE_CHARACTERS / 2;
  return { ...incident, stackTrace: `${incident.stackTrace.slice(0, half)}\n…\n${incident.stackTrace.slice(-half)}` };
}

/** Returns whether it changed anything. */
export function recordIncident(store: Store, run: RunHead, reported: PointIncident, fromFile: boolean): boolean {
  const incident = shortened(reported);
  const { kind, timestamp } = incident;
  const subject = subjectOf(incident);
  const held = store.row<{ rowid: number; incident: string }>(
    `SELECT rowid, incident FROM incidents
     WHERE job = @job AND kind = @kind AND happened_at BETWEEN @timestamp - @slack AND @timestamp + @slack
       AND run = @run AND subject = @subject
       AND (happened_at = @timestamp OR from_file != @fromFile OR (@fromFile AND kind IN ('exception', 'restore')))
     ORDER BY abs(happened_at - @timestamp) LIMIT 1`,
    { job: run.job, run: run.run, kind, timestamp, subject, slack: FILE_TIME_SLACK_MS, fromFile: Number(fromFile) },
  );
  if (!held) {
    const values = [run.job, kind, timestamp, run.run, subject, Number(fromFile), JSON.stringify(incident)];
    return store.run('INSERT INTO incidents VALUES (?, ?, ?, ?, ?, ?, ?)', values) > 0;
  }
  const known: PointIncident = JSON.parse(held.incident);
  const merged = JSON.stringify(
    overlay(known, fromFile ? overlay(incident, known) : { ...incident, timestamp: undefined }),
  );
  return (
    merged !== held.incident && store.run('UPDATE incidents SET incident = ? WHERE rowid = ?', merged, held.rowid) > 0
  );
}

export function dropOldestIncidents(store: Store, job: number, kind: PointIncident['kind']): void {
  store.run(
    `DELETE FROM incidents WHERE job = ? AND kind = ? ORDER BY happened_at DESC LIMIT -1 OFFSET ${INCIDENTS_PER_KIND}`,
    job,
    kind,
  );
}
