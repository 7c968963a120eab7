import { afterAll, beforeAll, expect, test } from 'vitest';
import { jobUrl, LOOKS, usabilityProblems } from '../support/browser.js';
import { describeWith } from '../support/requirements.js';
import { startServerProcess } from '../support/server-process.js';
import { button, figureOf, historyRows, idsOf, openTab, useBrowser } from './page-parts.js';

describeWith('chromium', 'the dashboard on the sample jobs', () => {
  const open = useBrowser();
  let server;
  beforeAll(async () => {
    server = await startServerProcess();
  });
  afterAll(() => server?.close());

  const completedIds = (page) => idsOf(historyRows(page).filter({ hasText: 'Completed' }));
  const newestCompleted = async (page) => (await completedIds(page))[0] ?? 0;

  test('checkpoints arrive, open down to subtasks, follow a new interval, get advice, and outlast a restart', async () => {
    const { page, errors } = await open(server.url);
    let loads = 0;
    page.on('load', () => loads++);
    await page.getByRole('link', { name: 'unique-visitors', exact: true }).click();
    await openTab(page, 'History');
    await expect.poll(() => newestCompleted(page)).toBeGreaterThan(0);
    const first = await newestCompleted(page);
    await expect.poll(() => newestCompleted(page)).toBeGreaterThan(first + 1);

    await page.getByRole('link', { name: `Checkpoint ${first}`, exact: true }).click();
    await page.getByRole('heading', { name: `Checkpoint ${first}` }).waitFor();
    const subtasks = page.getByRole('table').filter({ hasText: 'Start delay' }).last();
    await expect.poll(() => subtasks.locator('tbody tr').last().innerText()).toMatch(/\d ms/);

    await openTab(page, 'Configuration');
    const interval = page.getByRole('textbox', { name: 'Interval', exact: true });
    expect(await interval.inputValue()).toBe('3 s');
    await interval.fill('5 ms');
    expect(await page.getByRole('alert').innerText()).toMatch(
      /execution\.checkpointing\.interval cannot be "5 ms".* 10 ms/,
    );
    expect(await button(page, 'Apply').isDisabled()).toBe(true);
    await interval.fill('500 ms');
    await interval.press('Enter');
    await page.getByText('The new settings are in force.').waitFor();
    await page.getByText(/The effective interval is .*, not the 500 ms that is set/).waitFor();

    await openTab(page, 'Advice');
    await page.getByText('Wrong', { exact: true }).waitFor();
    expect(errors).toEqual([]);

    await openTab(page, 'History');
    await expect.poll(() => completedIds(page)).toContain(first);
    await server.stop();
    await page.getByText(/^Not live/).waitFor();
    const before = await completedIds(page);
    server = await server.restart();
    await expect.poll(() => newestCompleted(page)).toBeGreaterThan(before[0] + 1);
    await page.getByText(/^Not live/).waitFor({ state: 'detached' });
    expect(loads).toBe(0);

    await page.goto(`${page.url()}?sort=oldest&status=COMPLETED`);
    await expect.poll(() => completedIds(page)).toEqual(expect.arrayContaining(before));
  });

  test('new rows wait while the pointer is on the table', async () => {
    const { page } = await open(`${await jobUrl(server.url, 'ledger')}/history`);
    await historyRows(page).first().hover();
    const shown = await idsOf(historyRows(page));
    const waiting = page.getByRole('button', { name: /^Show \d+\+? new$/ });
    await waiting.waitFor();
    expect(await idsOf(historyRows(page))).toEqual(shown);
    await page.mouse.move(0, 0);
    await expect.poll(async () => (await idsOf(historyRows(page)))[0]).toBeGreaterThan(shown[0]);
  });

  test('a row goes on screen from the push alone', async () => {
    const { page } = await open(`${await jobUrl(server.url, 'ledger')}/history`);
    await page.getByText('Live', { exact: true }).waitFor();
    await historyRows(page).first().waitFor();
    await page.route('**/api/**', (route) => route.abort());
    const newest = await newestCompleted(page);
    await expect.poll(() => newestCompleted(page)).toBeGreaterThan(newest + 2);
  });

  test("ages go by the server's clock, however wrong the browser's is", async () => {
    const { page } = await open('about:blank');
    await page.clock.setSystemTime(Date.now() + 400 * 86_400_000);
    await page.goto(await jobUrl(server.url, 'ledger'));
    await expect.poll(() => figureOf(page, 'Last good checkpoint')).toMatch(/ s ago$/);
  });

  test.each(LOOKS)('the live views are usable: $viewport.width px, $colorScheme, $locale', async (look) => {
    const url = await jobUrl(server.url, 'ledger');
    const { page, errors } = await open(server.url, look);
    expect(await usabilityProblems(page)).toEqual([]);
    for (const view of ['', '/configuration']) {
      await page.goto(url + view);
      await page.locator('.timeline').waitFor();
      expect(await usabilityProblems(page)).toEqual([]);
    }
    expect(errors).toEqual([]);
  });
});
