import { catalogue } from './catalogue.js';

const DATES = '2026-07-29, 2026-07-29T10:00, 29.07.2026, 20260729';
const NAMED = 'today, yesterday, this week, this month, this year, сегодня, вчера, неделя, месяц, год';
const OFFSETS = '-7d, -2w, -3m, -1y, +1d';

export const problemWords = catalogue(
  {
    busy: 'This server has too many calls or connections under way. Try again shortly.',
    throttled: (seconds: number) =>
      `The provider is throttling this mailbox and asked to be left alone. Try again in ${seconds} s.`,
    notConnected:
      'The login was accepted, but the server then gave no access to a mailbox. Check that IMAP is switched on for it and that the login names the right one.',
    readOnly: (account: string) => `the account "${account}" is read-only. Nothing was changed.`,
    folderUnknown: (name: string, existing: string) =>
      `No folder matches ${name}. The folders are: ${existing}. See list_folders.`,
    folderAmbiguous: (name: string, candidates: string) =>
      `The folder name ${name} is ambiguous. Give one of these exactly: ${candidates}.`,
    folderBlocked: (name: string) =>
      `the folder policy does not allow access to ${name}. Only the person who runs this server can change that.`,
    folderProtected: (name: string) =>
      `the folder policy makes ${name} read-only: nothing in it can be changed, and nothing moved in or out.`,
    roleMissing: (attribute: string, names: string) =>
      `This mailbox has no such folder: none has the attribute ${attribute}${names && `, and none has a usual name (${names})`}. Nothing was created. See list_folders.`,
    uidValidityChanged: (folder: string, current: number) =>
      `The folder ${folder} has been renumbered (its uidvalidity is now ${current}), so that UID may name another message. Nothing was done. List or search the folder again.`,
    messageMissing: (folder: string, uid: number) =>
      `There is no message with UID ${uid} in ${folder}. It may have been moved or deleted, or be in another folder. List or search again.`,
    contentWithheld: (folder: string, uid: number) =>
      `The server did not return the content of UID ${uid} in ${folder}. It may have just been moved or deleted. Try again.`,
    noAttachments: 'This message has no attachments. get_message shows its text.',
    partMissing: (wanted: string, available: string) =>
      `This message has no attachment ${wanted}. Its parts are: ${available}.`,
    partAmbiguous: (available: string) => `Several attachments fit. Choose one with part: ${available}.`,
    partTooLarge: (limit: string) =>
      `The attachment is too large for this: the limit is ${limit}. The person can open it in their mail program.`,
    dateInvalid: (argument: string, value: string) =>
      `${argument}=${value} is not a date that is understood. Use a date (${DATES}), a word (${NAMED}) or an offset (${OFFSETS}).`,
    datesReversed:
      'No date is on or after since and also earlier than before. before excludes its own day: for a single day, give the next one.',
    searchContradicts: (folder: string, exists: number) =>
      `The server says that ${folder} holds ${exists} messages, but its search finds none of them, so no result can be trusted. Try again.`,
    bodySearchTimeout: (seconds: number) =>
      `The search inside messages was cut off after ${seconds} s (--body-search-timeout): this server seems to have no full-text index. Narrow it with since, from or subject, or search without body_text and query.`,
  },
  {
    busy: 'У этого сервера сейчас слишком много вызовов или соединений. Повторите чуть позже.',
    throttled: (seconds) =>
      `Провайдер ограничил запросы к этому ящику и просит подождать. Повторите через ${seconds} с.`,
    notConnected:
      'Вход выполнен, но доступа к ящику сервер не дал. Проверьте, что для ящика включён IMAP и что логин относится к нему.',
    readOnly: (account) => `ящик "${account}" доступен только для чтения. Ничего не изменено.`,
    folderUnknown: (name, existing) => `Папка ${name} не найдена. Есть папки: ${existing}. См. list_folders.`,
    folderAmbiguous: (name, candidates) =>
      `Название папки ${name} неоднозначно. Укажите точно одну из этих: ${candidates}.`,
    folderBlocked: (name) =>
      `правила доступа к папкам закрывают ${name}. Изменить их может только тот, кто запускает сервер.`,
    folderProtected: (name) =>
      `по правилам доступа папка ${name} только для чтения: в ней ничего нельзя менять, нельзя переносить в неё и из неё.`,
    roleMissing: (attribute, names) =>
      `В этом ящике нет такой папки: ни у одной нет атрибута ${attribute}${names && ` и ни одна не носит обычного имени (${names})`}. Ничего не создано. См. list_folders.`,
    uidValidityChanged: (folder, current) =>
      `Письма в папке ${folder} перенумерованы (теперь uidvalidity ${current}), и этот UID может означать другое письмо. Ничего не сделано. Получите список заново.`,
    messageMissing: (folder, uid) =>
      `В папке ${folder} нет письма с UID ${uid}. Возможно, оно перенесено, удалено или лежит в другой папке. Получите список заново.`,
    contentWithheld: (folder, uid) =>
      `Сервер не отдал содержимое письма с UID ${uid} из папки ${folder}. Возможно, его только что перенесли или удалили. Повторите запрос.`,
    noAttachments: 'В этом письме нет вложений. Его текст покажет get_message.',
    partMissing: (wanted, available) => `В этом письме нет вложения ${wanted}. Есть части: ${available}.`,
    partAmbiguous: (available) => `Подходит несколько вложений. Выберите одно аргументом part: ${available}.`,
    partTooLarge: (limit) =>
      `Вложение для этого слишком велико: предел — ${limit}. Человек может открыть его в своей почтовой программе.`,
    dateInvalid: (argument, value) =>
      `${argument}=${value}: такая дата непонятна. Укажите дату (${DATES}), слово (${NAMED}) или сдвиг (${OFFSETS}).`,
    datesReversed:
      'Нет дат, которые не раньше since и при этом раньше before. День before не входит в период: для одного дня укажите следующий.',
    searchContradicts: (folder, exists) =>
      `Сервер сообщает, что писем в папке ${folder}: ${exists}, но его поиск не находит ни одного, так что результату нельзя верить. Повторите запрос.`,
    bodySearchTimeout: (seconds) =>
      `Поиск по содержимому прерван через ${seconds} с (--body-search-timeout): похоже, у сервера нет полнотекстового индекса. Сузьте поиск через since, from или subject либо ищите без body_text и query.`,
  },
);
