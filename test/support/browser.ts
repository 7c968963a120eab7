import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { pathOf } from './requirements.js';

/** What `npm run build` makes, and users run. */
const BUILT_PROGRAM = fileURLToPath(new URL('../../dist/server/cli/main.js', import.meta.url));

export const launchBrowser = (): Promise<Browser> =>
  chromium.launch({ executablePath: pathOf(process.env.CHROMIUM ?? 'chromium') });

/**
 * Runs the built `serve` on a free port. The data directory is new unless one is given, so seed it first if need be.
 * `stop()` keeps the data for `restart()`, which comes back on the same port; `close()` removes it.
 */
export async function startBuiltServer(
  args: string[] = [],
  { dataDir = mkdtempSync(join(tmpdir(), 'lens-browser-')), port = '0', env = {} } = {},
) {
  const child = spawn(process.execPath, [BUILT_PROGRAM, 'serve', '--port', port, '--data-dir', dataDir, ...args], {
    env: { ...process.env, ...env },
  });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (chunk) => {
    log = (log + chunk).slice(-4000);
  });
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  const printed = /https?:\/\/\S+/.exec(String(line));
  if (!printed) throw new Error(`The server did not start:\n${log}`);
  const address = new URL(printed[0]);
  const stop = async () => {
    child.kill('SIGINT');
    await exited;
  };
  return {
    /** With no slash at its end. */
    url: `${address.origin}${address.pathname}`.replace(/\/$/, ''),
    dataDir,
    stop,
    restart: () => stop().then(() => startBuiltServer(args, { dataDir, port: address.port, env })),
    close: () => stop().then(() => rmSync(dataDir, { recursive: true, force: true })),
  };
}

/** The page's address for the job of this name, once the server holds it. */
export async function jobUrl(serverUrl: string, name: string, headers = {}): Promise<string> {
  for (;;) {
    const { jobs } = await (await fetch(`${serverUrl}/api/jobs`, { headers })).json();
    const job = jobs.find((each) => each.name === name);
    if (job) return `${serverUrl}/jobs/${job.id}`;
    await sleep(100);
  }
}

export const WIDE = { width: 1440, height: 900 };
const NARROW = { width: 390, height: 800 };

/** Between them, both themes and both languages at each width. */
export const LOOKS: BrowserContextOptions[] = [
  { viewport: WIDE, colorScheme: 'light', locale: 'en-US' },
  { viewport: WIDE, colorScheme: 'dark', locale: 'zh-CN' },
  { viewport: NARROW, colorScheme: 'dark', locale: 'en-US' },
  { viewport: NARROW, colorScheme: 'light', locale: 'zh-CN' },
];

/** A page with an empty cache. `errors` gathers console errors and uncaught exceptions. `page.close()` ends it. */
export async function openPage(browser: Browser, url: string, look: BrowserContextOptions = {}) {
  const page = await browser.newPage({ ...LOOKS[0], ...look });
  const errors: string[] = [];
  page.setDefaultTimeout(60_000);
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(String(error.stack)));
  await page.goto(url);
  return { page, errors };
}

/** Waits until the page has been drawn and no part of it is loading. */
export async function settled(page: Page): Promise<void> {
  await page.locator('main:not(:has(.loading)) > *').first().waitFor();
}

/** Serious and critical accessibility violations, and a page that is wider than its window. */
export async function usabilityProblems(page: Page): Promise<string[]> {
  await settled(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  const problems = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`));
  const excessPx = await page.evaluate<number>('document.documentElement.scrollWidth - innerWidth');
  return excessPx > 0 ? [...problems, `The page is ${excessPx} px wider than its window`] : problems;
}
