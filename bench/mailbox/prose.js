// Made-up words that are as unevenly common as real ones, so that an index of them has a realistic size.

const VOCABULARY = 30_000;
const COMMON =
  `the to and of a in you for is that on it with this we be are have will at as your from can not our by
  if or please thanks meeting report week team project update invoice order review today next time`.split(
    /\s+/,
  );
const LATIN = [
  'b c d f g h k l m n p r s t v w br ch cl pr sh st th tr',
  'a e i o u ea io ou y er an in or al',
];
const CYRILLIC = ['б в г д ж з к л м н п р с т ч ш пр ст тр', 'а е и о у ы я ов ен ан ол ер'];

function vocabulary(random, sounds, common = []) {
  const [onsets, rimes] = sounds.map((list) => list.split(' '));
  const syllable = () => random.pick(onsets) + random.pick(rimes);
  const word = (_, rank) => random.list(rank < 200 ? 1 : 2, rank < 2000 ? 2 : 4, syllable).join('');
  return [...common, ...Array.from({ length: VOCABULARY }, word)];
}

const capitalized = (text) => text[0].toUpperCase() + text.slice(1);

function writer(random, words) {
  // Zipf's law: the logarithm of a word's rank is spread evenly.
  const word = () => words[Math.floor(words.length ** (random.int(0, 999_999) / 1e6)) - 1];
  const phrase = (low, high) => capitalized(random.list(low, high, word).join(' '));
  const paragraph = () => random.list(1, 5, () => `${phrase(5, 18)}.`).join(' ');
  return {
    phrase,
    paragraph,
    text: (low, high) => random.list(low, high, () => wrapped(paragraph())).join('\n\n'),
    name: () => capitalized(words[random.int(2000, VOCABULARY)]),
  };
}

const wrapped = (paragraph) => paragraph.replace(/(.{40,72}) /g, '$1\n');

export const writers = (random) => ({
  latin: writer(random, vocabulary(random, LATIN, COMMON)),
  cyrillic: writer(random, vocabulary(random, CYRILLIC)),
});
