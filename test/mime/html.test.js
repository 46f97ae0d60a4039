import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { htmlToText } from '#dist/mime/html/index.js';
import { seeded } from '../support/random.js';

function cases(rows, options) {
  for (const [html, text] of rows) {
    test(html, () => assert.deepEqual(htmlToText(html, options), { text, hiddenChars: 0, cut: false }));
  }
}

describe('structure', () => {
  cases([
    [' ', ''],
    ['\ufeff<title>T</title><script>x()</script><p> a\r\n <b>b</b>c&nbsp;&euro;5<p>d', 'a bc €5\n\nd'],
    ['<div>a</div><div><br></div><div>b<br>c<br><br><br></div>d', 'a\n\nb\nc\n\nd'],
    ['<div>a</div><div>&nbsp;</div>b', 'a\n\nb'],
    ['<h2>Title</h2><h3></h3>text<hr>end', '## Title\n\ntext\n\n---\n\nend'],
    ['<ol start=3><li>a<ul><li>b</ul><li value=9>c<li>d</ol>', '3. a\n  - b\n9. c\n10. d'],
    ['a<blockquote><p>b<blockquote>c<br>d</blockquote></blockquote>e', 'a\n\n> b\n>\n> > c\n> > d\n\ne'],
    ['<pre>if x:\n    y\n\nz</pre>', 'if x:\n    y\n\nz'],
    ['<div style="white-space:pre-wrap">a\nb</div>', 'a\nb'],
    ['<span style="display:block">a</span><span style="display:inline-block">1</span>2', 'a\n1 2'],
    ['<s>$30</s> $19<sup>99</sup> on the 1<sup>st</sup>', '~~$30~~ $19^99 on the 1st'],
    ['<img alt="Sales chart"><img alt=spacer><img alt=image001.png><img src=x>', '[image: Sales chart]'],
    ['<noscript>Shown</noscript><input type=submit value=Pay><input type=hidden value=x>', 'Shown Pay'],
  ]);
});

describe('tables', () => {
  const prose = 'word '.repeat(70).trim();
  cases([
    ['<table><tr><td>&nbsp;<td><table><tr><td><p>a<p>b</table><td></table>', 'a\n\nb'],
    ['<table><caption>Bill</caption><tr><td><p>Tea</p><td> <td><p>$4</table>', 'Bill\nTea | $4'],
    ['<table><tr><th>Item<th>In<th>Out<tr><td>Rent<td><td>900</table>', 'Item | In | Out\nRent | | 900'],
    [
      '<table><tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e<tr><td colspan=2>Sum<td>f</table>',
      'a | b | c\n| d | e\nSum | | f',
    ],
    [`<table><tr><td>Menu<td>${prose}</table>`, `Menu\n${prose}`],
  ]);
});

describe('links', () => {
  const link = (href, label) => `<a href="${href}">${label}</a>`;
  cases([
    [`${link('https://example.org/pay?id=1', 'Pay')}.`, 'Pay (example.org).'],
    [link('https://www.example.org/a?utm=1', 'example.org/a'), 'example.org/a'],
    [link('https://example.net/', 'https://example.org'), 'https://example.org (→ example.net)'],
    [link('https://example.net/', 'Log in (example.org)'), 'Log in (example.org) (→ example.net)'],
    [
      link('https://example.org@example.net', 'example.org@example.net'),
      'example.org@example.net (→ example.net)',
    ],
    [link('https://ex\u0430mple.org', 'ex\u0430mple.org'), 'ex\u0430mple.org (→ xn--exmple-4nf.org)'],
    [link('//example.net', '<div>Go</div>') + 'on', 'Go (example.net)\non'],
    [`<base href="https://example.net">${link('pay', 'Pay')}`, 'Pay (example.net)'],
    [link('#top', 'Top') + link('https://example.net', '<img src=x>'), 'Top'],
    [link('javascript:go()', 'Go'), 'Go (javascript:)'],
    [link('mailto:ann@example.org?subject=Hi', 'Ann'), 'Ann (ann@example.org)'],
    [link('mailto:ann@example.org', 'Ann@example.org'), 'Ann@example.org'],
    [link('mailto:eve@example.net', 'ann@example.org'), 'ann@example.org (→ eve@example.net)'],
    [link('tel:+15550100', '+1 555 0100'), '+1 555 0100'],
    [link('mailto:%20ann%40ex%D0%B0mple.org', 'Ann'), 'Ann (ann@ex%D0%B0mple.org)'],
    [link('tel:+15550100', 'Call'), 'Call (tel:+15550100)'],
  ]);
  cases(
    [
      [link('https://example.org/?a=1&amp;id=247164', 'Pay'), 'Pay (https://example.org/?a=1&id=247164)'],
      [link('https://example.org/b', 'https://example.org/b'), 'https://example.org/b'],
      [link('https://example.org/b', 'example.org'), 'example.org (https://example.org/b)'],
      [link('https://example.org/c', '<img src=x>'), '(https://example.org/c)'],
    ],
    { fullLinks: true },
  );
});

describe('limits', () => {
  test('maxChars cuts between characters, and says so', () => {
    assert.deepEqual(htmlToText('ab😀c', { maxChars: 3 }), { text: 'ab', hiddenChars: 0, cut: true });
    assert.deepEqual(htmlToText('<p>abc</p> ', { maxChars: 3 }), { text: 'abc', hiddenChars: 0, cut: false });
  });

  for (const tag of [
    'div',
    'b',
    'blockquote',
    'ul><li',
    'table><tr><td',
    's><a href=x><object',
    'form><div></form',
  ]) {
    test(`<${tag}> nested deeply`, () => {
      assert.match(htmlToText(`${`<${tag}>`.repeat(200)}deep`).text, /deep/);
      assert.deepEqual(htmlToText(`top${`<${tag}>`.repeat(10_000)}deep`), {
        text: 'top',
        hiddenChars: 0,
        cut: true,
      });
    });
  }

  test('an embedded image does not count toward the size', () => {
    const html = `<img src="data:image/png;base64,${'A'.repeat(3_000_000)}">end`;
    assert.deepEqual(htmlToText(html), { text: 'end', hiddenChars: 0, cut: false });
  });

  test('markup whose cost outgrows its size is cut', () => {
    const reopened = `<p>${Array.from({ length: 500 }, (_, index) => `<b id=${index}>`).join('')}${'<p>x'.repeat(5000)}`;
    const searched = `<style>q i i i i i i i { color: red }</style>${'<i>'.repeat(100)}x`;
    for (const html of [reopened, searched, `<!--${'x'.repeat(2_000_000)}-->end`]) {
      const { text, cut } = htmlToText(`top${html}`);
      assert.ok(cut && text.startsWith('top'));
    }
  });
});

test('any tangle of markup keeps each word exactly once', () => {
  const random = seeded(3);
  const tags = 'p div b a table tr td th caption ul ol li h1 pre blockquote br s sup font form'.split(' ');
  const attributes = ['', '', ' href=https://example.org', ' colspan=2', ' rowspan=3', ' style="color:red"'];
  for (let round = 0; round < 1000; round++) {
    const words = random.list(1, 15, (index) => `w${index}x`);
    const tag = () =>
      random.chance(0.7) ? `<${random.pick(tags)}${random.pick(attributes)}>` : `</${random.pick(tags)}>`;
    const html = words.map((word) => random.list(0, 4, tag).join('') + word).join('');
    const found = htmlToText(html).text.match(/w\d+x/g);
    assert.deepEqual([found.length, new Set(found)], [words.length, new Set(words)], html);
  }
});
