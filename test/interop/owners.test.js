// The dashboard in a real browser, with Dovecot, Postfix and PostgreSQL behind it.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { startLoginSite } from '../fakes/login-site.js';
import { approvalScenarios } from '../scenarios/approvals.js';
import { matrixScenarios } from '../scenarios/matrix.js';
import { applied, MOVE_NEWS, newsletter, subjects } from '../support/bulk.js';
import { createMailbox } from '../support/mailbox.js';
import { commandLine, MAIN } from '../support/mcp.js';
import { signingInAt, startShared } from '../support/owners.js';
import { run } from '../support/run.js';
import { fitsWidth, PHONE, screenshot, startChromium } from './servers/chromium.js';
import { startDovecot } from './servers/dovecot.js';
import { keepStateInPostgres } from './servers/postgres.js';
import { startSubmission } from './servers/submission.js';

keepStateInPostgres();

let server, smtp, browser, site;
before(async () => {
  server = await startDovecot();
  [smtp, browser, site] = await Promise.all([startSubmission(server), startChromium(), startLoginSite()]);
});
after(() => Promise.all([browser, smtp, server, site].map((each) => each.stop())));

const QUOTE = {
  subject: 'Quote for the spring order',
  body: 'Hello,\n\nthe quote that you asked for is attached. It holds until the end of March.\n\nAnn',
  attachments: [{ filename: 'quote.txt', content: btoa('40 a piece') }],
};
const MARKUP = `<img src=x><script>document.title = 'run'</script>`;
const AWKWARD = {
  to: [`${'long'.repeat(15)}@example.com`],
  subject: `${MARKUP} ${'wide'.repeat(40)}`,
  body: `${MARKUP}\n${'wide'.repeat(100)}`,
  body_html: '<p>Something else</p><p hidden>unseen</p>',
};

/** Postfix delivers some time after it has accepted, and IMAP is the only place to see that. */
async function arrivals(box, subject) {
  for (let tries = 0; tries < 1200; tries++) {
    const found = await subjects(box, 'INBOX');
    if (found.includes(subject)) return found;
    await sleep(50);
  }
  return assert.fail(`${subject} did not arrive`);
}

for (const [device, screen] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`on a ${device}, an owner uses every page, and an approved message arrives once`, async (t) => {
    const oauth = signingInAt(site);
    const args = [...oauth.args, '--allow-bulk', '--dedup-window=0'];
    const { ann, http, options, ...shared } = await startShared(t, server, { ...oauth, smtp, args });
    const eve = await createMailbox(server, { user: `${device}@example.net` });
    t.after(eve.close);
    const agent = await shared.agent('assistant');
    await agent.send({ ...QUOTE, to: [`Eve <${eve.address}>`] });
    await agent.send(AWKWARD);
    await ann.createFolder('News');
    await ann.appendMany('INBOX', [1, 2].map(newsletter));
    await applied(agent, MOVE_NEWS);

    const { page, violations } = await browser.open(t, screen);
    const press = (name, role = 'button') => page.getByRole(role, { name, exact: true }).first().click();
    const see = async (name, text) => {
      await page.getByText(text).first().waitFor();
      assert.ok(await fitsWidth(page), `${name} is too wide`);
      assert.equal(await page.locator('img, script').count(), 0);
      await screenshot(page, `owner-${device}-${name}`);
    };

    await page.goto(new URL('/help', http.url).href);
    await see('help', 'Connecting an agent');
    await press('Open the dashboard', 'link');
    await see('sign-in', 'for the owners of mailboxes');
    if (device === 'desktop') {
      await press('Sign in with GitHub', 'link');
      await page.getByLabel('Username').fill('ann');
    } else {
      const { args: flags, env } = commandLine(options);
      const command = [MAIN, 'dashboard', '--accounts=default', `--addr=127.0.0.1:${http.port}`, ...flags];
      await page.goto((await run(process.execPath, command, { env })).stdout);
      await see('link', 'This link works once');
    }
    await press('Sign in');
    await see('waiting', 'Waiting for approval');

    await press('Review', 'link');
    await see('request', 'It holds until the end of March');
    const [download] = await Promise.all([page.waitForEvent('download'), press('quote.txt', 'link')]);
    assert.equal(download.suggestedFilename(), 'quote.txt');
    assert.equal(await readFile(await download.path(), 'utf8'), '40 a piece');
    assert.deepEqual(await subjects(eve, 'INBOX'), []);
    await press('Approve and send');
    await see('approved', `Sent to ${eve.address}`);
    await page.reload();
    await see('again', 'no longer open: approved and sent');

    await press('Waiting', 'link');
    await press('Review', 'link');
    await page.getByText('Its HTML source').click();
    await see('awkward', AWKWARD.body_html);
    await press('Deny');
    await see('denied', 'Nothing was sent');
    await press('Sent', 'link');
    await see('sent', 'denied, not sent');
    await press('Mailboxes', 'link');
    await see('mailboxes', 'Works');
    await press('Changes', 'link');
    await see('changes', 'Moved: 2 messages');
    await press('Undo');
    await see('undone', 'Moved back');
    assert.deepEqual(await subjects(ann, 'INBOX'), ['Issue 1', 'Issue 2']);

    // A second copy would be ahead of this message in Postfix's queue.
    await agent.send({ to: [eve.address], subject: 'Last', body: '.' });
    await press('Waiting', 'link');
    await press('Review', 'link');
    await press('Approve and send');
    await arrivals(eve, QUOTE.subject);
    assert.deepEqual(await arrivals(eve, 'Last'), ['Last', QUOTE.subject]);

    await press('Keys', 'link');
    await page.getByLabel('Name').fill('reporter');
    await press('Create key');
    await see('keys', /mailmcp_\w{64}/);
    const reporter = page.locator('section', { hasText: 'reporter' });
    await reporter.getByRole('button', { name: 'Revoke' }).click();
    await reporter.waitFor({ state: 'detached' });
    await press('Sign out');
    await page.getByText('for the owners of mailboxes').waitFor();
    assert.deepEqual(violations, []);
  });
}

approvalScenarios(() => server);
matrixScenarios(() => server);
