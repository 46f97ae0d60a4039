import assert from 'node:assert/strict';
import { test } from 'node:test';
import { z } from 'zod';
import { line, parseArguments, toJsonSchema } from '#dist/mcp/arguments.js';

const schema = z
  .strictObject({
    limit: z.int().min(1).max(99),
    unread: z.boolean(),
    subject: line(10),
    format: z.enum(['text', 'image']),
    to: z.array(line()),
    uids: z.array(z.int()).min(1),
    files: z.array(z.strictObject({ uid: z.int() })),
    pattern: line(),
  })
  .partial();

const parse = (input) => parseArguments(schema, toJsonSchema(schema), input, { words: ({ en }) => en });

test('values are taken in the forms that clients give them', () => {
  const cases = [
    ['limit', ['10', ' 10 '], 10],
    ['limit', [null, '', ' '], undefined],
    ['unread', ['true', 'Yes', '1', 1], true],
    ['unread', ['FALSE', 'no', '0', 0], false],
    ['subject', [2026], '2026'],
    ['subject', ['["a"]'], '["a"]'],
    ['format', [' Image'], 'image'],
    ['to', ['a@example.org', '["a@example.org"]'], ['a@example.org']],
    ['uids', ['1, 2', '[1,"2"]', ['1', 2]], [1, 2]],
    ['files', ['{"uid":"3"}', { uid: 3 }, ['{"uid":3}']], [{ uid: 3 }]],
  ];
  for (const [name, forms, meant] of cases)
    for (const form of forms) assert.deepEqual(parse({ [name]: form })[name], meant, JSON.stringify(form));
  assert.deepEqual(parse(undefined), {});
});

test('what cannot be taken is refused by name, with the reason', () => {
  const cases = [
    [
      { subjet: 'x' },
      /^Unknown argument: subjet\. Nothing was done\. The arguments are: limit, unread, subject/,
    ],
    [{ subjet: null }, /^Unknown argument: subjet/],
    [{ 'a\nb': 1 }, /^Unknown argument: a b\./],
    [{ files: [{ uid: 1, id: 2 }] }, /^Unknown argument: id\..* are: uid\.$/],
    [{ files: [{}] }, /files\.0\.uid is required/],
    [{ limit: 'ten' }, /limit must be of type integer/],
    [{ limit: 1.5 }, /limit must be of type integer/],
    [{ limit: '-1' }, /limit must be at least 1/],
    [{ limit: 100 }, /limit must be at most 99/],
    [{ files: [{ uid: 1e20 }] }, /uid must be at most \d+/],
    [{ unread: 'maybe' }, /unread must be of type boolean/],
    [{ format: 'pdf' }, /format must be one of: text, image/],
    [{ uids: [] }, /uids must not be empty/],
    [{ subject: 'x'.repeat(11) }, /subject is too long: the limit is 10/],
    [{ subject: 'a\n' }, /subject must not contain a line break/],
    [{ to: ['a\0'] }, /to\.0 must not contain/],
  ];
  for (const [input, message] of cases) assert.throws(() => parse(input), { name: 'ToolError', message });
});

test('a listed schema leaves out bounds, but not an argument that is named like one', () => {
  const { properties } = toJsonSchema(schema);
  assert.deepEqual([properties.limit, properties.pattern], [{ type: 'integer' }, { type: 'string' }]);
});
