import { MailboxError, type PartName, type Problem } from '../../mailbox/errors.js';
import type { Audience } from '../context.js';
import { formatSize, quoted, quotedList } from '../render/format.js';
import { problemWords } from '../wording/problems.js';

export function explainMailbox(error: unknown, audience: Audience): string | undefined {
  return error instanceof MailboxError ? describe(error.problem, audience) : undefined;
}

function describe(problem: Problem, audience: Audience): string {
  const words = audience.words(problemWords);
  switch (problem.kind) {
    case 'busy':
      return words.busy;
    case 'throttled':
      return words.throttled(problem.seconds);
    case 'not-connected':
      return words.notConnected;
    case 'read-only':
      return `read_only: ${words.readOnly(problem.account)}`;
    case 'folder-unknown':
      return words.folderUnknown(quoted(problem.name), quotedList(problem.existing));
    case 'folder-ambiguous':
      return words.folderAmbiguous(quoted(problem.name), quotedList(problem.candidates));
    case 'folder-blocked':
      return `folder_blocked: ${words.folderBlocked(quoted(problem.name))}`;
    case 'folder-protected':
      return `folder_protected: ${words.folderProtected(quoted(problem.name))}`;
    case 'role-missing': {
      const attribute = `\\${problem.role.replace(/^./, (initial) => initial.toUpperCase())}`;
      return words.roleMissing(attribute, quotedList(problem.names, 6));
    }
    case 'uidvalidity-changed':
      return words.uidValidityChanged(quoted(problem.folder), problem.current);
    case 'message-missing':
      return words.messageMissing(quoted(problem.folder), problem.uid);
    case 'content-withheld':
      return words.contentWithheld(quoted(problem.folder), problem.uid);
    case 'part-missing':
      return problem.available.length === 0
        ? words.noAttachments
        : words.partMissing(quoted(problem.wanted), listParts(problem.available));
    case 'part-ambiguous':
      return words.partAmbiguous(listParts(problem.available));
    case 'part-too-large':
      return words.partTooLarge(formatSize(problem.limit));
    case 'date-invalid':
      return words.dateInvalid(problem.argument, quoted(problem.value));
    case 'dates-reversed':
      return words.datesReversed;
    case 'search-contradicts':
      return words.searchContradicts(quoted(problem.folder), problem.exists);
    case 'body-search-timeout':
      return words.bodySearchTimeout(audience.settings.bodySearchTimeout / 1000);
  }
}

function listParts(parts: readonly PartName[]): string {
  const shown = parts.slice(0, 30).map(({ id, filename }) => (filename ? `${id} ${quoted(filename)}` : id));
  return [...shown, ...(parts.length > shown.length ? ['…'] : [])].join(', ');
}
