import { hashOf, type Json, leavesOf, mapLeaves, type Path } from "../base/json.ts";
import { wordSet, wordsIn } from "../base/text.ts";
import type { Fixture } from "../method/checks.ts";
import { type FieldKinds, matchesField, type Toolbox } from "../method/tool.ts";
import type { StoredFixture } from "../store/run-records.ts";

/** Words that say what kind of name or address it is, and not whose. Methods may fairly read them. */
export const COMMON_WORDS = wordSet("inc llc ltd gmbh corp co com org net io example the and of");
const WORD = /[\p{L}\p{N}]+/gu;
const TOKEN = /[\p{L}\p{N}_-]+/gu;
const NAME_OR_HOST = /(?<![\p{L}\p{N}_])\p{Lu}[\p{L}\p{N}]+|(?<=\/\/|www\.)[\w.-]+/gu;
/** What says which kind of id it is, and methods may read: the "cus_" of an id, or the host of a private link. */
export const ID_PREFIX = /^(?:[a-z]+_|https:\/\/[^/]+\/)(?=.)/;
const SHORTEST_IDENTIFYING = 4;

export function isField(tools: Toolbox, tool: string, kind: Exclude<keyof FieldKinds, "links">, path: Path): boolean {
  const patterns = tools.get(tool)?.fields[kind];
  return patterns !== undefined && matchesField(patterns, path);
}

interface Identities {
  ids: Set<string>;
  personal: Set<string>;
}

/** The values that tell whose records these are, as the tools declare them. */
function identitiesIn({ reads }: Fixture, tools: Toolbox): Identities {
  const found: Identities = { ids: new Set(), personal: new Set() };
  for (const { tool, result } of reads) {
    for (const [path, leaf] of leavesOf(result)) {
      if (typeof leaf !== "string" || leaf === "") continue;
      if (isField(tools, tool, "ids", path)) found.ids.add(leaf);
      else if (isField(tools, tool, "personal", path)) found.personal.add(leaf);
    }
  }
  return found;
}

/** Keeps each character's class and case, so that whatever reads a value's shape still can. */
export function scramble(text: string, salt: string): string {
  const noise = Buffer.from(hashOf([salt, text.toLowerCase()]), "hex");
  return text.replaceAll(/[\p{L}\p{N}]/gu, (character, at: number) => {
    const pick = (noise[at % noise.length] ?? 0) + at;
    if (/\d/.test(character)) return String(1 + (pick % 9));
    const letters = /[a-f]/i.test(character) ? "abcdef" : "ghijklmnopqrstuvwxyz";
    const letter = letters.charAt(pick % letters.length);
    return character === character.toLowerCase() ? letter : letter.toUpperCase();
  });
}

/** One to one, and never onto a real value. */
function pairUp(values: Iterable<string>, salt: string): Map<string, string> {
  const taken = new Set(values);
  const pairs = new Map<string, string>();
  for (const value of Array.from(taken)) {
    const kind = ID_PREFIX.exec(value)?.[0] ?? "";
    let fake = value;
    for (let round = 0; taken.has(fake); round++)
      fake = kind + scramble(value.slice(kind.length), `${salt}:${round}`) + "1".repeat(Math.floor(round / 20));
    taken.add(fake);
    pairs.set(value, fake);
  }
  return pairs;
}

function swapWords(text: string, words: Map<string, string>): string {
  return text.replaceAll(WORD, (word) => {
    const other = words.get(word.toLowerCase());
    if (other === undefined || word === word.toLowerCase()) return other ?? word;
    return other.replaceAll(/./gu, (letter, at: number) =>
      word.charAt(at) === word.charAt(at).toLowerCase() ? letter : letter.toUpperCase(),
    );
  });
}

function swapIds(text: string, ids: Map<string, string>, rest: (text: string) => string): string {
  const whole = ids.get(text);
  if (whole !== undefined) return whole;
  // Inside other text, a short id could be anything, such as a day of the month.
  return text.replaceAll(
    TOKEN,
    (token) => (token.length >= SHORTEST_IDENTIFYING ? ids.get(token) : undefined) ?? rest(token),
  );
}

