import type { RunEvent, SourceEvent } from '../../model/events.js';
import { FILES_SOURCE } from '../../model/vocabulary.js';
import { fileRefusal } from '../../text/files.js';
import type { SavedConfig } from './config-file.js';
import type { EventSink } from './event-sink.js';
import { MAX_FILES, MAX_JSON_LENGTH } from './limits.js';
import { readLogs } from './log/read-logs.js';
import type { SurveyedLog } from './log/survey.js';
import { madeUpJobId } from './made-up-job-id.js';
import { Openings } from './openings.js';
import { recognise } from './recognise.js';
import { readReplies, type SavedReply } from './rest/read-replies.js';
import { type SavedFile, sizeOf } from './saved-file.js';

export interface ReadOptions {
  /** Takes files that hold settings and no history. They can be reviewed, but there is nothing in them to store. */
  allowConfig?: boolean;
  /** Told what share of the logs' bytes has been read, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/**
 * Reads saved files of any kinds, given in any order. It returns the events that open the runs, which must be
 * recorded before those given to `add`. If it throws, none of them may be recorded.
 */
export async function readFiles(
  files: readonly SavedFile[],
  add: (event: SourceEvent) => void,
  { allowConfig = false, onProgress }: ReadOptions = {},
): Promise<RunEvent[]> {
  if (files.length > MAX_FILES) throw fileRefusal('too-large', (t) => t.tooManyFiles(MAX_FILES));
  const opened = new Openings();
  const sink: EventSink = { open: (event) => opened.add(event), add };
  const { logs, replies, configs } = await sortOut(files, sink, allowConfig);
  await readLogs(logs, sink, await progressOf(logs, onProgress));
  readReplies(replies, sink, { others: opened.list(), undatedAt: allowConfig ? Date.now() : undefined });
  const openings = opened.list();
  applyConfigs(configs, openings);
  if (openings.length === 0) throw fileRefusal('invalid', (t) => t.nothingFound(files.map((file) => file.name)));
  return openings;
}

/** An archive is complete in itself, so it is read at once and not held. */
async function sortOut(
  files: readonly SavedFile[],
  sink: EventSink,
  allowConfig: boolean,
): Promise<{ logs: SurveyedLog[]; replies: SavedReply[]; configs: SavedConfig[] }> {
  const sorted = { logs: [] as SurveyedLog[], replies: [] as SavedReply[], configs: [] as SavedConfig[] };
  let repliesLength = 0;
  for (const file of files) {
    for (const content of await recognise(file)) {
      if (content.kind === 'archive') readReplies(content.replies, sink);
      else if (content.kind === 'log') sorted.logs.push(content.log);
      else if (content.kind === 'reply') {
        sorted.replies.push(content.reply);
        repliesLength += content.length;
      } else if (allowConfig) sorted.configs.push(content.config);
      else throw fileRefusal('invalid', (t) => t.configOnly(file.name));
    }
    if (repliesLength > MAX_JSON_LENGTH) throw fileRefusal('too-large', (t) => t.tooManyReplies(MAX_JSON_LENGTH));
  }
  return sorted;
}

async function progressOf(
  logs: readonly SurveyedLog[],
  onProgress: ReadOptions['onProgress'],
): Promise<(file: SavedFile, bytes: number) => void> {
  const sizes = logs.map(({ file }) => sizeOf(file));
  const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
  const readOf = new Map<SavedFile, number>();
  let readBytes = 0;
  return (file, bytes) => {
    readBytes += bytes - (readOf.get(file) ?? 0);
    readOf.set(file, bytes);
    onProgress?.(Math.min(readBytes / totalBytes, 1));
  };
}

/** One configuration given with one job is that job's, and fills what its other files leave unknown. */
function applyConfigs(configs: readonly SavedConfig[], openings: RunEvent[]): void {
  const [config] = configs;
  if (config && configs.length === 1 && new Set(openings.map(({ run }) => run.flinkJobId)).size === 1) {
    const stated = Object.assign({}, ...openings.map((opening) => opening.settings));
    const unstated = Object.fromEntries(Object.entries(config.settings).filter(([field]) => !(field in stated)));
    for (const opening of openings) opening.settings = { ...opening.settings, ...unstated };
    if (openings.every((opening) => !opening.flinkVersion)) openings[0]!.flinkVersion = config.flinkVersion;
    return;
  }
  for (const [index, each] of configs.entries()) {
    const namesakes = configs.slice(0, index).filter((other) => other.name === each.name).length;
    const name = namesakes > 0 ? `${each.name} (${namesakes + 1})` : each.name;
    openings.push({
      ...each,
      kind: 'run',
      run: { source: FILES_SOURCE, flinkJobId: madeUpJobId(name) },
      observedAt: Date.now(),
      name,
    });
  }
}
