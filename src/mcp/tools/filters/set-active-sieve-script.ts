import { activateScript, deactivateScripts } from '../../../mailbox/filters/changes.js';
import { line } from '../../arguments.js';
import { lines, quoted } from '../../render/format.js';
import { renderCompilerWarnings, renderDangers, renderMissingFolders } from '../../render/script.js';
import { defineTool, type Tool } from '../../tool.js';
import { filterWords } from '../../wording/filters.js';
import { CHANGES_FILTERS, NEEDS_SIEVE } from './common.js';

export const setActiveSieveScript: Tool = defineTool({
  name: 'set_active_sieve_script',
  description:
    'Make a stored script the one active filter, which stops the rules of the script active before. An empty name ' +
    'switches filtering off. Refuses what put_sieve_script refuses. Включить, выключить фильтр.',
  requires: NEEDS_SIEVE,
  annotations: { title: 'Choose the active filter script', ...CHANGES_FILTERS },
  arguments: { name: line() },

  async run({ account, name }, context) {
    const words = context.words(filterWords);
    const mailbox = context.mailbox(account);
    if (name === '') {
      const stopped = await deactivateScripts(mailbox);
      return stopped === undefined ? words.alreadyOff : words.switchedOff(quoted(stopped));
    }
    const { previous, review, warnings } = await activateScript(mailbox, name);
    const displaced = previous === undefined ? words.displacedNone : words.displaced(quoted(previous));
    return lines(
      previous === name ? words.alreadyActive(quoted(name)) : `${words.activated(quoted(name))} ${displaced}`,
      renderDangers(review, context),
      renderMissingFolders(review.missingFolders, context),
      renderCompilerWarnings(warnings, context),
    );
  },
});
