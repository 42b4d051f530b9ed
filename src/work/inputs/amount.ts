import { currencyDecimals, toMinorUnits } from "../../method/format.ts";
import { GAP } from "./references.ts";

/** In major units. A bare number in a reply has no currency. */
export type Amount = { value: number; currency: string | null };
export type ParsedAmount = { minorUnits: number } | { problem: string };

const DOLLARS = "usd cad aud nzd sgd hkd mxn twd ars clp cop".split(" ");
/** The currencies that each mark can stand for, the likeliest first. */
const MARKS = new Map(
  Object.entries({
    $: DOLLARS,
    us$: ["usd"],
    ca$: ["cad"],
    c$: ["cad"],
    au$: ["aud"],
    a$: ["aud"],
    nz$: ["nzd"],
    hk$: ["hkd"],
    s$: ["sgd"],
    mx$: ["mxn"],
    r$: ["brl"],
    "€": ["eur"],
    "£": ["gbp"],
    "¥": ["jpy", "cny"],
    "₹": ["inr"],
    "₩": ["krw"],
    dollar: DOLLARS,
    buck: DOLLARS,
    euro: ["eur"],
    pound: ["gbp"],
    quid: ["gbp"],
    yen: ["jpy"],
    rupee: ["inr"],
  }),
);
const CODES = Intl.supportedValuesOf("currency");
/** Most codes count only in capitals, since "all", "try" and "top" are currencies too. */
const LOWER_CASE_CODES = "usd|eur|gbp|jpy|cad|aud|nzd|chf|inr|sek|nok|dkk|sgd|brl|mxn|pln";
const CODE = `${CODES.join("|")}|${LOWER_CASE_CODES}`;
const SYMBOL = String.raw`(?:US|us|CA|C|AU|A|NZ|HK|S|MX|R)?\$|[€£¥₹₩]`;
const WORD = "(?:[Dd]ollar|buck|[Ee]uro|[Pp]ound|[Rr]upee)s?|quid|[Yy]en";
const DIGITS = String.raw`\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+`;
const FIGURE = new RegExp(
  String.raw`(?:(?<before>${SYMBOL}|\b(?:${CODE})) ?[-+−]?|(?<![\w.,]))(?<digits>${DIGITS})` +
    String.raw`(?<scale>[kKmM]\b| (?:thousand|million)\b)?(?: ?(?<after>(?:${CODE}|${WORD})\b|(?:${SYMBOL})(?! ?\d)))?`,
  "gu",
);

function currenciesOf(mark: string): string[] {
  const lower = mark.toLowerCase();
  return MARKS.get(lower) ?? MARKS.get(lower.replace(/s$/, "")) ?? [lower];
}

/** The currencies that every mark on a figure allows, or null where it has no mark. */
function markedCurrencies({ before, after }: Record<string, string | undefined>): string[] | null {
  const [first, second] = [before, after].filter((mark) => mark !== undefined).map(currenciesOf);
  return first?.filter((currency) => second?.includes(currency) ?? true) ?? null;
}

function powerOf(scale: string | undefined): number {
  if (scale === undefined) return 0;
  return /k|thousand/i.test(scale) ? 3 : 6;
}

function readDigits(typed: string, scale: string | undefined, decimals: number): number | { problem: string } {
  const digits = typed.replaceAll(/[ '’]/g, "");
  const power = powerOf(scale);
  // One separator before three digits is a thousands mark to some readers and a decimal mark to others.
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) && digits.includes(decimals === 3 ? "," : ".")) {
    const [whole, part] = digits.split(/[.,]/);
    return {
      problem: `"${typed}" is ambiguous. Write ${whole}${part} if you mean thousands, or else a plain decimal.`,
    };
  }
  const parts =
    /^(\d*)(?:\.(\d+))?$/.exec(digits) ??
    /^([1-9]\d{0,2}(?:(?:,\d{3})*|(?:,\d{2})+),\d{3})(?:\.(\d+))?$/.exec(digits) ??
    /^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/.exec(digits) ??
    /^(\d+),(\d{1,2})$/.exec(digits);
  if (!parts) return { problem: `The separators in "${typed}" are ambiguous. Write it like 1200.50.` };
  const fraction = (parts[2] ?? "").replace(/0+$/, "");
  if (fraction.length > decimals + power) {
    const allowed = decimals === 0 ? "a whole number" : `at most ${decimals}`;
    return { problem: `"${typed}" has too many decimals. Write ${allowed}.` };
  }
  const value = Number(`${parts[1]?.replaceAll(/\D/g, "") || 0}.${fraction || 0}e${power}`);
  return value < 1e12 ? value : { problem: `"${typed}" is too large.` };
}

