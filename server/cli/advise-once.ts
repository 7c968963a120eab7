import { adviceFor } from '../app/advice.js';
import { openScratchHistory } from '../history/open.js';
import type { Advice } from '../model/advice.js';
import type { SourceEvent } from '../model/events.js';
import type { History } from '../model/history.js';
import type { JobOverview } from '../model/job.js';
import { type Goal, SEVERITIES, type Severity } from '../model/vocabulary.js';
import { adviseCommandText } from '../text/advise-command.js';
import { plainLine } from '../text/format.js';
import { refusal } from '../text/refusal.js';
import { renderAdvice } from './advise-output.js';
import { clusterOfFlag } from './config/clusters.js';
import { language } from './options.js';
import { terminalJson } from './terminal-json.js';

export interface AdviseFlags {
  flink?: string[];
  job?: string;
  goal: Goal;
  maxOutputDelay?: number;
  maxReplay?: number;
  maxTransaction?: number;
  json?: boolean;
  failOn?: Severity;
}

const GATE_EXIT_CODE = 2;
const WIDEST_COLUMNS = 110;

export async function adviseOnce(files: string[], flags: AdviseFlags): Promise<void> {
  const { flink = [], goal, failOn } = flags;
  if (flink.length > 1) throw refusal('invalid', adviseCommandText, (text) => text.oneCluster);
  if (flink.length > 0 === files.length > 0) throw refusal('invalid', adviseCommandText, (text) => text.oneInput);
  const request = {
    goal,
    maxOutputDelayMs: flags.maxOutputDelay,
    maxReplayMs: flags.maxReplay,
    maxTransactionMs: flags.maxTransaction,
  };

  const history = await openScratchHistory();
  try {
    await (flink[0] === undefined ? readFiles(history, files) : history.record(await readCluster(flink[0])));
    const jobs = chosen(await history.jobs(), flags.job);
    // A gate that has looked at nothing must not pass.
    if (jobs.length === 0 && failOn) throw refusal('not-found', adviseCommandText, (text) => text.noJobs);
    const all = await Promise.all(jobs.map(({ id }) => adviceFor(history, id, request, language)));
    all.sort((a, b) => rankOf(a) - rankOf(b));
    process.stdout.write(flags.json ? `${terminalJson({ jobs: all })}\n` : asText(all));
    if (failOn) gate(all, failOn);
  } finally {
    await history.close();
  }
}

async function readCluster(flag: string): Promise<SourceEvent[]> {
  const { readClusterOnce } = await import('../flink/read-once.js');
  return readClusterOnce(clusterOfFlag(flag, process.env));
}

async function readFiles(history: History, paths: string[]): Promise<void> {
  const { importFiles } = await import('../app/import-files.js');
  const files = paths.map((path) => ({ path, name: path }));
  await importFiles((events) => history.record(events), files, { allowConfig: true });
}

function chosen(jobs: JobOverview[], wanted: string | undefined): JobOverview[] {
  if (wanted === undefined) return jobs;
  const matching = jobs.filter(({ id, name, flinkJobId }) => [id, name, flinkJobId].includes(wanted));
  if (matching.length > 0) return matching;
  const names = plainLine(jobs.map(({ name }) => name).join(', '), 600);
  throw refusal('not-found', adviseCommandText, (text) =>
    jobs.length === 0 ? text.noJobs : text.noSuchJob(plainLine(wanted), names),
  );
}

/** Lower is worse. */
const rankOf = ({ findings }: Advice): number =>
  Math.min(SEVERITIES.length, ...findings.map(({ severity }) => SEVERITIES.indexOf(severity)));

function asText(all: Advice[]): string {
  if (all.length === 0) return `${adviseCommandText[language].noJobs}\n`;
  const { stdout } = process;
  const columns = Math.min(stdout.columns || WIDEST_COLUMNS, WIDEST_COLUMNS);
  const terminal = { columns, colors: stdout.isTTY && stdout.hasColors(), language };
  return all.map((advice) => renderAdvice(advice, terminal)).join('\n\n');
}

function gate(all: Advice[], severity: Severity): void {
  const failing = all.filter((advice) => rankOf(advice) <= SEVERITIES.indexOf(severity));
  if (failing.length === 0) return;
  console.error(adviseCommandText[language].gateFailed(failing.length, severity));
  process.exitCode = GATE_EXIT_CODE;
}
