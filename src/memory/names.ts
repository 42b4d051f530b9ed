import { wordSet } from "../base/text.ts";
import type { Entity } from "./records.ts";
import { CALENDAR_WORDS, STOP_WORDS, wordsOf } from "./words.ts";

const LEGAL_FORMS = wordSet("inc llc ltd limited co corp corporation gmbh ag sa sas bv nv plc pty oy ab kk");
const LONGEST_NAME = 5;
const MOST_WORDS_READ = 300;

export function fullName(name: string): string {
  return wordsOf(name).join(" ");
}

/** A name as people use it: "Northwind" for "Northwind, Inc.". */
export function shortName(name: string): string {
  const words = wordsOf(name);
  while (words.length > 1 && LEGAL_FORMS.has(words.at(-1) ?? "")) words.pop();
  return words.join(" ");
}

/** "Northwind" may be "Northwind Inc", but "Northwind Ltd" is not. */
export function isSameName(a: string, b: string): boolean {
  return fullName(a) === fullName(b) || shortName(a) === fullName(b) || fullName(a) === shortName(b);
}

export function personEntity({ id, name }: Entity): Entity {
  return { id: `person:${id}`, name };
}

export function recordEntity({ id, name }: Entity): Entity {
  return { id: `record:${id}`, name };
}

export function namedEntity(name: string): Entity {
  return { id: `name:${fullName(name)}`, name };
}

export function isBareName({ id }: Entity): boolean {
  return id.startsWith("name:");
}

export function isTeammate({ id }: Entity): boolean {
  return id.startsWith("person:");
}

/** Two records are never one because they share a name. */
export function isSameEntity(a: Entity, b: Entity): boolean {
  return a.id === b.id || ((isBareName(a) || isBareName(b)) && isSameName(a.name, b.name));
}

/** Every run of words in a text that could be a name. */
export function possibleNames(text: string): string[] {
  const words = wordsOf(text).slice(0, MOST_WORDS_READ);
  const names = new Set<string>();
  for (const start of words.keys()) {
    for (let length = 1; length <= LONGEST_NAME; length++) {
      const run = words.slice(start, start + length);
      if (!run.every((word) => STOP_WORDS.has(word))) names.add(run.join(" "));
    }
  }
  return [...names];
}

/** Whether the text has this name other than as the start of a longer one, as "Northwind" starts "Northwind EU". */
export function mentions(text: string, name: string): boolean {
  const wanted = shortName(name).split(" ");
  const tokens = text.split(/\s+/).flatMap((token) => {
    const words = wordsOf(token);
    return words.map((word, at) => ({
      word,
      isCapital: at === 0 && /^\p{Lu}/u.test(token),
      endsName: at < words.length - 1 || /[^\p{L}\p{N}]$/u.test(token),
    }));
  });
  return tokens.some((_, start) => {
    if (!wanted.every((word, at) => tokens[start + at]?.word === word)) return false;
    const [last, next] = tokens.slice(start + wanted.length - 1);
    if (!next || last?.endsName) return true;
    if (LEGAL_FORMS.has(next.word)) return isSameName(name, `${wanted.join(" ")} ${next.word}`);
    return !next.isCapital || STOP_WORDS.has(next.word) || CALENDAR_WORDS.has(next.word);
  });
}
