import { parseLength } from './values.js';

/** A set of screens: bit n stands for `SCREEN_WIDTHS[n]`. */
export type Screens = number;

const SCREEN_WIDTHS = [1024, 320, 360, 375, 390, 414, 480, 540, 600, 640, 700, 768, 900, 1280, 1440, 1920];

/** Each screen, as a set of one. */
export const EACH_SCREEN: readonly Screens[] = SCREEN_WIDTHS.map((_width, index) => 1 << index);
export const ALL_SCREENS: Screens = (1 << SCREEN_WIDTHS.length) - 1;

/** The screens, phone to desktop and in the light colour scheme, on which a media query list holds. */
export function screensMatching(queries: string): Screens {
  return queries.split(',').reduce((screens, query) => screens | screensOfQuery(query.trim()), 0);
}

function screensOfQuery(query: string): Screens {
  const terms = query.replace(/^(?:only|not)\b/, '').split(/\band\b/);
  const screens = terms.reduce((all, term) => all & screensOfTerm(term.replace(/[\s()]/g, '')), ALL_SCREENS);
  return query.startsWith('not') ? ALL_SCREENS & ~screens : screens;
}

function screensOfTerm(term: string): Screens {
  const [, feature = '', size] = /^((?:min|max)-(?:device-)?width:|width[<>]=?)(.*)$/.exec(term) ?? [];
  const bound = parseLength(size);
  if (bound === undefined)
    return /^(?:screen|all|)$|:light$|^orientation|pixel-ratio/.test(term) ? ALL_SCREENS : 0;
  const isUpperBound = /max|</.test(feature);
  return SCREEN_WIDTHS.reduce(
    (screens, width, index) =>
      (isUpperBound ? width <= bound : width >= bound) ? screens | (1 << index) : screens,
    0,
  );
}
