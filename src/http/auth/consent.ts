// From an authorization request to its code. The issuer knows this service as one app and soon stops asking, so
// the person is asked here, for every request, before the browser goes there (the MCP specification's confused deputy).
import { InvalidRequestError, InvalidScopeError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { AuthorizationParams } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import type { OAuthClientInformationFull } from '@modelcontextprotocol/sdk/shared/auth.js';
import type { AccessScope } from '../../accounts/scopes.js';
import { digestOf } from '../../store/digest.js';
import type { Grants, Terms } from '../../store/oauth/grants.js';
import { SIGN_IN_LIFETIME } from '../../store/oauth/sign-ins.js';
import type { Exchange } from '../exchange.js';
import { readForm } from '../pages/form.js';
import { PageRefusal, redirect, sendPage } from '../pages/page.js';
import { consentPage } from './consent-page.js';
import type { Person } from './people.js';
import { type Begin, expired, type SignIn } from './sign-in.js';
import type { Signer } from './signer.js';
import { common, wantedScopes } from './tokens.js';

const CONSENT_FORM = 'consent+jwt';
const MAX_ECHOED_BYTES = 4096;

interface Request extends Omit<Terms, 'person' | 'resource'> {
  readonly state: string | undefined;
}

/** What the page carries, signed, so that showing it stores nothing. */
interface FormClaims {
  readonly request: Request;
  readonly browser: string;
}

/** This service, as clients know it. */
export interface Site {
  readonly issuer: string;
  readonly resource: string;
  /** Those that the server's switches leave any use for. */
  readonly scopes: readonly AccessScope[];
}

export class Consent {
  readonly #signIn: Begin<Request>;

  constructor(
    private readonly site: Site,
    private readonly signIn: SignIn,
    private readonly signer: Signer,
    private readonly grants: Grants,
  ) {
    this.#signIn = signIn.forPurpose<Request>('client', (...given) => this.#grant(...given));
  }

  /** The router has checked the client and its redirect URI. */
  async ask(
    exchange: Pick<Exchange, 'request' | 'response'>,
    client: OAuthClientInformationFull,
    { redirectUri, codeChallenge, state, scopes: asked = [] }: AuthorizationParams,
  ): Promise<void> {
    if (!/^[\w-]{43}$/.test(codeChallenge))
      throw new InvalidRequestError('code_challenge is no SHA-256 hash');
    // Both are stored while the browser is away.
    if (Buffer.byteLength(JSON.stringify([state, redirectUri])) > MAX_ECHOED_BYTES) {
      throw new InvalidRequestError(`state and redirect_uri may have ${MAX_ECHOED_BYTES} bytes together`);
    }
    const scopes = common(this.site.scopes, wantedScopes(asked));
    if (scopes.length === 0) {
      throw new InvalidScopeError(`The scopes are ${this.site.scopes.join(', ')}; change and bulk need read`);
    }
    const request: Request = { clientId: client.client_id, redirectUri, codeChallenge, state, scopes };
    const browser = digestOf(this.signIn.browserOf(exchange));
    const page = consentPage({
      clientName: client.client_name,
      redirectUri,
      scopes,
      issuerName: this.signIn.issuerName,
      request: await this.signer.sign(CONSENT_FORM, { request, browser }, SIGN_IN_LIFETIME),
    });
    sendPage(exchange.response, page);
  }

  /** Takes the page's form, and only from the browser that was shown it. */
  async decide(exchange: Exchange): Promise<void> {
    const form = await readForm(exchange.request);
    const shown = await this.signer.verify<FormClaims>(CONSENT_FORM, form.get('request') ?? '');
    if (shown?.browser !== digestOf(this.signIn.browserOf(exchange))) throw expired();
    const denial = this.#answer(shown.request, { error: 'access_denied' });
    if (form.get('decision') !== 'allow') return redirect(exchange.response, denial);
    const scopes = common(shown.request.scopes, form.getAll('scope'));
    if (scopes.length === 0) {
      const message = 'Go back and choose what the app may do. Change and Bulk changes need Read.';
      throw new PageRefusal(400, 'Nothing was allowed', message);
    }
    await this.#signIn(exchange, { ...shown.request, scopes }, denial);
  }

  async #grant({ response }: Exchange, person: Person, request: Request): Promise<void> {
    const { clientId, redirectUri, codeChallenge } = request;
    const scopes = common(request.scopes, person.scopes);
    if (scopes.length === 0) {
      const error_description = `This login has only these scopes: ${person.scopes.join(' ')}`;
      return redirect(response, this.#answer(request, { error: 'invalid_scope', error_description }));
    }
    const { resource } = this.site;
    const code = await this.grants.open({
      clientId,
      redirectUri,
      codeChallenge,
      scopes,
      resource,
      person: person.id,
    });
    redirect(response, this.#answer(request, { code }));
  }

  /** RFC 6749 §4.1.2, and `iss` of RFC 9207. */
  #answer({ redirectUri, state }: Request, fields: Readonly<Record<string, string>>): string {
    const url = new URL(redirectUri);
    for (const [name, value] of Object.entries({ ...fields, state, iss: this.site.issuer })) {
      if (value !== undefined) url.searchParams.set(name, value);
    }
    return url.href;
  }
}
