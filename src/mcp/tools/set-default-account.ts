import { line } from '../arguments.js';
import { defineTool, type Tool } from '../tool.js';
import { accountWords } from '../wording/accounts.js';

export const setDefaultAccount: Tool = defineTool({
  name: 'set_default_account',
  description:
    'Chooses the mailbox that tools use when account is left out, until this server stops. Ящик по умолчанию.',
  requires: ['mailbox', 'stdio', 'several-mailboxes'],
  annotations: {
    title: 'Choose the default mailbox',
    readOnlyHint: false,
    destructiveHint: false,
    idempotentHint: true,
    openWorldHint: false,
  },
  arguments: { account: line().trim().min(1) },

  run({ account: name }, context) {
    const account = context.account(name);
    context.caller.chooseDefault(account);
    return Promise.resolve(context.words(accountWords).defaultChosen(account.label));
  },
});
