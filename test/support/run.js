import { execFile } from 'node:child_process';

/** Runs a program to its end without blocking this process, whose fakes may be serving it. It never rejects. */
export function run(program, args, options = {}) {
  return new Promise((resolve) => {
    execFile(program, args, { maxBuffer: 2 ** 26, ...options }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ).stdin.end();
  });
}
