// No customer teaches: a model that makes a rule, an observation or a revision sees a run only through a mask.
// A mask replaces a customer's ids and words with meaningless ones, one to one, and leaves every amount true.
import { hashOf, isObject, type Json, type JsonObject, leavesOf, mapLeaves, nodesOf, type Path } from "../base/json.ts";
import { holdsWords, wordsIn } from "../base/text.ts";
import { anyOf, COMMON_WORDS, ID_PREFIX, isField, scramble } from "../check/identities.ts";
import type { Fixture } from "../method/checks.ts";
import type { Recipe } from "../method/recipe.ts";
import type { Toolbox } from "../method/tool.ts";

const WORD = /[\p{L}\p{N}]+/gu;
/** This many of a customer's words in a row are a quotation. Anything shorter may be a name. */
const QUOTATION = 5;
/** Inside other text, a shorter id or number could be anything, such as a day of the month. */
const SHORTEST_ID = 4;
/** A shorter substitute could be a real word, which `restore` would then change. */
const SHORTEST_SUBSTITUTE = 5;
const LONGEST_CODE = 32;

export interface Mask {
  /** The records, with their inputs and arguments. The method runs on them as on the real ones. */
  fixture: Fixture;
  /** For whatever may quote the records: a report, a problem, a teammate's words. */
  hide<T extends Json>(value: T): T;
  /** For what the model says or cites. */
  restore<T extends Json>(value: T): T;
}

export interface MaskContext {
  tools: Toolbox;
  /** Words that the method itself uses are not the customer's, even if the customer used them too. */
  recipe?: Recipe | undefined;
  /** What a teammate wrote. The same goes for their words, names aside. */
  said?: string;
  /** Other records that the text to hide may quote, as a rejection does. */
  others?: Fixture[];
}

/** A status, a date, a number or an id, which has no room for an instruction. */
function isCode(text: string): boolean {
  if (text.length > LONGEST_CODE) return false;
  if (!/\p{L}/u.test(text) || /^\d{4}-\d\d-\d\dT[\d:.+Z-]+$/.test(text)) return true;
  const isOneToken = /^[\w#-]+$/.test(text) && wordsIn(text).length <= 3;
  return isOneToken && /\d|^[^A-Z]+$|^[A-Z]{2,3}$/.test(text);
}

interface Texts {
  ids: Set<string>;
  customer: Set<string>;
  team: Set<string>;
}

/** Text in a field that no tool declares counts as the customer's, unless it is a code or the team has spelled it out. */
function sortTexts(fixtures: Fixture[], tools: Toolbox, spelledOut: string): Texts {
  const texts: Texts = { ids: new Set(), customer: new Set(), team: new Set() };
  const kindOf = (tool: string, path: Path, text: string): keyof Texts | undefined => {
    if (isField(tools, tool, "ids", path)) return /\s/.test(text) ? "customer" : "ids";
    if (isField(tools, tool, "personal", path)) return "customer";
    if (isField(tools, tool, "team", path)) return "team";
    if (isCode(text)) return undefined;
    // A teammate who repeats a name from the request has not made it the team's word.
    return tool && wordsIn(text).length < QUOTATION && holdsWords(spelledOut, text) ? undefined : "customer";
  };
  for (const { inputs, reads } of fixtures) {
    for (const { tool, result } of [{ tool: "", result: inputs }, ...reads]) {
      for (const [path, node] of nodesOf(result)) {
        const key = String(path.at(-1));
        if (wordsIn(key).length >= QUOTATION && !/^\w+$/.test(key)) texts.customer.add(key);
        const kind = typeof node === "string" && node !== "" && kindOf(tool, path, node);
        if (kind) texts[kind].add(node);
      }
    }
  }
  return texts;
}

/** Each whole text of several words, and each quotation from a longer one, as its words joined by spaces. */
function phrasesOf(texts: Iterable<string>): Set<string> {
  const phrases = new Set<string>();
  for (const text of texts) {
    const words = wordsIn(text);
    const length = Math.min(words.length, QUOTATION);
    if (length < 2 || !/\p{L}/u.test(text)) continue;
    for (let at = 0; at + length <= words.length; at++) phrases.add(words.slice(at, at + length).join(" "));
  }
  return phrases;
}

/** The places of the words that stand in one of the phrases. */
function quotedPlaces(words: string[], phrases: Set<string>): Set<number> {
  const places = new Set<number>();
  for (const start of words.keys()) {
    for (let end = start + 2; end <= Math.min(start + QUOTATION, words.length); end++) {
      if (!phrases.has(words.slice(start, end).join(" "))) continue;
      for (let at = start; at < end; at++) places.add(at);
    }
  }
  return places;
}

function overTexts(value: Json, change: (text: string) => string): Json {
  return mapLeaves(value, (leaf) => (typeof leaf === "string" ? change(leaf) : leaf));
}

function withKeys(value: Json, change: (key: string) => string): Json {
  if (Array.isArray(value)) return value.map((item) => withKeys(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), withKeys(item, change)]));
}

