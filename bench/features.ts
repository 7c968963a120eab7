// The features that no other benchmark times, through each interface, at a usual size and at ten times that.
import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Browser } from 'playwright-core';
import { median } from '../server/model/statistics.js';
import { launchBrowser, openPage, settled } from '../test/support/browser.js';
import { BUILT, type ServerProcess, startServerProcess } from '../test/support/server-process.js';
import { LARGEST_JOB } from './support/fleet-data.js';
import { seedFleet } from './support/seed-fleet.js';

/** Checkpoints in the history, of which one job has a quarter; and records for `run`. */
const SIZES = [100_000, 1_000_000];
const ROUNDS = 3;

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const takenMs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const startedAt = performance.now();
    await work();
    takenMs.push(performance.now() - startedAt);
  }
  return Math.round(median(takenMs)!);
}

function features(server: ServerProcess, browser: Browser, size: number): Record<string, () => Promise<unknown>> {
  const { url, dataDir } = server;
  const job = `/jobs/${LARGEST_JOB}`;
  const http = (path: string, body?: object) => async () => {
    const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const reply = await fetch(url + path, body && post);
    if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
    await reply.arrayBuffer();
  };
  const command = (...args: string[]) =>
    promisify(execFile)(process.execPath, [...BUILT, ...args], { maxBuffer: 2 ** 29 });
  const view = (path: string) => async () => {
    const { page } = await openPage(browser, url + path);
    await settled(page);
    await page.close();
  };
  return {
    'Browser: fleet': view('/'),
    'Browser: History': view(`${job}/history`),
    'Browser: charts of all history': view(`${job}?last=all`),
    'Browser: Advice': view(`${job}/advice`),
    'HTTP: what-if': http(`/api${job}/what-if`, { intervalMs: 30_000 }),
    'HTTP: before and after': http(`/api${job}/comparison`),
    'HTTP: incident report': http(`/api${job}/report`),
    'HTTP: metrics': http('/metrics'),
    "HTTP: Flink's protocol, 1,000 rows": http(`/flink${job}/checkpoints?limit=1000`),
    'HTTP: export': http(`/api${job}/export`),
    'Command: export': () => command('export', LARGEST_JOB, '--data-dir', dataDir),
    'Command: backup': () => command('backup', '--data-dir', dataDir),
    'Command: run ledger': () =>
      command('run', 'ledger', '--records', String(size), '--data-dir', mkdtempSync(join(dataDir, 'run-'))),
  };
}

const table: Record<string, Record<string, number>> = {};
const browser = await launchBrowser();
try {
  for (const size of SIZES) {
    const dataDir = mkdtempSync(join(tmpdir(), 'lens-bench-'));
    seedFleet(dataDir, size);
    const server = await startServerProcess(['--no-samples'], { dataDir });
    try {
      for (const [name, work] of Object.entries(features(server, browser, size))) {
        table[name] = { ...table[name], [`ms at ${size.toLocaleString('en-US')}`]: await medianMs(work) };
      }
    } finally {
      await server.close();
    }
  }
} finally {
  await browser.close();
}
console.table(table);
