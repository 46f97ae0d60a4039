// Debian's Chromium, headless, for the pages that people see.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { requireProgram } from './daemon.js';

const PROGRAM = '/usr/bin/chromium';

export const PHONE = { viewport: { width: 375, height: 720 }, isMobile: true, deviceScaleFactor: 2 };

/** It resolves no name but localhost, so neither a page nor the browser itself can leave this machine. */
export async function startChromium() {
  requireProgram('Chromium', PROGRAM);
  const browser = await chromium.launch({
    executablePath: PROGRAM,
    args: [
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    ],
  });
  return {
    /** A page with cookies of its own, until the end of `t`. `violations` has what its content policy blocked. */
    async open(t, options) {
      const context = await browser.newContext({
        viewport: { width: 900, height: 700 },
        ignoreHTTPSErrors: true,
        ...options,
      });
      t.after(() => context.close());
      context.setDefaultTimeout(120_000);
      const page = await context.newPage();
      const violations = [];
      page.on('console', (message) => {
        if (/Content Security Policy/i.test(message.text())) violations.push(message.text());
      });
      return { page, violations };
    },
    stop: () => browser.close(),
  };
}

/** Saves a picture of the page, if MAIL_TEST_SCREENSHOTS names a directory. */
export async function screenshot(page, name) {
  const directory = process.env.MAIL_TEST_SCREENSHOTS;
  if (!directory) return;
  mkdirSync(directory, { recursive: true });
  await page.screenshot({ path: join(directory, `${name}.png`), fullPage: true, caret: 'initial' });
}

/** Whether the page can be read without scrolling sideways. */
export const fitsWidth = async (page) =>
  (await page.evaluate('document.documentElement.scrollWidth')) <= page.viewportSize().width;
