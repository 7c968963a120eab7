// try-installed.mjs PROGRAM: in the current folder, serves the page, sees a checkpoint complete, and runs the ledger.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const [program] = process.argv.slice(2);
const server = spawn(program, ['--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'], timeout: 120_000 });
const exited = once(server, 'exit');
try {
  const url = String((await Promise.race([once(server.stdout, 'data'), exited]))[0]).trim();
  const script = /src="\.\/(assets\/[^"]+)"/.exec(await (await fetch(url)).text())[1];
  assert.equal((await fetch(`${url}/${script}`)).status, 200);
  const completed = `${url}/api/jobs/unique-visitors/checkpoints?status=COMPLETED`;
  while (!(await (await fetch(completed)).json()).checkpoints?.length) await sleep(250);
} finally {
  server.kill('SIGINT');
}
assert.deepEqual(await exited, [0, null]);
assert.match(String(execFileSync(program, ['export', 'unique-visitors'])), /COMPLETED/);

execFileSync(program, ['run', 'ledger', '--records', '1000', '--data-dir', 'once']);
const committed = readdirSync('once/output/ledger').filter((file) => file.endsWith('.jsonl'));
const lines = committed.map((file) => readFileSync(`once/output/ledger/${file}`, 'utf8')).join('');
assert.equal(lines.trim().split('\n').length, 1000);
