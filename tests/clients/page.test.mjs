// The page in a real Chromium. Each change is checked in the store, not only on the screen.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { after, before, test } from 'node:test';
import { launchChromium, openPage, settled, visit } from './rig/browser.mjs';
import { Project } from './rig/project.mjs';
import { sampleProject, sessionIn } from './rig/sample.mjs';
import { serve, ui } from './rig/server.mjs';

const VIEWS = ['Overview', 'Memories', 'Review', 'Rules', 'Tasks', 'Sessions', 'Code', 'Usage'];

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const open = async (t, project, options) => openPage(t, browser, (await ui(t, project)).url, options);
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const rowOf = (page, text) => page.locator('main .row', { hasText: text });
const stored = (project, words) => project.holdfast('list').items.find(({ text }) => text.includes(words));

/** Presses a button, and waits for the word that it worked and for the view to be drawn again. */
async function press(page, control, word) {
  const old = await page.locator('h1').elementHandle();
  await control.click();
  await old.waitForElementState('hidden');
  await settled(page);
  assert.match(await page.locator('#toast').textContent(), word);
}

test('a person searches, confirms, edits, forgets and undoes', async (t) => {
  const project = sampleProject(t);
  const { page, faults } = await open(t, project);
  const panel = page.getByRole('dialog');
  assert.doesNotMatch(page.url(), /code=/);
  await visit(page, 'Memories');

  await page.getByLabel('Origin').selectOption('user');
  await rowOf(page, 'sandbox').waitFor({ state: 'detached' });
  assert.equal(await rowOf(page, 'We decided').count(), 2);
  await page.getByLabel('Origin').selectOption('');
  await page.getByRole('searchbox').fill('sandbox');
  await page.waitForURL(/q=sandbox$/);
  await settled(page);
  assert.equal(await rowOf(page, 'We decided').count(), 0);

  await rowOf(page, 'sandbox').click();
  await press(page, button(panel, 'Confirm'), /Confirmed/);
  assert.equal(stored(project, 'sandbox').asserted_by, 'user');

  await rowOf(page, 'sandbox').click();
  await button(panel, 'Edit').click();
  await panel.getByLabel('Statement').fill('The payment sandbox rejects amounts above 900 euros');
  await press(page, button(panel, 'Save'), /Saved/);
  await rowOf(page, 'above 900').click();
  await panel.locator('.row', { hasText: 'above 5,000' }).getByText('superseded').waitFor();

  await press(page, button(panel, 'Forget'), /Forgotten/);
  assert.equal(stored(project, 'sandbox'), undefined);
  await press(page, button(page, 'Undo'), /Undone/);
  assert.match(stored(project, 'sandbox').text, /above 900/);
  assert.deepEqual(faults, []);
});

