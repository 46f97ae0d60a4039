import { passwordFromCommand, passwordFromVariable } from '../secret.js';
import type { Table } from './table.js';

/** How to get a secret by the keys `NAME_env` and `NAME_command`. With neither, it is left to the keychain. */
export function secretSource(
  table: Table,
  name: string,
  env: NodeJS.ProcessEnv,
): (() => Promise<string>) | undefined {
  const [variableKey, commandKey] = [`${name}_env`, `${name}_command`];
  const variable = table.text(variableKey);
  const command = table.text(commandKey);
  if (command !== undefined) {
    if (variable !== undefined) table.fail(commandKey, `cannot be combined with ${variableKey}`);
    if (command === '' || command.includes('\0')) table.fail(commandKey, 'expected a shell command');
    return () => passwordFromCommand(command, env);
  }
  if (variable === undefined) return undefined;
  if (!/^[a-z_]\w*$/i.test(variable)) table.fail(variableKey, "expected a variable's name, without $");
  return () => passwordFromVariable(variable, env);
}
