/** Ordinary folders: each copy of a message leads a life of its own. */
export function folderFiling() {
  return {
    add: (folder, mail, flags) => folder.add(mail, flags),
    remove: (folder, entries) => folder.remove(entries),
    setFlags: (entry, flags) => entry.folder.setFlags(entry, flags),
  };
}

const isBin = (folder) => folder.role === 'trash' || folder.role === 'junk';
const withoutDeleted = (flags) => [...flags].filter((flag) => flag !== '\\Deleted');

/** Gmail's labels: a message is in Trash, or in Spam, or else in All Mail and any number of labels. */
export function labelFiling(user) {
  const places = new WeakMap();
  const threads = new Map();
  const entriesOf = (mail) => (places.get(mail) ?? []).filter((entry) => !entry.expunged);

  function place(folder, mail, flags) {
    const entries = entriesOf(mail);
    const present = entries.find((entry) => entry.folder === folder);
    if (present) return present;
    const added = folder.add(mail, withoutDeleted(flags));
    places.set(mail, [...entries, added]);
    return added;
  }

  function joinThread(mail) {
    const headers = ['references', 'in-reply-to', 'message-id'].map((name) => mail.root.header(name) ?? '');
    const ids = headers.join(' ').match(/<[^<>]+>/g) ?? [];
    mail.threadId = ids.map((id) => threads.get(id)).find(Boolean) ?? mail.id;
    for (const id of ids) threads.set(id, mail.threadId);
  }

  return {
    add(folder, mail, flags) {
      if (!mail.threadId) joinThread(mail);
      for (const entry of entriesOf(mail)) {
        if (entry.folder !== folder && (isBin(folder) || isBin(entry.folder))) entry.folder.remove([entry]);
      }
      const allMail = user.folderFor('all');
      if (allMail && !isBin(folder)) place(user.find(allMail), mail, flags);
      return place(folder, mail, flags);
    },

    remove(folder, entries) {
      if (folder.role !== 'all') return folder.remove(entries);
      for (const entry of entries) folder.setFlags(entry, withoutDeleted(entry.flags));
    },

    setFlags(changed, flags) {
      for (const entry of entriesOf(changed.mail)) {
        const deleted = entry.flags.has('\\Deleted') ? ['\\Deleted'] : [];
        entry.folder.setFlags(entry, entry === changed ? flags : [...withoutDeleted(flags), ...deleted]);
      }
    },

    labels: ({ mail, folder }) =>
      entriesOf(mail)
        .map((entry) => entry.folder)
        .filter((other) => other !== folder && other.role !== 'all'),
  };
}
