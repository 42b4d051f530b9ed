import type { Task } from "../../base/task.ts";
import type { Input } from "../../method/recipe.ts";
import { GRAMMAR } from "./english.ts";
import { findNames, type Name, ordinaryWords } from "./names.ts";
import { findReferences } from "./references.ts";
import { proseOf, tidy, tokenize } from "./tokens.ts";

type Kind = NonNullable<Input["from"]>[number];

const MOST_CANDIDATES = 8;
const EVERY_KIND: Kind[] = ["link", "email", "id", "code", "name"];

function bounded(values: string[]): string[] {
  const keys = values.map((value) => value.toLowerCase());
  return values.filter((value, index) => keys.indexOf(value.toLowerCase()) === index).slice(0, MOST_CANDIDATES);
}

function referencesIn(text: string, kinds: Kind[]): string[] {
  const { references } = findReferences(tidy(text));
  return references.filter(({ kind }) => kinds.includes(kind)).map(({ value }) => value);
}

function spell(names: Name[]): string[] {
  const firm = names.filter((name) => name.strength === "firm");
  const rest = names.filter((name) => name.strength !== "firm");
  return [firm, rest].flatMap((group) => [...group.map((name) => name.text), ...group.flatMap((name) => name.parts)]);
}

/** The values that could fill an input, best first. */
export function findCandidates(
  input: Input,
  task: Pick<Task, "text" | "earlier" | "links">,
  vocabulary: string[],
): string[] {
  const kinds = input.from ?? EVERY_KIND;
  const ordinary = ordinaryWords(vocabulary);
  const namesIn = (text: string): Name[] => (kinds.includes("name") ? findNames(text, ordinary) : []);
  const clearIn = (text: string): string[] => [
    ...referencesIn(text, kinds),
    ...spell(namesIn(text).filter((name) => name.strength !== "faint")),
  ];
  const own = clearIn(task.text);
  const links = kinds.includes("link") ? task.links.slice(0, MOST_CANDIDATES / 2) : [];
  if (own.length > 0) return bounded([...own.slice(0, MOST_CANDIDATES - links.length), ...links]);

  // A customer must not be able to point Knack at someone else's records.
  const fromCustomer = kinds.filter((kind) => kind === "code" || (kind === "link" && task.links.length === 0));
  const earlier = task.earlier
    .toReversed()
    .flatMap(({ from, text }) => (from === "teammate" ? clearIn(text) : referencesIn(text, fromCustomer)));
  const others = [...links, ...earlier];
  return bounded(others.length > 0 ? others : spell(namesIn(task.text)));
}

/** A short reply to "Which customer?" is the name itself, however ordinary its words are. */
export function readCandidateReply(input: Input, reply: string, vocabulary: string[]): string[] {
  const found = findCandidates(input, { text: reply, earlier: [], links: [] }, vocabulary);
  const kinds = input.from ?? EVERY_KIND;
  const whole = tidy(reply)
    .trim()
    .replace(/^(?:it'?s|it is|i meant?|try) /i, "")
    .replaceAll(/^["'`]|["'`.!]+$/g, "");
  const words = tokenize(proseOf(whole));
  const isSentence = words.length > 5 || words.some((word) => GRAMMAR.has(word.lower));
  const isValue = kinds.includes("name") ? words.length > 0 && !isSentence : /^\S*\d\S*$/.test(whole);
  return bounded(isValue && findReferences(whole).references.length === 0 ? [whole, ...found] : found);
}