/** Reads one typed figure. With no currency it is a plain count. */
export function parseAmount(text: string, currency: string | null): ParsedAmount {
  const typed = text.normalize("NFKC").trim().replaceAll(/[−–—]/g, "-");
  const inBrackets = /^\((.*)\)$/.exec(typed)?.[1]?.trim();
  const signed = inBrackets ?? typed;
  const body = signed.replace(/^[-+]\s*/, "");
  const [match] = body.matchAll(FIGURE);
  if (match?.[0] !== body || !match.groups) {
    const example = currency === null ? "3" : "240 or -75";
    return { problem: typed === "" ? "The figure is empty." : `"${typed}" is not one number, such as ${example}.` };
  }
  if ((signed.match(/[-+]/g)?.length ?? 0) > (inBrackets === undefined ? 1 : 0)) {
    return { problem: `"${typed}" is ambiguous, since it has more than one sign.` };
  }
  const marked = markedCurrencies(match.groups);
  if (marked && !marked.includes(currency?.toLowerCase() ?? "")) {
    const problem = currency
      ? `is in another currency: this figure is in ${currency.toUpperCase()}`
      : "has a currency, but this figure is a plain count";
    return { problem: `"${typed}" ${problem}.` };
  }
  const value = readDigits(match.groups.digits ?? "", match.groups.scale, currency ? currencyDecimals(currency) : 0);
  if (typeof value !== "number") return value;
  const size = currency ? toMinorUnits(value, currency) : value;
  const isNegative = inBrackets !== undefined || signed.includes("-");
  return { minorUnits: isNegative && size > 0 ? -size : size };
}

interface Mention {
  start: number;
  end: number;
  value: number | null;
  currency: string | null;
}

function mentionsIn(text: string): Mention[] {
  return [...text.matchAll(FIGURE)].map(({ 0: whole, index, groups = {} }) => {
    const marked = markedCurrencies(groups);
    const currency = marked?.[0] ?? null;
    const value = readDigits(groups.digits ?? "", groups.scale, currencyDecimals(currency ?? "usd"));
    const isClear = typeof value === "number" && marked?.length !== 0;
    return { start: index, end: index + whole.length, value: isClear ? value : null, currency };
  });
}

/** How two figures are joined when the first is the old value and the second the new one, or the other way round. */
const PAIRS: [lead: RegExp, joint: RegExp][] = [
  [/\bfrom $/i, /^(?: (?:in|on|last|a|per) \w+)?(?: up| down)? to $/i],
  [/$/, /^ ?(?:->|=>|→) ?$/],
  [
    /$/,
    /^(?: (?:in|on|this) \w+)?,? \(?(?:instead of|rather than|(?:up |down )?from|vs\.?|versus|compared (?:to|with)) $/i,
  ],
  [/\b(?:was|were|to be|usually|normally) $/i, /^[\w ,']{0,25}\bnow(?: it'?s| it is| is)? $/i],
];

function differenceOf(text: string, first: Mention, second: Mention): Amount | null {
  const [lead, joint] = [text.slice(0, first.start), text.slice(first.end, second.start)];
  if (!PAIRS.some((pair) => pair[0].test(lead) && pair[1].test(joint))) return null;
  const currency = first.currency ?? second.currency;
  if (!currency || (second.currency ?? currency) !== currency) return null;
  if (first.value === null || second.value === null) return null;
  const change = toMinorUnits(second.value, currency) - toMinorUnits(first.value, currency);
  return { value: Math.abs(change) / 10 ** currencyDecimals(currency), currency };
}

export function mentionsMoney(text: string): boolean {
  return mentionsIn(text).some((mention) => mention.currency !== null);
}

/** The size of the one sum of money that a text speaks of, or null where it has none or leaves a doubt. */
export function findAmount(text: string): Amount | null {
  const mentions = mentionsIn(text);
  const sums = mentions.filter((mention) => mention.currency !== null);
  const [only] = sums;
  if (!only) return null;
  const stated = sums.filter(({ start }) => /\bby (?:about |around )?$/i.test(text.slice(0, start)));
  if (stated.length === 1 && stated[0]?.value) return { value: stated[0].value, currency: stated[0].currency };
  for (const [index, first] of mentions.entries()) {
    const second = mentions[index + 1];
    if (!second || sums.some((sum) => sum !== first && sum !== second)) continue;
    const isRange = /\bfrom $/i.test(text.slice(0, first.start));
    const difference = isRange || (first.currency && second.currency) ? differenceOf(text, first, second) : null;
    if (difference) return difference;
  }
  if (only.value === null || sums.some((sum) => sum.value !== only.value || sum.currency !== only.currency))
    return null;
  return { value: only.value, currency: only.currency };
}

/** A reply to a question about an amount may be a bare number. */
export function readAmountReply(text: string): Amount | null {
  const [only, another] = mentionsIn(text);
  return findAmount(text) ?? (only?.value == null || another ? null : { value: only.value, currency: null });
}

export function withoutMoney(text: string): string {
  return text.replaceAll(FIGURE, (figure) => (mentionsMoney(figure) ? GAP : figure));
}
