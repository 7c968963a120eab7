import { historyFile, lockDataDir } from '../app/data-dir.js';
import { type BoundedRequest, startBoundedRun } from '../engine/bounded-run.js';
import type { Job } from '../engine/job.js';
import { settingsOf } from '../engine/job-settings.js';
import type { JobRun } from '../engine/protocol/job-run.js';
import { snapshotDirectory } from '../engine/starting-point.js';
import { asRefusal } from '../engine/storage/files.js';
import { JobStore } from '../engine/storage/job-store.js';
import { localDisk } from '../engine/storage/local-disk.js';
import { advanceClockTo } from '../engine/threads/clock.js';
import { realPorts } from '../engine/threads/ports.js';
import { openHistory } from '../history/open.js';
import type { SourceEvent } from '../model/events.js';
import type { History } from '../model/history.js';
import type { Log } from '../model/source.js';
import { ENGINE_SOURCE } from '../model/vocabulary.js';
import { SAMPLE_JOBS } from '../samples/index.js';
import { engineText } from '../text/engine.js';
import { formatBytes, formatCount, formatDuration, plainLine } from '../text/format.js';
import { refusal, textOfError } from '../text/refusal.js';
import { language } from './options.js';

const INTERRUPTED = 130;
const text = engineText[language];

const toStandardError = ({ err }: { err?: Error }, message: string): void =>
  console.error(`${message}: ${err?.message}`);
const log: Log = { debug: toStandardError, info: toStandardError, warn: toStandardError, error: toStandardError };

/** Gives the exit code. */
export async function runSample(name: string, dataDir: string, request: BoundedRequest): Promise<number> {
  const job = SAMPLE_JOBS.find((sample) => sample.name === name);
  const names = SAMPLE_JOBS.map((sample) => sample.name).join(', ');
  if (!job) throw refusal('not-found', engineText, (t) => t.unknownJob(name, names));
  // A bad setting is refused before the data directory is so much as made.
  settingsOf(job, request.options);
  const unlock = lockDataDir(dataDir);
  try {
    const history = await openHistory(historyFile(dataDir));
    return await runRecorded(job, dataDir, request, history).finally(() => history.close());
  } finally {
    unlock();
  }
}

async function runRecorded(job: Job, dataDir: string, request: BoundedRequest, history: History): Promise<number> {
  let run: JobRun | undefined;
  let problem: string | undefined;
  const emit = async (events: SourceEvent[]): Promise<void> => {
    try {
      await history.record(events);
      problem = undefined;
    } catch (error) {
      const cause = textOfError(error as Error)[language];
      if (cause !== problem) console.error(cause);
      problem = cause;
      throw error;
    }
  };
  const recording = realPorts(job, { emit, log });
  const ports = {
    ...recording,
    emit(events: SourceEvent[]): void {
      for (const line of events.flatMap((event) => progressLine(event, run) ?? [])) console.error(line);
      recording.emit(events);
    },
  };
  const store = new JobStore({ disk: localDisk, dataDir, job, lineage: 'run' });
  const known = (await history.knownRuns(ENGINE_SOURCE)).find(({ name }) => name === job.name);
  advanceClockTo(known?.observedAt ?? 0);
  const from = request.from === undefined ? undefined : snapshotDirectory(request.from);
  try {
    run = await startBoundedRun(ports, store, { ...request, from, known });
    const suspend = (): unknown => run?.end('SUSPENDED');
    process.on('SIGINT', suspend).on('SIGTERM', suspend);
    await run?.done;
    return conclude(store, run);
  } catch (error) {
    throw asRefusal(error);
  } finally {
    await ports.close();
  }
}

function conclude({ place: { job }, record, outputDirectory }: JobStore, run: JobRun | undefined): number {
  if (run?.state === 'FAILED') {
    throw refusal('unavailable', engineText, (t) => t.failed(job.name, reasonOf(run.lastFailure?.stackTrace ?? '')));
  }
  if (run?.state === 'SUSPENDED') {
    console.error(text.suspended(job.name));
    return INTERRUPTED;
  }
  console.log((run ? text.finished : text.alreadyFinished)(job.name, formatCount(record.recordLimit!)));
  if (job.sink) console.log(text.outputIn(outputDirectory));
  return 0;
}

/** An exception's message and causes, without its stack. */
const reasonOf = (stackTrace: string): string => plainLine(stackTrace.split('\n    at ')[0]!, 2000);

function progressLine(event: SourceEvent, run: JobRun | undefined): string | undefined {
  if (event.kind === 'incident') {
    const { incident } = event;
    if (incident.kind === 'exception') return reasonOf(incident.stackTrace);
    return incident.kind === 'restore' ? text.restored(incident.path!) : undefined;
  }
  if (event.kind === 'load') {
    const { records, recordsPerSecond } = run!.figures;
    return recordsPerSecond === undefined
      ? undefined
      : text.progress(formatCount(records!), formatCount(recordsPerSecond));
  }
  if (event.kind !== 'checkpoint' || !event.checkpoint.operators || event.checkpoint.lateAcks) return undefined;
  const { id, status, failure, endToEndDuration, checkpointedSize } = event.checkpoint;
  if (failure) return text.checkpointFailed(id, failure.cause ?? failure.message!);
  if (status === 'IN_PROGRESS') return undefined;
  return text.checkpointCompleted(id, formatDuration(endToEndDuration!, language), formatBytes(checkpointedSize!));
}
