// The machine's own Chromium, driven by Playwright.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

export function launchChromium() {
  const places = process.env.PATH.split(':').flatMap((dir) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(dir, name)));
  const executablePath = process.env.CHROMIUM ?? places.find((place) => fs.existsSync(place));
  assert.ok(executablePath, 'install the package chromium, or name the browser in CHROMIUM');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/**
 * Opens `url` in a fresh profile. `faults` gathers script errors, breaches of the content security
 * policy, dialogs and requests to anywhere else.
 */
export async function openPage(t, browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  t.after(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(60000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on('console', (message) => message.type() === 'error' && !message.text().includes('status of 4') && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  await page.goto(url);
  await page.locator('main > *:not(noscript)').first().waitFor();
  return { page, faults };
}

/** Goes to a view by its link, and waits until all of it is there. */
export async function visit(page, name) {
  await page.getByRole('navigation').getByRole('link', { name }).click();
  await page.getByRole('heading', { level: 1, name }).waitFor();
  await settled(page);
}

export const settled = (page) => page.locator('[aria-busy]').first().waitFor({ state: 'detached' });