/** No name or id is longer, and a far longer text makes a pattern that is too large to compile. */
const LONGEST_MATCHED = 1000;

/** Matches any of these as whole words, the longest first. */
export function anyOf(all: string[]): RegExp | undefined {
  const texts = all.filter(({ length }) => length <= LONGEST_MATCHED);
  if (texts.length === 0) return undefined;
  const choices = texts.toSorted((a, b) => b.length - a.length).map((text) => RegExp.escape(text));
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${choices.join("|")})(?![\\p{L}\\p{N}])`, "gu");
}

const invert = (pairs: Map<string, string>): [string, string][] => [...pairs].map(([real, fake]) => [fake, real]);

export interface Renaming {
  /** For a tool's result: its declared fields, and ids and whole names wherever else they stand. */
  inResult(tool: string, result: Json): Json;
  /** For what a person typed or a method passed on, where any word may be part of a name. */
  inText<T extends Json>(value: T): T;
  /** For text that a method made of the records, and for what a check says about it. */
  inProse<T extends Json>(value: T): T;
  /** Undoes `inText`. A real id comes out as one that no record holds, since only a memory could have supplied it. */
  back<T extends Json>(value: T): T;
}

/** `unlisted` are personal details outside the declared fields. With them, a part of a name is renamed wherever it stands. */
export function renamingFor(fixture: Fixture, tools: Toolbox, salt: string, unlisted?: string[]): Renaming {
  const found = identitiesIn(fixture, tools);
  for (const detail of unlisted ?? []) found.personal.add(detail);
  const ids = pairUp(found.ids, salt);
  const withoutIds = [...found.personal].join(" ").replaceAll(TOKEN, (token) => (ids.has(token) ? "" : token));
  const ownWords = wordsIn(withoutIds).filter((word) => !COMMON_WORDS.has(word));
  const words = pairUp(ownWords, salt);
  const [idsBack, wordsBack] = [new Map([...invert(ids), ...ids]), new Map(invert(words))];
  const fully = (text: string): string => swapIds(text, ids, (token) => swapWords(token, words));
  const names = [...found.personal].filter(
    (name) => name.length >= SHORTEST_IDENTIFYING && /[\s@]|^[\p{Lu}+]/u.test(name),
  );
  const wholeNames = anyOf(names);
  // A word in lower case may be a status that a method reads, unless it is part of a host's name.
  const parts = (text: string): string =>
    unlisted ? text.replaceAll(NAME_OR_HOST, (part) => swapWords(part, words)) : text;
  const elsewhere = (text: string): string =>
    parts(swapIds(wholeNames ? text.replaceAll(wholeNames, fully) : text, ids, (token) => token));
  const overText =
    (change: (text: string) => string) =>
    <T extends Json>(value: T): T =>
      mapLeaves(value, (leaf) => (typeof leaf === "string" ? change(leaf) : leaf)) as T;

  return {
    inResult: (tool, result) =>
      mapLeaves(result, (leaf, path) => {
        if (typeof leaf !== "string" || isField(tools, tool, "money", path)) return leaf;
        return isField(tools, tool, "personal", path) ? fully(leaf) : elsewhere(leaf);
      }),
    inText: overText(fully),
    inProse: overText((text) => (found.personal.has(text) ? fully(text) : elsewhere(text))),
    back: overText((text) => swapIds(text, idsBack, (token) => swapWords(token, wordsBack))),
  };
}

/** Whether new text writes down a customer's id or name, which is memorising even where no replay trips over it. */
export function namesCustomer(before: string, after: string, stored: StoredFixture, tools: Toolbox): boolean {
  const { fixture, runId } = stored;
  const { ids, personal } = identitiesIn(fixture, tools);
  // The people in a folder's fixtures are made up, and a comment may well use one as an example.
  const added = [...ids, ...(runId ? personal : [])].filter(
    (value) => value.length >= SHORTEST_IDENTIFYING && after.includes(value) && !before.includes(value),
  );
  return anyOf(added)?.test(after) ?? false;
}
