// The words of the methods' own examples. They tell a name from a word of the trade, and a slip of the finger from both.
import { stemmer } from "stemmer";
import { isPlain, PLACES_OF_WORK, proseOf, roleOf, type Token, tokenize } from "../inputs/english.ts";
import { findNames, type Name } from "../inputs/names.ts";

export interface Vocabulary {
  /** As they are written, in lower case. */
  words: ReadonlySet<string>;
  stems: ReadonlySet<string>;
}

const SHORTEST_RESPELLED = 4;
/** In a shorter word, one wrong or stray letter makes too many real names into other words. */
const SHORTEST_WITH_WRONG_LETTER = 8;
const LONGEST_RESPELLED = 20;
const LETTERS = "abcdefghijklmnopqrstuvwxyz".split("");

const partsOf = ({ lower }: Token): string[] => lower.split("-");

/** The words that these texts write as names: with a capital, which at the start of a sentence is not enough. */
export function namesAmong(texts: Token[][]): ReadonlySet<string> {
  const isName = (token: Token, at: number, tokens: Token[]): boolean =>
    /^\p{Lu}\p{Ll}/u.test(token.text) &&
    !isPlain(token) &&
    !PLACES_OF_WORK.has(token.lower) &&
    (!token.startsSentence || ["owner", "subject"].includes(roleOf(tokens, [at, at + 1]) ?? ""));
  return new Set(texts.flatMap((tokens) => tokens.filter(isName).map(({ lower }) => lower)));
}

export function vocabularyOf(texts: Token[][], names: ReadonlySet<string>): Vocabulary {
  const words = new Set(texts.flat().flatMap((token) => (names.has(token.lower) ? [] : partsOf(token))));
  return { words, stems: new Set([...words].map((word) => stemmer(word))) };
}

export function joinVocabularies(all: Vocabulary[]): Vocabulary {
  return {
    words: new Set(all.flatMap(({ words }) => [...words])),
    stems: new Set(all.flatMap(({ stems }) => [...stems])),
  };
}

export function knows({ stems }: Vocabulary, token: Token): boolean {
  return partsOf(token).every((part) => stems.has(stemmer(part)));
}

/** What a word would be without one slip, the likeliest first. People rarely get the first letter wrong. */
function* spellingsOf(word: string): Generator<string> {
  const places = Array.from({ length: word.length }, (_, index) => index + 1);
  const isLong = word.length >= SHORTEST_WITH_WRONG_LETTER;
  for (const at of places) yield word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2);
  for (const at of places) if (isLong || word[at] === word[at - 1]) yield word.slice(0, at) + word.slice(at + 1);
  for (const at of places) for (const letter of LETTERS) yield word.slice(0, at) + letter + word.slice(at);
  for (const at of isLong ? places : [])
    for (const letter of LETTERS) yield word.slice(0, at) + letter + word.slice(at + 1);
}

function respell(vocabulary: Vocabulary, token: Token): string | undefined {
  const { text, lower, isPossessive } = token;
  const fits = lower.length >= SHORTEST_RESPELLED && lower.length <= LONGEST_RESPELLED;
  if (!fits || text !== lower || isPossessive || isPlain(token) || knows(vocabulary, token)) return undefined;
  return spellingsOf(lower).find((spelling) => vocabulary.words.has(spelling));
}

export interface Spelled {
  /** The text with its slips mended. */
  text: string;
  /** Its words that the examples use, slips included, and that are therefore unlikely to be names. */
  ordinary: ReadonlySet<string>;
  /** The likely names in the mended text, best first. */
  names: Name[];
}

export function spell(vocabulary: Vocabulary, request: string): Spelled {
  const tokens = tokenize(proseOf(request));
  const mended = new Map(tokens.map((token) => [token.lower, respell(vocabulary, token)]));
  const text = request.replaceAll(/(?<![\w@./-])[a-z]+(?![\w@/-])/g, (word) => mended.get(word) ?? word);
  const ordinary = new Set(
    tokens.flatMap((token) => {
      const right = mended.get(token.lower);
      return right ? [token.lower, right] : knows(vocabulary, token) ? [token.lower] : [];
    }),
  );
  const found = findNames(text, ordinary);
  const written = found.filter((name) => /^\p{Lu}\p{Ll}/u.test(name.text));
  // Someone who gives one name its capital would not write another without.
  const isStray = (name: Name): boolean =>
    written.some(({ strength }) => strength === "firm") && name.strength === "loose";
  const clear = [
    ...written,
    ...found.filter((name) => !written.includes(name) && name.strength !== "faint" && !isStray(name)),
  ];
  // A customer may be called by a word of the trade, and then only its place in the sentence gives it away.
  return { text, ordinary, names: clear.length > 0 ? clear : found.filter(({ role }) => role === "owner") };
}
