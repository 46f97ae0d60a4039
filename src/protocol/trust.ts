import { readFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';

/** The `ca` option that trusts one more certificate. Node's own option replaces all that it would trust. */
export function trusting(ca: string | undefined): string[] | undefined {
  return ca === undefined ? undefined : [...rootCertificates, ...extraCertificates(), ca];
}

function extraCertificates(): string[] {
  const path = process.env['NODE_EXTRA_CA_CERTS'];
  try {
    return path ? [readFileSync(path, 'utf8')] : [];
  } catch {
    // Node warned of the file when it started, and goes on without it too.
    return [];
  }
}
