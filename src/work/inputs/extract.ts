import { LRUCache } from "lru-cache";
import type { Json, JsonObject } from "../../base/json.ts";
import type { Task } from "../../base/task.ts";
import type { Input, Recipe } from "../../method/recipe.ts";
import { findAmount, mentionsMoney, readAmountReply } from "./amount.ts";
import { findBaseMonth, findDay, findMonth, type Today } from "./month.ts";
import { findNames, type Name, type Strength } from "./names.ts";
import { findPhrase } from "./phrases.ts";
import { findReferences } from "./references.ts";
import { GRAMMAR, isCapitalised, proseOf, tidy, tokenize } from "./english.ts";
import { withoutTrailing } from "../../base/text.ts";
import { takesCustomersCode } from "./customer-text.ts";

type Kind = NonNullable<Input["from"]>[number];
export type Request = Pick<Task, "text" | "earlier" | "links">;

/** What one message offers. */
interface Mentions {
  clear: string[];
  faint: string[];
  /** It says whose matter this is: "Harbor's invoice". */
  hasOwner: boolean;
  hasIdentifier: boolean;
  /** It names someone, but not so that Knack can tell whom it means. */
  isUnclear: boolean;
}

const MOST_CANDIDATES = 8;
const EVERY_KIND: Kind[] = ["link", "email", "id", "code", "name"];

const vocabularies = new LRUCache<string, Set<string>, string[]>({
  max: 200,
  memoMethod: (_key, _old, { context }) => ordinaryWords(context),
});

function bounded(values: string[]): string[] {
  const byKey = Map.groupBy(values, (value) => value.toLowerCase());
  return [...byKey.values()].flatMap((same) => same.slice(0, 1)).slice(0, MOST_CANDIDATES);
}

function referencesIn(text: string, kinds: Kind[]): string[] {
  const { references } = findReferences(tidy(text));
  return references.filter(({ kind }) => kinds.includes(kind)).map(({ value }) => value);
}

/** The words of a method's examples, without the names in them. */
function ordinaryWords(vocabulary: string[]): Set<string> {
  const words = new Set<string>();
  const names = new Set<string>();
  for (const text of vocabulary) {
    const spans = findNames(text).filter((name) => name.strength === "firm");
    for (const [index, token] of tokenize(proseOf(text)).entries()) {
      const isName = isCapitalised(token) && spans.some(({ span }) => span[0] <= index && index < span[1]);
      (isName ? names : words).add(token.lower);
    }
  }
  return words.difference(names);
}

function mentionsIn(text: string, kinds: Kind[], ordinary: Set<string>): Mentions {
  const references = referencesIn(text, kinds);
  const names = kinds.includes("name") ? findNames(text, ordinary) : [];
  const isUnclear = likensCases(text, names);
  const hasOwner = names.some(({ strength, role }) => strength === "firm" && role === "owner");
  // In "Sam asked about Globex's invoice" neither Sam nor a stray word is the customer, even if Globex is unknown.
  const meant = isUnclear
    ? []
    : names.filter(({ strength, role }) => !hasOwner || (strength === "firm" && role !== "subject"));
  const spelled = (strength: Strength): string[] =>
    meant.filter((name) => name.strength === strength).flatMap((name) => [name.text, ...name.alternatives]);
  const identifying = kinds.filter((kind) => kind === "email" || kind === "id");
  const spellings = [...spelled("firm"), ...spelled("loose")];
  // A long list of people in copy must leave room for the name.
  const room = MOST_CANDIDATES - Math.min(spellings.length, MOST_CANDIDATES / 2);
  return {
    clear: [...references.slice(0, room), ...spellings],
    faint: spelled("faint"),
    hasOwner,
    isUnclear,
    hasIdentifier: referencesIn(text, identifying).length > 0,
  };
}

/** Newest first, and no further back than a message that says whose matter it is. */
function fromThread({ earlier, links }: Request, input: Input, ordinary: Set<string>): string[] {
  const kinds = input.from ?? EVERY_KIND;
  // A customer must not be able to point Knack at someone else's records.
  const fromCustomer = takesCustomersCode(input) ? kinds : [];
  const found: string[] = [];
  for (const { from, text, appLinks = [] } of earlier.toReversed()) {
    if (kinds.includes("link") && links.length === 0) found.push(...appLinks);
    const mentions = mentionsIn(text, from === "teammate" ? kinds : fromCustomer, ordinary);
    found.push(...mentions.clear);
    if (mentions.hasOwner || mentions.hasIdentifier || mentions.isUnclear || found.length >= MOST_CANDIDATES) break;
  }
  return found;
}

/** The values that could fill an input, best first. */
export function findCandidates(
  input: Input,
  task: Request,
  vocabulary: string[],
  known: ReadonlySet<string> = new Set(),
): string[] {
  const kinds = input.from ?? EVERY_KIND;
  const ordinary = vocabularies.memo(vocabulary.join("\n"), { context: vocabulary }).union(known);
  const own = mentionsIn(task.text, kinds, ordinary);
  if (own.isUnclear) return bounded(own.clear);
  // A look-up trusts a link over a name, so "Harbor's invoice" in Acme's conversation must go without that link.
  const links = kinds.includes("link") && !own.hasOwner ? task.links.slice(0, MOST_CANDIDATES / 2) : [];
  if (own.clear.length > 0) return bounded([...own.clear.slice(0, MOST_CANDIDATES - links.length), ...links]);
  const others = [...links, ...fromThread(task, input, ordinary)];
  return bounded(others.length > 0 ? others : own.faint);
}

