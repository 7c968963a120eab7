import { afterAll, beforeAll, expect, test } from 'vitest';
import { jobUrl, usabilityProblems } from '../support/browser.js';
import { describeWith } from '../support/requirements.js';
import { startServerProcess } from '../support/server-process.js';
import { button, openTab, useBrowser } from './page-parts.js';

const TOKEN = 'an+admin/token&with=signs';
const READ_TOKEN = 'a-token-that-only-reads';

describeWith('chromium', 'signing in under a sub-path', () => {
  const open = useBrowser();
  let server;
  let base;
  beforeAll(async () => {
    const env = { CHECKPOINT_LENS_TOKEN: TOKEN, CHECKPOINT_LENS_READ_TOKEN: READ_TOKEN };
    server = await startServerProcess(['--public-url', 'http://127.0.0.1/ops/lens'], { env });
    base = `${server.url}/ops/lens`;
  });
  afterAll(() => server?.close());

  test('a sign-in link leaves no token in the address, and everything stays under the sub-path', async () => {
    const { page, errors } = await open('about:blank');
    const paths = [];
    page.on('request', (request) => paths.push(new URL(request.url()).pathname));
    page.on('websocket', (socket) => paths.push(new URL(socket.url()).pathname));
    await page.goto(`${base}/#token=${TOKEN}`);
    await page.getByRole('link', { name: 'ledger', exact: true }).click();
    await openTab(page, 'History');
    await page.reload();
    await button(page, 'Cancel job').waitFor();
    await page.getByText('Live', { exact: true }).waitFor();
    expect(page.url()).toMatch(/\/ops\/lens\/jobs\/[^/#]+\/history$/);
    expect(await page.getByRole('link', { name: 'Export CSV' }).getAttribute('href')).toMatch(/^\/ops\/lens\/api\//);
    expect(paths.filter((path) => !path.startsWith('/ops/lens/'))).toEqual([]);
    expect(errors).toEqual([]);
  });

  test('the form refuses a wrong token, and a read-only one opens the page asked for with no commands', async () => {
    const { page } = await open(await jobUrl(base, 'ledger', { authorization: `Bearer ${READ_TOKEN}` }));
    await page.getByLabel('Access token').fill('not-the-token');
    await button(page, 'Sign in').click();
    await page.getByRole('alert').waitFor();
    expect(await usabilityProblems(page)).toEqual([]);
    await page.getByLabel('Access token').fill(` ${READ_TOKEN} `);
    await button(page, 'Sign in').click();

    await page.getByText('Read-only', { exact: true }).waitFor();
    await page.getByText('Live', { exact: true }).waitFor();
    expect(await page.getByRole('switch', { name: 'Task crash' }).isDisabled()).toBe(true);
    expect(await button(page, 'Cancel job').count()).toBe(0);
    await openTab(page, 'Configuration');
    await page.getByRole('heading', { name: 'Timing' }).waitFor();
    expect(await page.locator('main :is(input, select)').count()).toBe(0);
    await openTab(page, 'Jobs');
    await page.getByRole('heading', { name: 'Database' }).waitFor();
    expect([await button(page, 'Back up now').count(), await page.locator('input[type=file]').count()]).toEqual([0, 0]);
  });
});
