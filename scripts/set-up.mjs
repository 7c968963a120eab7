// Runs before `npm start` and `npm test`: installs and builds whatever is missing or out of date.
// It is plain JavaScript because on a fresh clone nothing that reads TypeScript is there yet.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const SOURCES = ['server', 'web', 'docs'];

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(...args) {
  // Standard output is kept for the program's results.
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// SQLite's addon is built for one major version of Node, and stops loading after a switch to another.
const sqliteLoads = () =>
  spawnSync(process.execPath, ['-e', "new (require('better-sqlite3'))(':memory:')"]).status === 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json') || !sqliteLoads()) {
  console.error('Installing dependencies. This happens once.');
  npm('ci', '--include=dev', '--no-audit', '--no-fund');
}

const builtAt = Math.min(changedAt('dist/server/cli/main.js'), changedAt('dist/web/index.html'));
const isNewer = (dir) => readdirSync(dir, { recursive: true }).some((file) => changedAt(join(dir, file)) > builtAt);
if (SOURCES.some(isNewer)) npm('run', 'build');