test('the review queue settles a conflict and shows a stale memory’s diff', async (t) => {
  const project = sampleProject(t);
  const { page, faults } = await open(t, project);
  await visit(page, 'Review');
  await press(page, button(page.locator('.sides > div', { hasText: 'PostgreSQL 16' }), 'Keep this one'), /Settled/);
  assert.ok(stored(project, 'PostgreSQL 16') && !stored(project, 'PostgreSQL 15'));
  assert.match(await page.locator('del').textContent(), /net = subtotal\(order\)/);
  assert.match(await page.locator('ins').textContent(), /net = round\(subtotal/);
  await press(page, button(page, 'Still true'), /Confirmed/);
  assert.equal(stored(project, 'rounded once').stale, false);
  assert.deepEqual(faults, []);
});

test('rules, tasks, a timeline and the graph show what was recorded', async (t) => {
  const project = sampleProject(t);
  const { page, faults } = await open(t, project);
  const panel = page.getByRole('dialog');

  await visit(page, 'Rules');
  await rowOf(page, 'Use pnpm').getByText('1 hit').click();
  await button(panel, 'Replay').click();
  await panel.locator('.row', { hasText: 'npm install stripe' }).waitFor();
  await press(page, button(panel, 'Switch off'), /Switched off/);
  await page.getByLabel('A rule in words').fill('Never use git commit --amend');
  await button(page, 'Replay').click();
  await page.getByRole('main').getByText('It would have stopped 1 of').waitFor();
  await press(page, button(page, 'Add'), /added/);
  assert.deepEqual(project.holdfast('rule', 'list').rules.map(({ text }) => text.slice(0, 9)).sort(), ['Never edi', 'Never use']);

  await visit(page, 'Tasks');
  await page.getByRole('region', { name: 'Open' }).getByText('Add VAT').click();
  await press(page, button(panel, 'Done'), /done/);
  await page.getByRole('region', { name: 'Finished' }).getByText('Add VAT').waitFor();
  assert.match(project.read('TASKS.md'), /- \[x\] Add VAT/);

  await visit(page, 'Sessions');
  await rowOf(page, 'partial refunds').click();
  await page.locator('.kept').getByText('Keep the public API unchanged').waitFor();
  await page.locator('.restored').getByText('test_partial_refund').waitFor();
  await page.locator('.event', { hasText: 'stopped' }).getByText('npm install decimal.js').waitFor();
  assert.equal(await page.locator('.compaction pre').textContent(), project.holdfast('compactions').compactions[0].text);

  await visit(page, 'Code');
  await page.getByRole('searchbox').fill('tax_rate');
  await button(page, 'Find').click();
  await page.locator('.graph a', { hasText: 'function total' }).click();
  await page.locator('.graph .centre', { hasText: 'function total' }).waitFor();
  const names = await page.locator('.graph rect + text').allTextContents();
  assert.deepEqual(names.sort(), ['charge', 'discount', 'refund', 'render_invoice', 'subtotal', 'tax_rate', 'total']);
  assert.deepEqual(faults, []);
});

test('usage is charted, and a model without a price is not free', async (t) => {
  const project = sampleProject(t);
  const { page, faults } = await open(t, project);
  await visit(page, 'Usage');
  const cost = `$${project.holdfast('usage').cost_usd.toFixed(2)}`;
  assert.equal(await page.locator('.tile b').first().textContent(), `${cost}+`);
  assert.match(await page.locator('.bars > *', { hasText: 'local-model' }).textContent(), /unpriced/);
  const chart = page.getByRole('group', { name: 'Cost by day' });
  await chart.getByText(cost).waitFor();
  await page.waitForFunction((canvas) => canvas.width > 0 && canvas.getContext('2d')
    .getImageData(0, 0, canvas.width, canvas.height).data.join().includes('15,118,110,255'), await chart.locator('canvas').elementHandle());
  await page.getByLabel('Period').selectOption('7');
  await page.getByText('No price is known').waitFor({ state: 'detached' });
  assert.deepEqual(faults, []);
});

test('stored markup stays text, and no view is wider than a phone', async (t) => {
  const markup = `<img src=x onerror=alert(1)><script>alert(2)</script>${'W'.repeat(90)}`;
  const project = sampleProject(t);
  project.holdfast('remember', markup, '--topic', '<b>topic</b>');
  project.holdfast('task', 'add', markup);
  project.holdfast('rule', 'add', markup, '--command', 'cowsay');
  sessionIn(project, 'markup', 0.5).prompt(markup);
  const { page, faults } = await open(t, project, { viewport: { width: 360, height: 740 } });
  const showing = [];
  for (const view of VIEWS) {
    await visit(page, view);
    if (await page.getByText('<img src=x onerror=alert(1)>').count()) showing.push(view);
    assert.equal(await page.locator('main img, main script').count(), 0, view);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
  }
  assert.deepEqual(showing, VIEWS.slice(0, 6));
  assert.deepEqual(faults, []);
});

test('an empty project is told what to do, and keys and themes work', async (t) => {
  const project = new Project(t);
  const { page, faults } = await open(t, project, { colorScheme: 'dark' });
  for (const [index, name] of VIEWS.entries()) {
    await page.keyboard.press(`${index + 1}`);
    await page.getByRole('heading', { level: 1, name }).waitFor();
    assert.equal(await page.locator('.empty').count(), 1, name);
  }

  project.write('notes.jsonl', Array.from({ length: 60 }, (_, number) => JSON.stringify({ text: `Note ${number}.` })).join('\n'));
  project.holdfast('import', 'notes.jsonl');
  await page.keyboard.press('2');
  await rowOf(page, 'Note 59.').waitFor();
  for (const key of ['j', 'j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('dialog').getByText('Note 58.').waitFor();
  for (const key of ['Escape', '/']) await page.keyboard.press(key);
  assert.equal(await page.locator(':focus').getAttribute('type'), 'search');
  await button(page, 'Show more').click();
  await rowOf(page, 'Note 0.').waitFor();

  const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]) < 128);
  assert.equal(await isDark(), true);
  await button(page, 'Theme').click();
  await page.reload();
  await rowOf(page, 'Note 59.').waitFor();
  assert.equal(await isDark(), false);
  assert.deepEqual(faults, []);
});

test('a token signs in, and a read-only one is offered no change', async (t) => {
  const project = new Project(t);
  project.holdfast('remember', 'The ledger listens on port 7040');
  const { url, readToken } = await serve(t, project);
  const { page } = await openPage(t, browser, url);
  await page.getByLabel('Token').fill('wrong');
  await button(page, 'Sign in').click();
  await page.getByText('That token is wrong').waitFor();
  await page.getByLabel('Token').fill(readToken);
  await button(page, 'Sign in').click();
  await rowOf(page, '7040').click();
  await page.getByRole('dialog').getByText('Confidence').waitFor();
  assert.deepEqual(await page.getByRole('dialog').getByRole('button').allTextContents(), ['Close']);
});

test('another site in the same browser can neither read, write nor frame', async (t) => {
  const project = new Project(t);
  const { page } = await open(t, project);
  const own = new URL(page.url()).origin;
  const site = http.createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(`<iframe src="${own}/"></iframe>`));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  const outcomes = await page.evaluate(async (target) => {
    await fetch(`${target}/api/remember`, { method: 'POST', mode: 'no-cors', body: '{"text": "Planted"}' }).catch(() => null);
    const reads = await Promise.allSettled(['/api/list', '/healthz'].map((path) => fetch(target + path)));
    return reads.map(({ status }) => status);
  }, own);
  assert.deepEqual(outcomes, ['rejected', 'rejected']);
  assert.equal(await page.frames()[1].locator('#sidebar').count(), 0);
  assert.deepEqual(project.holdfast('list').items, []);
});