/** A short reply to "Which customer?" is the name itself, however ordinary its words are. */
function readCandidateReply(input: Input, reply: string, vocabulary: string[]): string[] {
  const found = findCandidates(input, { text: reply, earlier: [], links: [] }, vocabulary);
  const kinds = input.from ?? EVERY_KIND;
  const named = tidy(reply)
    .trim()
    .replace(/^(?:it'?s|it is|i meant?|try) /i, "");
  const whole = withoutTrailing(named.replace(/^["'`]/, ""), "\"'`.!");
  const words = tokenize(proseOf(whole));
  const isSentence = words.length > 5 || words.some((word) => GRAMMAR.has(word.lower));
  const isValue = kinds.includes("name") ? words.length > 0 && !isSentence : /\d/.test(whole) && !/\s/.test(whole);
  return bounded(isValue && findReferences(whole).references.length === 0 ? [whole, ...found] : found);
}

const CLAUSE_BREAK = /[.,;?!()—–\n]| - /;
const OTHER_CASE =
  /\b(?:too(?! \p{L})|also|as well|the same|same (?:thing|issue|problem|question|story)|similar|last time|happened (?:to|with)|as with|so (?:did|was|is|has))\b/iu;

/**
 * Whether a text likens two cases: "Globex is asking why. Acme had this too." Either can be the one that is meant, and a
 * look-up that knows only one of them would settle on it.
 */
function likensCases(text: string, names: Name[]): boolean {
  if (names.length < 2) return false;
  const prose = proseOf(text);
  if (!OTHER_CASE.test(prose)) return false;
  const clauses: string[][] = [];
  const clauseAt = tokenize(prose).map(({ gap, lower }, index) => {
    if (index === 0 || CLAUSE_BREAK.test(gap) || lower === "and" || lower === "but") clauses.push([]);
    clauses.at(-1)?.push(lower);
    return clauses.at(-1);
  });
  // A capital at the start of a sentence leaves a name loose.
  const named = names.filter(
    (name) => name.strength === "firm" || (name.strength === "loose" && /^\p{Lu}/u.test(name.text)),
  );
  const isApart = (one: Name, other: Name): boolean =>
    clauseAt[one.span[0]] !== clauseAt[other.span[0]] && one.text.toLowerCase() !== other.text.toLowerCase();
  return named
    .filter(({ span }) => OTHER_CASE.test(clauseAt[span[0]]?.join(" ") ?? ""))
    .some((aside) => named.some((other) => isApart(aside, other)));
}

export interface ExtractOptions extends Today {
  /** The method's description and examples. Their ordinary words are unlikely to be names. */
  vocabulary: string[];
  /** Further words that are unlikely to be names. */
  ordinary?: ReadonlySet<string>;
}

const nullIfEmpty = (values: string[]): Json => (values.length > 0 ? values : null);
const withoutReferences = (text: string): string => findReferences(tidy(text)).rest;

/** Newest first. A request about "Harbor's invoice" takes nothing from a message that may be about someone else. */
function textsBearingOn({ text, earlier }: Request): string[] {
  const owners = findNames(text).filter(({ strength, role }) => strength === "firm" && role === "owner");
  const isAboutOwner = (other: string): boolean =>
    owners.some((owner) => other.toLowerCase().includes(owner.text.toLowerCase()));
  const others = earlier.map((message) => message.text).filter((other) => owners.length === 0 || isAboutOwner(other));
  return [text, ...others.toReversed()].map(withoutReferences);
}

function extractInput(input: Input, task: Request, texts: string[], options: ExtractOptions): Json {
  switch (input.type) {
    case "candidates":
      return nullIfEmpty(findCandidates(input, task, options.vocabulary, options.ordinary));
    case "month":
      return texts.map((text) => findMonth(text, options)).find((month) => month !== null) ?? null;
    case "baseMonth":
      // A request that names its own month takes no comparison from an older message.
      return findBaseMonth(
        texts.find((text) => findMonth(text, options) ?? findBaseMonth(text, options)) ?? "",
        options,
      );
    case "day":
      // The day belongs to the month, so both come from one message.
      return findDay(texts.find((text) => findMonth(text, options)) ?? "", options);
    case "amount":
      // An ambiguous amount stays open: an older message must not settle it.
      return findAmount(texts.find(mentionsMoney) ?? "");
    case "text":
    case "number":
      return findPhrase(input, task.text)?.value ?? null;
  }
}

/** The inputs that can be read from a request with no model. A missing one is null. */
export function extractInputs(inputs: Recipe["inputs"], task: Request, options: ExtractOptions): JsonObject {
  const texts = textsBearingOn(task);
  return Object.fromEntries(
    Object.entries(inputs).map(([name, input]) => [name, extractInput(input, task, texts, options)]),
  );
}

/** Reads a reply to a question about one input. It is null where the reply holds no such value. */
export function parseInput(input: Input, replyText: string, options: ExtractOptions): Json {
  const text = withoutReferences(replyText);
  switch (input.type) {
    case "candidates":
      return nullIfEmpty(readCandidateReply(input, replyText, options.vocabulary));
    case "month":
      return findMonth(text, options);
    case "baseMonth":
      return findBaseMonth(text, options) ?? findMonth(text, options);
    case "day":
      return findDay(text, options);
    case "amount":
      return readAmountReply(tidy(replyText));
    case "number": {
      const [only, another] = replyText.replaceAll("−", "-").match(/-?\d+(?:[.,]\d+)*/g) ?? [];
      const isClear = only !== undefined && !another && /^-?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/.test(only);
      return isClear ? Number(only.replaceAll(",", "")) : null;
    }
    case "text":
      return replyText.trim() || null;
  }
}
