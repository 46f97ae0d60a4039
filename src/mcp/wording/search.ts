import { catalogue } from './catalogue.js';

export const searchWords = catalogue(
  { wholeWords: 'Gmail matches whole words: part of a word may find nothing.' },
  { wholeWords: 'Gmail ищет слова целиком: по части слова может ничего не найтись.' },
);
