// The code flow of OpenID Connect Core 1.0, with the endpoints found by Discovery 1.0.
import { createLocalJWKSet, errors, type JWTPayload, jwtVerify } from 'jose';
import * as z from 'zod';
import { formOf } from '../../accounts/oauth/endpoint.js';
import {
  accessToken,
  ask,
  type Attempt,
  type Issuer,
  IssuerError,
  type Registration,
  type Visitor,
} from './issuer.js';

const DISCOVERY_LIFETIME = 60 * 60_000;
const CLOCK_TOLERANCE = '2m';

const endpoint = z.url().regex(/^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?\/)/);
const discovery = z.object({
  issuer: z.string(),
  authorization_endpoint: endpoint,
  token_endpoint: endpoint,
  jwks_uri: endpoint,
  userinfo_endpoint: endpoint.optional(),
  token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
});
const tokens = z.object({ id_token: z.string(), access_token: accessToken });
const keySet = z.object({ keys: z.array(z.looseObject({ kty: z.string() })) });
const claims = z.object({
  sub: z.string().min(1),
  email: z.string().optional().catch(undefined),
  // Amazon Cognito and Apple write it as a string.
  email_verified: z.literal([true, 'true']).optional().catch(undefined),
});

type Discovery = z.output<typeof discovery>;
type Claims = z.output<typeof claims>;

export class OpenIdIssuer implements Issuer {
  readonly name: string;
  #known: { readonly discovery: Discovery; readonly until: number } | undefined;

  constructor(private readonly registration: Registration) {
    this.name = new URL(registration.url).host;
  }

  async authorizationUrl({ nonce }: Attempt): Promise<URL> {
    const url = new URL((await this.#discover()).authorization_endpoint);
    url.searchParams.set('response_type', 'code');
    url.searchParams.set('scope', 'openid email');
    url.searchParams.set('nonce', nonce);
    return url;
  }

  async identify(code: string, { verifier, nonce }: Attempt): Promise<Visitor> {
    const found = await this.#discover();
    const granted = await this.#exchange(found, code, verifier);
    let person = await this.#verify(found, granted.id_token, nonce);
    // Core §5.4: in the code flow, an issuer may keep the address for its UserInfo endpoint.
    if (!person.email_verified && found.userinfo_endpoint) {
      const headers = { authorization: `Bearer ${granted.access_token}` };
      const more = await ask(found.userinfo_endpoint, claims, this.registration.web, { headers });
      if (more.sub !== person.sub) throw new IssuerError('its UserInfo is about someone else');
      person = more;
    }
    return { subject: person.sub, name: person.email_verified ? asciiLowerCase(person.email) : undefined };
  }

  async #discover(): Promise<Discovery> {
    if (this.#known && this.#known.until > Date.now()) return this.#known.discovery;
    const { url, web } = this.registration;
    const found = await ask(`${url}/.well-known/openid-configuration`, discovery, web);
    // Discovery §4.3
    if (found.issuer.replace(/\/$/, '') !== url) throw new IssuerError('its metadata names another issuer');
    this.#known = { discovery: found, until: Date.now() + DISCOVERY_LIFETIME };
    return found;
  }

  #exchange(found: Discovery, code: string, verifier: string): Promise<z.output<typeof tokens>> {
    const { clientId, clientSecret, callbackUrl, web } = this.registration;
    const grant = {
      grant_type: 'authorization_code',
      code,
      code_verifier: verifier,
      redirect_uri: callbackUrl,
    };
    if (found.token_endpoint_auth_methods_supported?.includes('client_secret_basic') === false) {
      const form = formOf({ ...grant, client_id: clientId, client_secret: clientSecret });
      return ask(found.token_endpoint, tokens, web, { form });
    }
    // RFC 6749 §2.3.1
    const pair = `${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`;
    const headers = { authorization: `Basic ${btoa(pair)}` };
    return ask(found.token_endpoint, tokens, web, { form: formOf(grant), headers });
  }

  /** Core §3.1.3.7. The keys are fetched for each sign-in, so a rotation needs no handling. */
  async #verify({ issuer, jwks_uri }: Discovery, idToken: string, nonce: string): Promise<Claims> {
    const { clientId, web } = this.registration;
    const keys = createLocalJWKSet(await ask(jwks_uri, keySet, web));
    const options = { issuer, audience: clientId, clockTolerance: CLOCK_TOLERANCE, requiredClaims: ['exp'] };
    const invalid = (why: string): IssuerError => new IssuerError(`its ID token is not valid (${why})`);
    const payload: JWTPayload = await jwtVerify(idToken, keys, options).then(
      (verified) => verified.payload,
      (error: unknown) => {
        const hasClaim =
          error instanceof errors.JWTClaimValidationFailed || error instanceof errors.JWTExpired;
        throw invalid(hasClaim ? error.claim : 'signature');
      },
    );
    if (payload.nonce !== nonce) throw invalid('nonce');
    if ((payload.azp ?? clientId) !== clientId) throw invalid('azp');
    const person = claims.safeParse(payload).data;
    if (!person) throw invalid('sub');
    return person;
  }
}

/** `toLowerCase` would turn the Kelvin sign into a k, and a stranger's address into an allowed one. */
function asciiLowerCase(text: string | undefined): string | undefined {
  return text?.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}
