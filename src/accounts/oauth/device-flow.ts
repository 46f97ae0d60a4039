// RFC 8628: the person types a short code on any device, while we ask whether they have.
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { SecretError } from '../errors.js';
import { type Application, IssuerRefusal, post, requestTokens, type Tokens } from './endpoint.js';

/** Seconds (§3.5). */
const SLOW_DOWN = 5;

const invitation = z.object({
  device_code: z.string(),
  user_code: z.string(),
  verification_uri: z.string(),
  expires_in: z.coerce.number().positive(),
  interval: z.coerce.number().positive().max(600).catch(5),
});

export async function deviceFlow(
  application: Application,
  deviceUrl: string,
  invite: (url: string, code: string) => void,
  wait: (milliseconds: number) => Promise<unknown> = sleep,
): Promise<Tokens> {
  const offer = await post(application, deviceUrl, { scope: application.client.scope }, invitation);
  invite(offer.verification_uri, offer.user_code);
  const grant = {
    grant_type: 'urn:ietf:params:oauth:grant-type:device_code',
    device_code: offer.device_code,
  };
  let { interval } = offer;
  for (let waited = 0; waited < offer.expires_in; waited += interval) {
    await wait(interval * 1000);
    try {
      return await requestTokens(application, grant);
    } catch (error) {
      const code = error instanceof IssuerRefusal ? error.code : undefined;
      if (code === 'expired_token') break;
      // A lost connection is no reason to make the person start again (§3.5).
      const outage = error instanceof SecretError && error.reason === 'oauth-unreachable';
      if (code === 'slow_down' || outage) interval += SLOW_DOWN;
      else if (code !== 'authorization_pending') throw error;
    }
  }
  throw new SecretError('oauth-abandoned');
}
