import { startFakeImap } from '../../fakes/imap/index.js';
import { indexing, uids } from '../../scenarios/indexing/support.js';
import { ME } from '../../scenarios/understanding/support.js';

/** A fake of the test's own. `searched` gives the commands in which it had to match text, and forgets them. */
export async function onFake(t, { fake, ...options } = {}) {
  const server = await startFakeImap(fake);
  t.after(() => server.stop());
  const searched = () =>
    server.commands
      .splice(0)
      .map(({ text }) => text)
      .filter((text) => /^UID (SEARCH|SORT)\b.*\b(BODY|SUBJECT|HEADER)\b/.test(text));
  return {
    server,
    searched,
    user: server.user(ME),
    product: indexing(t, { server, box: { user: ME }, ...options }),
  };
}

export const finds = async (mcp, term, more) =>
  uids(await mcp.ok('search_messages', { body_text: term, ...more }));

export const fetchesText = ({ text }) => /^UID FETCH .*BODY\.PEEK\[1\]/.test(text);
export const never = () => new Promise(() => {});
