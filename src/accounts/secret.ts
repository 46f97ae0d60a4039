import { SecretError } from './errors.js';

/** Long enough for a person to unlock a password manager. */
const COMMAND_TIMEOUT = 60_000;
const MAX_PASSWORD_LENGTH = 16_384;

/** A secret that is looked up when first needed. Callers share one look-up, and a failure is not kept. */
export class LazySecret {
  #lookUp: Promise<string> | undefined;

  constructor(private readonly find: () => Promise<string>) {}

  get(): Promise<string> {
    if (this.#lookUp) return this.#lookUp;
    const lookUp = this.find();
    lookUp.catch(() => {
      if (this.#lookUp === lookUp) this.forget();
    });
    return (this.#lookUp = lookUp);
  }

  forget(): void {
    this.#lookUp = undefined;
  }
}

export async function passwordFromVariable(name: string, env: NodeJS.ProcessEnv): Promise<string> {
  const password = env[name];
  // A name that is not in capitals may be the password itself, written under the wrong key.
  if (!password) throw new SecretError('variable-unset', /^[A-Z][A-Z\d_]*$/.test(name) ? name : '');
  return password;
}

/** The first line that a shell command prints. */
export async function passwordFromCommand(
  command: string,
  env: NodeJS.ProcessEnv,
  timeout = COMMAND_TIMEOUT,
): Promise<string> {
  const { spawn } = await import('node:child_process');
  // Our stdin carries MCP, and our stderr is a log: the command gets neither.
  const child = spawn(command, { shell: true, env, stdio: ['ignore', 'pipe', 'ignore'], windowsHide: true });
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<string>((resolve, reject) => {
      let output = '';
      const finish = (): void => {
        const [line = ''] = output.split(/\r?\n/, 1);
        if (line === '' || line.length > MAX_PASSWORD_LENGTH) reject(new SecretError('command-empty'));
        else resolve(line);
      };
      // An agent that the command started may hold the pipe open, so a whole line and success are enough.
      const finishEarly = (): void => {
        if (child.exitCode === 0 && output.includes('\n')) finish();
      };
      timer = setTimeout(() => reject(new SecretError('command-timeout')), timeout);
      child.stdout.setEncoding('utf8').on('data', (text: string) => {
        if (output.length <= MAX_PASSWORD_LENGTH) output += text;
        finishEarly();
      });
      child.on('error', () => reject(new SecretError('command-failed')));
      child.on('exit', (status, signal) => {
        if (status === 0) finishEarly();
        else reject(new SecretError('command-failed', signal ?? `exit status ${status}`));
      });
      child.on('close', finish);
    });
  } finally {
    clearTimeout(timer);
    child.stdout.destroy();
    child.kill('SIGKILL');
  }
}
