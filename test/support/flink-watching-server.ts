import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** The real `serve` in a process of its own, watching one cluster. `program` is what follows `node`. */
export async function startWatchingServer(program: string[], flinkUrl: string, dataDir: string, flags: string[] = []) {
  const args = [...program, 'serve', '--port', '0', '--data-dir', dataDir, '--flink', `lab=${flinkUrl}`, ...flags];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const closed = once(child, 'close');
  const [line] = await Promise.race([once(child.stdout, 'data'), closed]);
  if (child.exitCode !== null) throw new Error(`The server did not start:\n${log}`);
  const url = String(line).trim().replace(/\/$/, '');
  return {
    pid: child.pid!,
    /** The JSON of an API path; a POST where there is a body. */
    async api(path: string, body?: object): Promise<ReturnType<typeof JSON.parse>> {
      const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
      return (await fetch(`${url}/api${path}`, body && post)).json();
    },
    async kill() {
      child.kill('SIGKILL');
      await closed;
    },
  };
}
