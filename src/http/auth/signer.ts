import { webcrypto } from 'node:crypto';
import { errors, type JWTPayload, jwtVerify, SignJWT } from 'jose';

const ALGORITHM = 'HS256';

/** Tokens that only this service makes and reads. The type keeps one kind from passing for another. */
export class Signer {
  private constructor(
    private readonly key: webcrypto.CryptoKey,
    private readonly issuer: string,
    private readonly audience: string,
  ) {}

  static async create(secret: Buffer, issuer: string, audience: string): Promise<Signer> {
    const hmac = { name: 'HMAC', hash: 'SHA-256' };
    const key = await webcrypto.subtle.importKey('raw', secret, hmac, false, ['sign', 'verify']);
    return new Signer(key, issuer, audience);
  }

  /** `lifetime` is in milliseconds. */
  sign(type: string, claims: JWTPayload, lifetime: number): Promise<string> {
    return new SignJWT(claims)
      .setProtectedHeader({ alg: ALGORITHM, typ: type })
      .setIssuer(this.issuer)
      .setAudience(this.audience)
      .setIssuedAt()
      .setExpirationTime(new Date(Date.now() + lifetime))
      .sign(this.key);
  }

  /** The claims that were signed, or nothing if the token has expired, is for another audience or is not ours. */
  async verify<Claims>(type: string, token: string): Promise<Claims | undefined> {
    const { key, issuer, audience } = this;
    try {
      return (await jwtVerify<Claims>(token, key, { algorithms: [ALGORITHM], typ: type, issuer, audience }))
        .payload;
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  }
}
