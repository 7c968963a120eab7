// The page's speed, on the built server: first load beside Flink's own Checkpoints tab on the same job, the time from a
// checkpoint's last acknowledgement to its row on screen, and the browser's memory under a stream of checkpoints.
// About 3 minutes; name parts (load, push, memory) to run only those.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import type { CheckpointPage } from '../server/model/queries.js';
import { median, statisticsOf } from '../server/model/statistics.js';
import { jobUrl, launchBrowser, WIDE } from '../test/support/browser.js';
import { startFlink } from '../test/support/flink.js';
import { checkpointFast, startServerProcess } from '../test/support/server-process.js';

interface Result {
  measure: string;
  measured: string;
  target: string;
  met?: boolean;
}

const LOADS = 5;
/** As many as the Overview ever asks for, so that its first load is at its largest. */
const ROWS_BEFORE_LOADING = 100;
const PUSHES = 300;
const MEMORY_SECONDS = Number(process.env.MEMORY_SECONDS ?? 60);

const FLINK_READY = `document.querySelector('flink-job-checkpoints')?.textContent.includes('Completion Time')`;
const LENS_READY = `document.querySelector('.counts') && document.querySelector('canvas[width]') &&
  [...document.querySelectorAll('canvas:not([width])')].every((canvas) => canvas.getBoundingClientRect().top > innerHeight)`;

/** Page script: runs `then` once the frame that holds the present DOM has been painted. */
const afterPaint = (then: string): string => `requestAnimationFrame(() => setTimeout(() => { ${then} }))`;

const api = (url: string): string => url.replace('/jobs/', '/api/jobs/');

async function newestRows(url: string): Promise<CheckpointPage['checkpoints']> {
  return ((await (await fetch(`${api(url)}/checkpoints?limit=1000`)).json()) as CheckpointPage).checkpoints;
}

/** With an empty cache. Bytes are counted until a second after the page is ready, so that nothing deferred escapes. */
async function firstLoad(browser: Browser, url: string, ready: string): Promise<{ ms: number; bytes: number }> {
  const page = await browser.newPage({ viewport: WIDE });
  const devtools = await page.context().newCDPSession(page);
  let bytes = 0;
  devtools.on('Network.loadingFinished', (event) => (bytes += event.encodedDataLength));
  await devtools.send('Network.enable');
  await page.addInitScript(`window.readyMs = new Promise((resolve) => new MutationObserver((_, observer) => {
    if (!(${ready})) return;
    observer.disconnect();
    ${afterPaint('resolve(performance.now())')};
  }).observe(document, { subtree: true, childList: true, attributeFilter: ['width'] }))`);
  // A new browser context is still starting its processes, which is no part of either page's load.
  await sleep(1000);
  await page.goto(url, { waitUntil: 'commit' });
  const ms = await page.evaluate<number>('window.readyMs');
  await sleep(1000);
  await page.close();
  return { ms, bytes };
}

async function load(browser: Browser): Promise<Result[]> {
  const flink = await startFlink({ version: '2.2.0', args: ['execution.checkpointing.interval=500ms', 'rate=100'] });
  const server = await startServerProcess(['--flink', flink.url]);
  try {
    const url = await jobUrl(server.url, 'unique-visitors');
    while ((await newestRows(url)).length < ROWS_BEFORE_LOADING) await sleep(1000);
    const theirs = [];
    const ours = [];
    for (let round = 0; round < LOADS; round++) {
      theirs.push(await firstLoad(browser, `${flink.url}/#/job/running/${flink.jobId}/checkpoints`, FLINK_READY));
      ours.push(await firstLoad(browser, url, LENS_READY));
    }
    const [flinkMs, lensMs] = [theirs, ours].map((loads) => Math.round(median(loads.map(({ ms }) => ms))!)) as [
      number,
      number,
    ];
    const [flinkKb, lensKb] = [theirs, ours].map((loads) =>
      Math.round(median(loads.map(({ bytes }) => bytes))! / 1000),
    ) as [number, number];
    return [
      {
        measure: 'First load, charts on screen drawn',
        measured: `${lensMs} ms`,
        target: `a quarter of Flink's ${flinkMs} ms`,
        met: lensMs <= flinkMs / 4,
      },
      {
        measure: 'First load, transferred',
        measured: `${lensKb} kB`,
        target: `300 kB (Flink: ${flinkKb} kB)`,
        met: lensKb <= 300,
      },
    ];
  } finally {
    await server.close();
    await flink.stop();
  }
}

/** Runs `measure` on a view of the ledger sample, set to checkpoint ten times a second. */
async function onFastJob(
  browser: Browser,
  view: string,
  measure: (page: Page, url: string) => Promise<Result[]>,
): Promise<Result[]> {
  const server = await startServerProcess();
  const page = await browser.newPage({ viewport: WIDE });
  try {
    const url = await jobUrl(server.url, 'ledger');
    await checkpointFast(server, 'ledger');
    await page.goto(url + view);
    await page.getByText('Live', { exact: true }).waitFor();
    await sleep(3000);
    return await measure(page, url);
  } finally {
    await page.close();
    await server.close();
  }
}

const push = (browser: Browser): Promise<Result[]> =>
  onFastJob(browser, '/history', async (page, url) => {
    const shownAt = await page.evaluate<Record<string, number>>(`new Promise((resolve) => {
      const completed = () => [...document.querySelectorAll('tr:has(.badge.tone-ok) a')].map((link) => link.textContent);
      const seen = new Set(completed());
      const shownAt = {};
      new MutationObserver(() => {
        for (const id of completed().filter((id) => !seen.has(id))) {
          seen.add(id);
          ${afterPaint(`shownAt[id] = Date.now(); if (Object.keys(shownAt).length === ${PUSHES}) resolve(shownAt);`)};
        }
      }).observe(document.querySelector('tbody'), { subtree: true, childList: true, characterData: true });
    })`);
    const delaysMs = (await newestRows(url)).flatMap((row) =>
      row.id in shownAt ? shownAt[row.id]! - row.latestAckTimestamp! : [],
    );
    const { p50, p99, count } = statisticsOf(delaysMs);
    const measured = `p50 ${Math.round(p50!)} ms, p99 ${Math.round(p99!)} ms, of ${count}`;
    return [{ measure: 'Last acknowledgement to row painted', measured, target: '100 ms at p99', met: p99! <= 100 }];
  });

const memory = (browser: Browser): Promise<Result[]> =>
  onFastJob(browser, '', async (page) => {
    const devtools = await page.context().newCDPSession(page);
    const samples = [];
    for (let third = 0; third < 3; third++) {
      await sleep((MEMORY_SECONDS * 1000) / 3);
      await devtools.send('HeapProfiler.collectGarbage');
      const [{ usedSize }, { nodes }] = await Promise.all([
        devtools.send('Runtime.getHeapUsage'),
        devtools.send('Memory.getDOMCounters'),
      ]);
      samples.push(`${(usedSize / 1e6).toFixed(1)} MB, ${nodes} nodes`);
    }
    return [{ measure: `Overview's heap over ${MEMORY_SECONDS} s`, measured: samples.join('; '), target: 'level' }];
  });

const chosen = process.argv.slice(2);
const browser = await launchBrowser();
const results: Result[] = [];
try {
  for (const [name, part] of Object.entries({ load, push, memory })) {
    if (chosen.length === 0 || chosen.includes(name)) results.push(...(await part(browser)));
  }
} finally {
  await browser.close();
}
console.table(results);
