import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

/** A run of real Flink with an induced fault: see test/recordings/README.md. */
export interface Recording {
  name: string;
  flinkVersion: string;
  /** Any one of these is right. `none` is a healthy job. */
  causes: string[];
  /** Part of the name of the operator at fault. */
  operator?: string;
}

export interface RecordedReply {
  at: number;
  path: string;
  status: number;
  body: string;
}

const recordingFile = (file: string): string => fileURLToPath(new URL(`../recordings/${file}`, import.meta.url));

const listedIn = (folder: string): Recording[] =>
  readFileSync(recordingFile(`${folder}index.tsv`), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => {
      const [name, flinkVersion, causes, operator] = line.split('\t') as [string, string, string, string];
      return {
        name: folder + name,
        flinkVersion,
        causes: causes.split('|'),
        operator: operator === '-' ? undefined : operator,
      };
    });

export const RECORDINGS = listedIn('');
/** Other magnitudes, time scales and a second job graph. These have no logs. */
export const VARIED_RECORDINGS = listedIn('varied/');

/** The path of the recording's gzipped JobManager log. */
export const recordedLog = (name: string): string => recordingFile(`${name}.log.gz`);

/** Each reply that differed from the one before it on the same path, oldest first. */
export const recordedReplies = (name: string): RecordedReply[] =>
  gunzipSync(readFileSync(recordingFile(`${name}.jsonl.gz`)))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** What each path answered at a moment of the recording; by default, at its end. */
export const repliesAt = (replies: RecordedReply[], moment = Infinity): Map<string, RecordedReply> =>
  new Map(replies.filter(({ at }) => at <= moment).map((reply) => [reply.path, reply]));

export interface Replay {
  url: string;
  /** The end of each round of requests that the recorder made. */
  moments: number[];
  moveTo(moment: number): void;
  close(): Promise<void>;
}

/** Serves a recording on loopback as Flink's REST API, held at its end until it is moved. Timestamps are as recorded. */
export async function replayRecording(name: string): Promise<Replay> {
  const replies = recordedReplies(name);
  let current = repliesAt(replies);
  const server = createServer((request, response) => {
    const path = request.url!.split('?')[0]!.replace(/^\/v1/, '');
    const reply = current.get(path);
    response.writeHead(reply?.status ?? 404, { 'content-type': 'application/json; charset=UTF-8' });
    response.end(reply?.body ?? JSON.stringify({ errors: [`Not found: ${path}`] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const roundStarts = replies.filter(({ path }) => /^\/jobs\/[0-9a-f]{32}$/.test(path)).map(({ at }) => at - 1);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    moments: [...roundStarts.slice(1), replies.at(-1)!.at],
    moveTo(moment) {
      current = repliesAt(replies, moment);
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