/** Gives each word or id one substitute, and remembers what each stands for. */
function createSubstitutes(salt: string): { of(real: string): string; reals: Map<string, string> } {
  const fakes = new Map<string, string>();
  const reals = new Map<string, string>();
  function invent(real: string): string {
    const prefix = ID_PREFIX.exec(real)?.[0] ?? "";
    const rest = real.slice(prefix.length);
    for (let round = 0; ; round++) {
      const padded = /\p{L}/u.test(rest) ? rest.padEnd(SHORTEST_SUBSTITUTE, "x") : rest;
      const fake = prefix + scramble(padded + "1".repeat(Math.floor(round / 20)), `${salt}:${round}`);
      if (fake !== real && !reals.has(fake)) return fake;
    }
  }
  return {
    reals,
    of(real: string): string {
      const fake = fakes.get(real) ?? invent(real);
      fakes.set(real, fake);
      reals.set(fake, real);
      return fake;
    },
  };
}

export function maskFor(fixture: Fixture, { tools, recipe, said = "", others = [] }: MaskContext): Mask {
  const code = [...leavesOf((recipe ?? null) as Json)].map(([path, leaf]) => `${path.at(-1)} ${leaf}`).join("\n");
  const { ids, customer, team } = sortTexts([fixture, ...others], tools, `${code}\n${said}`);
  // The salt follows from the records, so nobody can choose a name whose substitute spells something.
  const substitutes = createSubstitutes(hashOf([...sortTexts([fixture], tools, "").customer].sort()));
  const phrases = phrasesOf(customer);
  const customerWords = new Set([...customer].flatMap(wordsIn)).difference(COMMON_WORDS);
  const nameWords = new Set([...customer].map(wordsIn).flatMap((words) => (words.length < QUOTATION ? words : [])));
  const methodWords = new Set(wordsIn(code));
  const teamWords = new Set([said, ...team].flatMap(wordsIn));
  const idPattern = anyOf([...ids].filter((id) => id.length >= SHORTEST_ID));

  function isCustomers(word: string): boolean {
    const lower = word.toLowerCase();
    if (!customerWords.has(lower) || methodWords.has(lower)) return false;
    if (/^\d+$/.test(word)) return word.length >= SHORTEST_ID && customer.has(word);
    return !teamWords.has(lower) || (nameWords.has(lower) && word !== lower);
  }

  function hideWords(text: string, isAllTheirs: boolean): string {
    const words = Array.from(text.matchAll(WORD), ([word]) => word.toLowerCase());
    const quoted = quotedPlaces(words, phrases);
    let place = -1;
    return text.replaceAll(WORD, (word) => {
      // An amount stays true even inside a quotation.
      const isQuoted = (quoted.has(++place) && !/^\d+$/.test(word)) || isAllTheirs;
      return (isQuoted && !COMMON_WORDS.has(word.toLowerCase())) || isCustomers(word) ? substitutes.of(word) : word;
    });
  }

  function hideText(text: string, isAllTheirs: boolean = customer.has(text)): string {
    if (ids.has(text)) return substitutes.of(text);
    const found = (idPattern && text.match(idPattern)) ?? [];
    const between = idPattern ? text.split(idPattern) : [text];
    const hidden = between.map(
      (part, at) => hideWords(part, isAllTheirs) + (found[at] ? substitutes.of(found[at]) : ""),
    );
    return hidden.join("");
  }

  const hideKey = (key: string): string =>
    (customer.has(key) && /\s/.test(key)) || ids.has(key) ? hideText(key) : key;
  const hide = <T extends Json>(value: T): T => withKeys(overTexts(value, hideText), hideKey) as T;

  function hideResult(tool: string, result: Json): Json {
    const hidden = mapLeaves(result, (leaf, path) => {
      if (typeof leaf !== "string") return leaf;
      if (ids.has(leaf) || isField(tools, tool, "personal", path)) return hideText(leaf);
      // A status or an amount stays as it is, even if a customer once sent that very word.
      return isCode(leaf) && !/\p{Lu}/u.test(leaf) ? leaf : hideText(leaf);
    });
    return withKeys(hidden, hideKey);
  }

  function restoreText(text: string): string {
    const { reals } = substitutes;
    const pattern = anyOf([...reals.keys()].filter((fake) => fake.length >= SHORTEST_ID));
    return reals.get(text) ?? (pattern ? text.replaceAll(pattern, (fake) => reals.get(fake) ?? fake) : text);
  }

  const reads = fixture.reads.map((read) => ({
    ...read,
    args: hide<JsonObject>(read.args),
    result: hideResult(read.tool, read.result),
  }));
  const task = { ...fixture.task, recalled: hide(fixture.task.recalled) };
  return {
    fixture: { ...fixture, inputs: hide(fixture.inputs), task, reads },
    hide,
    restore: <T extends Json>(value: T): T => overTexts(value, restoreText) as T,
  };
}
