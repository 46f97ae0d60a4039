// The sections of a number format that show digits: decimals, percentages, exponents and fractions.
import type { Token } from './format-tokens.js';

type Format = (magnitude: number) => string;

/** A spreadsheet keeps 15 digits, which is why it shows 0.1 + 0.2 as 0.3. */
export function generalText(value: number): string {
  return String(Number(value.toPrecision(15))).toUpperCase();
}

export function digitFormat(tokens: readonly Token[]): Format {
  if (!tokens.some(isPlace)) {
    return (value) =>
      tokens
        .map(({ code, text }) => (code === 'general' || code === '@' ? generalText(value) : text))
        .join('');
  }
  const exponent = tokens.findIndex(({ code }) => code === 'e+' || code === 'e-');
  if (exponent >= 0) return scientificFormat(tokens, exponent);
  const slash = tokens.findIndex(({ code }, index) => code === '/' && isPlace(tokens[index - 1]));
  return slash >= 0 ? fractionFormat(tokens, slash) : decimalFormat(tokens);
}

function isPlace(token: Token | undefined): boolean {
  return token?.code === '0' || token?.code === '#' || token?.code === '?';
}

function literal(tokens: readonly Token[]): string {
  return tokens.map(({ text }) => text).join('');
}

function splitAtPoint(tokens: readonly Token[]): [whole: Token[], fraction: Token[]] {
  const point = tokens.findIndex(({ code }) => code === '.');
  return point < 0 ? [[...tokens], []] : [tokens.slice(0, point), tokens.slice(point)];
}

function decimalFormat(tokens: readonly Token[]): Format {
  // A comma between digits groups them, and each one after them divides by a thousand.
  const last = tokens.findLastIndex(isPlace);
  const grouped = tokens.slice(tokens.findIndex(isPlace), last).some(({ code }) => code === ',');
  const thousands = tokens.slice(last).filter(({ code }) => code === ',').length;
  const scale = 100 ** tokens.filter(({ code }) => code === '%').length / 1000 ** thousands;

  const [whole, fraction] = splitAtPoint(tokens.filter(({ code }) => code !== ','));
  const required = (part: Token[]): Token[] => part.filter(({ code }) => code === '0');
  // Intl rounds the decimal number, as a spreadsheet does: toFixed would make 1.00 of 1.005.
  const rounding = new Intl.NumberFormat('en', {
    useGrouping: false,
    minimumFractionDigits: Math.min(required(fraction).length, 20),
    maximumFractionDigits: Math.min(fraction.filter(isPlace).length, 20),
  });
  const width = required(whole).length;

  return (value) => {
    const [integer = '', decimals = ''] = rounding.format(Number((value * scale).toPrecision(15))).split('.');
    const digits = (integer === '0' ? '' : integer).padStart(width, '0');
    return fillWhole(whole, digits, grouped) + fillFraction(fraction, decimals);
  };
}

/** Places are filled from the right, and the first takes all the digits that are left. */
function fillWhole(tokens: readonly Token[], digits: string, grouped: boolean): string {
  const pending = digits.split('').map((digit, index) => {
    const after = digits.length - index - 1;
    return grouped && after > 0 && after % 3 === 0 ? `${digit},` : digit;
  });
  const first = tokens.findIndex(isPlace);
  if (first < 0) return literal(tokens) + digits;
  return tokens.reduceRight((text, token, index) => {
    if (index === first) return pending.join('') + text;
    return (isPlace(token) ? (pending.pop() ?? '') : token.text) + text;
  }, '');
}

function fillFraction(tokens: readonly Token[], digits: string): string {
  let next = 0;
  return tokens.map((token) => (isPlace(token) ? digits.charAt(next++) : token.text)).join('');
}

function scientificFormat(tokens: readonly Token[], at: number): Format {
  const [whole, fraction] = splitAtPoint(tokens.slice(0, at));
  const mantissa = decimalFormat(tokens.slice(0, at));
  const power = decimalFormat(tokens.slice(at + 1));
  const plus = tokens[at]?.code === 'e+' ? '+' : '';
  // With three whole places, the exponent is a multiple of three.
  const step = Math.max(whole.filter(isPlace).length, 1);
  const decimals = Math.min(fraction.filter(isPlace).length + step - 1, 20);
  return (value) => {
    const exponent = Math.floor(Number(value.toExponential(decimals).split('e')[1]) / step) * step;
    return `${mantissa(value / 10 ** exponent)}E${exponent < 0 ? '-' : plus}${power(Math.abs(exponent))}`;
  };
}

function fractionFormat(tokens: readonly Token[], slash: number): Format {
  const before = tokens.slice(0, slash);
  const mixed = before.slice(0, before.findLastIndex((token) => !isPlace(token)) + 1).some(isPlace);
  const below = /^[\d#?]*/.exec(literal(tokens.slice(slash + 1)))?.[0] ?? '';
  const prefix = literal(before.slice(0, before.findIndex(isPlace)));
  const suffix = literal(tokens.slice(slash + 1 + below.length));
  return (value) => {
    const denominator = Number(below) || nearestDenominator(value % 1, 10 ** Math.min(below.length, 3) - 1);
    const parts = Math.round(value * denominator);
    const whole = mixed ? Math.floor(parts / denominator) : 0;
    const numerator = parts - whole * denominator;
    const text = [whole > 0 && whole, numerator > 0 && `${numerator}/${denominator}`]
      .filter(Boolean)
      .join(' ');
    return prefix + (text || '0') + suffix;
  };
}

function nearestDenominator(fraction: number, largest: number): number {
  const error = (denominator: number): number =>
    Math.abs(fraction - Math.round(fraction * denominator) / denominator);
  let best = 1;
  for (let denominator = 2; denominator <= largest; denominator++) {
    if (error(denominator) < error(best)) best = denominator;
  }
  return best;
}
