import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { compileJobs, installFlink, JOB_SOURCES } from './flink-install.js';

export interface FlinkOptions {
  version: string;
  /** `key=value`: Flink's options, and the knobs listed in flink-job/LabJob.java. */
  args?: string[];
  /** A class that takes such arguments and starts a cluster. LabJob by default. */
  mainClass?: string;
  /** Java files to compile beside those in flink-job/. */
  sources?: string[];
  /** A free one by default. */
  port?: number;
  /** Where checkpoints go. By default a new folder, which `stop` removes. */
  stateDir?: string;
  jvmOptions?: string[];
}

export interface RunningFlink {
  url: string;
  port: number;
  pid: number;
  stateDir: string;
  jobId: string;
  /** All that it has logged so far. */
  log(): string;
  /** The JSON of a REST path. */
  get(path: string): Promise<ReturnType<typeof JSON.parse>>;
  /** Kills it, as a crash would. */
  stop(): Promise<void>;
}

/** For runs that care how soon Flink is up, and not how fast it then goes. */
export const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

const START_TIMEOUT_MS = 180_000;
const OPENED_PACKAGES = ['lang', 'util', 'util.concurrent', 'util.concurrent.atomic', 'io', 'nio', 'net'];

/** What goes between `java` and a main class to run it with this Flink. */
async function javaArguments(version: string, sources?: string[]) {
  const classPath = [await compileJobs(version, sources), JOB_SOURCES, join(await installFlink(version), 'lib', '*')];
  return [
    '-Xmx3g',
    ...OPENED_PACKAGES.map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`),
    `-Dlog4j.configurationFile=${join(JOB_SOURCES, 'log4j2.properties')}`,
    '-cp',
    classPath.join(delimiter),
  ];
}

/** A real Flink in one process, with its REST API on loopback. Resolves once its job is running. */
export async function startFlink(options: FlinkOptions): Promise<RunningFlink> {
  const { version, args = [], mainClass = 'LabJob', jvmOptions = [] } = options;
  const java = await javaArguments(version, options.sources);
  const scratch = await mkdtemp(join(tmpdir(), 'flink-run-'));
  const stateDir = options.stateDir ?? join(scratch, 'state');
  const placement = [`rest.port=${options.port ?? 0}`, `state.checkpoints.dir=lab://${stateDir}`];
  const command = [...java, `-Djava.io.tmpdir=${scratch}`, ...jvmOptions, mainClass, ...placement, ...args];
  const child = spawn('java', command, { stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (log += text));

  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  async function stop() {
    process.off('exit', kill);
    kill();
    await closed;
    await rm(scratch, { recursive: true, force: true });
  }

  const deadline = Date.now() + START_TIMEOUT_MS;
  async function logged(pattern: RegExp) {
    while (!pattern.test(log)) {
      if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
        await stop();
        throw new Error(`Flink ${version} did not start. Its log ends:\n${log.slice(-4000)}`);
      }
      await sleep(50);
    }
    return pattern.exec(log)![1]!;
  }

  // The log is watched, since asking for the job would leave a stale answer in Flink's caches.
  const port = Number(await logged(/Rest endpoint listening at \S+:(\d+)\s/));
  const jobId = await logged(/\(([0-9a-f]{32})\) switched from state CREATED to RUNNING/);
  const url = `http://127.0.0.1:${port}`;
  const get = async (path: string) => (await fetch(url + path)).json();
  return { url, port, pid: child.pid!, stateDir, jobId, log: () => log, get, stop };
}
