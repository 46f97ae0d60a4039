// What people write to Alice, and she to them.
import { ALICE, ANSWERED, BEN, CARLA, DANA, DAY, MARCUS, PRIYA, TOM } from './cast.js';
import { conversation, multipart, textPart } from './compose.js';

export function officeMove(ago) {
  return conversation('office-move', 'Office move: date and budget', [
    {
      date: ago(6 * DAY + 3.2),
      from: BEN,
      to: ALICE,
      cc: CARLA,
      flags: ANSWERED,
      text: `Hi Alice,\n\nThe landlord can give us the keys to Mill Street on the 3rd or on the 17th of next month.\nThe earlier date means two weeks of double rent, about 2,900 EUR.\nWhich do you prefer?\n\nBen`,
    },
    {
      date: ago(6 * DAY + 1.4),
      from: ALICE,
      to: BEN,
      cc: CARLA,
      text: `The 17th, provided that the network is ready by then.\nCarla, when can the fibre go in?\n\nAlice`,
    },
    {
      date: ago(5 * DAY + 2.7),
      from: CARLA,
      to: ALICE,
      cc: BEN,
      flags: ANSWERED,
      text: `The installer has confirmed the 12th. I need one day after that for the switches.\nThe server cupboard has no cooling, though. A small unit costs 1,150 EUR.\n\nCarla`,
    },
    {
      date: ago(4 * DAY + 5.1),
      from: ALICE,
      to: CARLA,
      cc: BEN,
      text: `Order the cooling unit. Ben, please tell the landlord that we take the 17th.\nThe whole move has to stay under 12,000 EUR.\n\nAlice`,
    },
    {
      date: ago(20.3),
      from: BEN,
      to: ALICE,
      cc: CARLA,
      text: `Done: we get the keys on the 17th at 9:00.\nWith movers and cooling we stand at 10,480 EUR. New desks would add 2,200 EUR.\nShall I order them and go over the budget, or do we keep the old ones?\n\nBen`,
    },
  ]);
}

export function personalMail(ago) {
  return [
    {
      id: 'lease',
      date: ago(2 * DAY + 4.5),
      from: DANA,
      flags: ['\\Seen', '\\Flagged'],
      subject: 'Lease: one clause needs your decision',
      text: `Dear Alice,\n\nClause 14 lets the landlord raise the rent by up to 6% a year. I can ask for a cap of 3%,\nbut he will probably want five years instead of three in return.\n\nCould you tell me this week whether you would accept the longer term?\n\nKind regards,\nDana Whitfield`,
    },
    {
      id: 'references',
      date: ago(3.6),
      from: PRIYA,
      subject: 'Offer for the support role',
      text: `Alice,\n\nBoth of Jonas's references came back glowing. He has another offer that expires in two days.\nMay I send ours today, at 52,000 EUR?\n\nPriya`,
    },
    {
      id: 'birthday',
      date: ago(DAY + 6.8),
      from: TOM,
      subject: "Mum's birthday",
      text: `I booked the Italian place by the river for the first Sunday of next month, 1 pm, six people.\nYou're on cake duty. No marzipan this time!\n\nTom`,
    },
    ...conversation('expenses', 'Expense policy draft', [
      {
        date: ago(19 * DAY + 2),
        from: PRIYA,
        role: 'archive',
        flags: ANSWERED,
        text: `I suggest 140 EUR a night for hotels and 35 EUR a day for meals. Any objections?\n\nPriya`,
      },
      {
        date: ago(18 * DAY + 7),
        from: ALICE,
        to: PRIYA,
        text: `Make it 180 EUR for capitals, and it's good to go.\n\nAlice`,
      },
      {
        date: ago(18 * DAY + 3),
        from: PRIYA,
        role: 'archive',
        text: `Changed and published. Thanks!\n\nPriya`,
      },
    ]),
    {
      id: 'planning',
      date: ago(7.9),
      from: CARLA,
      subject: 'Invitation: Floor plan review',
      body: multipart('alternative', [
        textPart('plain', 'Carla has invited you to the floor plan review, in the Harbour room.'),
        textPart('calendar; method=REQUEST', invitation(ago(7.9), ago(-3 * DAY))),
      ]),
    },
  ];
}

function invitation(created, day) {
  const stamp = (date) => date.toISOString().replace(/[-:]|\.\d+/g, '');
  const at = (time) => `${stamp(day).slice(0, 8)}T${time}Z`;
  return `BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//Example//Calendar//EN
METHOD:REQUEST
BEGIN:VEVENT
UID:floor-plan-review@example.org
DTSTAMP:${stamp(created)}
DTSTART:${at('130000')}
DTEND:${at('134500')}
SUMMARY:Floor plan review
LOCATION:Harbour room
DESCRIPTION:Who sits where at Mill Street.
ORGANIZER;CN=Carla Mendes:mailto:carla@example.org
ATTENDEE;CN=Alice Hart;PARTSTAT=NEEDS-ACTION:mailto:alice@example.org
ATTENDEE;CN=Ben Okafor;PARTSTAT=ACCEPTED:mailto:ben@example.org
END:VEVENT
END:VCALENDAR`;
}

export function ownMail(ago) {
  return [
    {
      id: 'insurance',
      date: ago(5 * DAY + 6.3),
      from: ALICE,
      to: MARCUS,
      subject: 'Insurance for the server rack',
      text: `Hello Marcus,\n\nDoes your quote cover the server rack in transit? It is worth about 18,000 EUR.\nI need that in writing before I sign.\n\nAlice Hart`,
    },
    {
      id: 'new-address',
      date: ago(0.9),
      from: ALICE,
      to: 'staff@example.org',
      role: 'drafts',
      flags: ['\\Seen', '\\Draft'],
      subject: 'We are moving to Mill Street',
      text: `Dear all,\n\nFrom the 17th of next month our address is 8 Mill Street. Crates arrive the week before.`,
    },
  ];
}
