// Talking to an issuer's token endpoint (RFC 6749 §4.1.3, §5 and §6).
import * as z from 'zod';
import { SecretError } from '../errors.js';
import { request, WebError, type WebOptions } from '../web.js';
import type { OAuthClient } from './issuers.js';

/** All that a request to an issuer needs. */
export interface Application {
  readonly client: OAuthClient;
  readonly clientSecret: string | undefined;
  readonly web: WebOptions;
}

export interface Tokens {
  readonly accessToken: string;
  readonly refreshToken: string | undefined;
  /** Milliseconds. */
  readonly lifetime: number;
}

type Form = Readonly<Record<string, string | undefined>>;

const SECRET_FIELDS = ['client_secret', 'refresh_token', 'code', 'code_verifier', 'device_code'];

/** The issuer said no. `code` is its word for why, such as `invalid_grant`. */
export class IssuerRefusal extends SecretError {
  constructor(
    readonly code: string,
    description: string,
  ) {
    // RFC 6749 §5.2 allows only these characters. Microsoft adds lines of trace numbers.
    const [line = ''] = `${code}${description && `: ${description}`}`.split(/[\r\n]/, 1);
    super('oauth-refused', line.replace(/[^ !#-[\]-~]/g, '').slice(0, 300));
  }
}

const refusal = z.object({ error: z.string(), error_description: z.string().catch('') });

const token = z.string().regex(/^[ -~]+$/);

const granted = z.object({
  access_token: token,
  refresh_token: token.optional().catch(undefined),
  // Optional, and a string at some issuers. A wrong guess costs one refused login.
  expires_in: z.coerce.number().positive().catch(3600),
});

export async function requestTokens(application: Application, grant: Form): Promise<Tokens> {
  const answer = await post(application, application.client.tokenUrl, grant, granted);
  return {
    accessToken: answer.access_token,
    refreshToken: answer.refresh_token,
    lifetime: answer.expires_in * 1000,
  };
}

/** Sends a form in the client's name. Every failure is a `SecretError` that holds nothing secret. */
export async function post<T>(
  { client, clientSecret, web }: Application,
  address: string,
  fields: Form,
  shape: z.ZodType<T>,
): Promise<T> {
  const url = new URL(address);
  const form = formOf({ ...fields, client_id: client.id, client_secret: clientSecret });
  const unreachable = (why: string): SecretError =>
    new SecretError('oauth-unreachable', `${url.host}: ${why}`);
  const { status, text } = await request(url, web, form).catch((error: unknown) => {
    throw error instanceof WebError ? unreachable(error.message) : error;
  });
  const body = parseJson(text);
  const wanted = shape.safeParse(body);
  if (status === 200 && wanted.success) return wanted.data;
  const refused = refusal.safeParse(body).data;
  if (!refused || status >= 500 || status === 429) {
    throw unreachable(status === 200 ? 'not an OAuth answer' : `HTTP ${status}`);
  }
  throw new IssuerRefusal(masked(refused.error, form), masked(refused.error_description, form));
}

export function formOf(fields: Form): URLSearchParams {
  const form = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) if (value) form.set(name, value);
  return form;
}

/** Some issuers quote what they refuse. */
function masked(text: string, sent: URLSearchParams): string {
  return SECRET_FIELDS.flatMap((name) => sent.getAll(name))
    .flatMap((secret) => [secret, encodeURIComponent(secret), formOf({ s: secret }).toString().slice(2)])
    .reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
}

/** The parser's own error would quote the text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
