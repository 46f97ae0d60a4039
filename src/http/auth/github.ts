import * as z from 'zod';
import { GITHUB } from '../../accounts/config/sign-in-table.js';
import { accessToken, ask, type Attempt, type Issuer, type Registration, type Visitor } from './issuer.js';

const tokens = z.object({ access_token: accessToken });
const user = z.object({ id: z.int(), login: z.string() });

/** Asks for no scope: the public profile has the id and the login. GitHub's token is used once and dropped. */
export class GitHub implements Issuer {
  readonly name = 'GitHub';

  constructor(private readonly registration: Registration) {}

  authorizationUrl(): Promise<URL> {
    return Promise.resolve(new URL(`${this.registration.url}/login/oauth/authorize?allow_signup=false`));
  }

  async identify(code: string, { verifier }: Attempt): Promise<Visitor> {
    const { url, clientId, clientSecret, callbackUrl, web } = this.registration;
    const form = new URLSearchParams({
      client_id: clientId,
      client_secret: clientSecret,
      code,
      code_verifier: verifier,
      redirect_uri: callbackUrl,
    });
    const granted = await ask(`${url}/login/oauth/access_token`, tokens, web, { form });
    const api = url === GITHUB ? 'https://api.github.com' : `${url}/api/v3`;
    const headers = { authorization: `Bearer ${granted.access_token}` };
    const { id, login } = await ask(`${api}/user`, user, web, { headers });
    return { subject: String(id), name: login.toLowerCase() };
  }
}
