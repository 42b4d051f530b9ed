import { LRUCache } from "lru-cache";
import { stemmer } from "stemmer";
import { wordSet } from "../base/text.ts";
import type { Entity } from "./records.ts";

const MOST_KEYWORDS = 6;

export const STOP_WORDS = wordSet(`
  a an the this that these those some any each every all both such other no not nor
  i me my mine myself we us our ours you your yours he him his she her hers it its they them their theirs
  who whom whose what which why how when where there here
  am is are was were be been being do does did done doing have has had having
  can could will would shall should might must
  and or but so if then than because as while also too just only very
  about after at before between by during for from in into of off on onto out over since through to under until up with
  s t m d ll re ve don doesn didn isn aren wasn weren`);

export const CALENDAR_WORDS = wordSet(`
  january february march april may june july august september october november december
  monday tuesday wednesday thursday friday saturday sunday
  mondays tuesdays wednesdays thursdays fridays saturdays sundays`);

/** A stemmer only cuts endings, so it leaves "bought" and "buy" apart. */
const IRREGULAR = new Map(
  `began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build came:come caught:catch
  children:child chose:choose chosen:choose drew:draw drawn:draw drove:drive driven:drive ate:eat eaten:eat fell:fall
  felt:feel flew:fly flown:fly forgot:forget found:find gave:give given:give gone:go got:get gotten:get grew:grow
  grown:grow heard:hear held:hold kept:keep knew:know known:know led:lead lost:lose made:make meant:mean men:man met:meet
  paid:pay people:person ran:run said:say sang:sing sat:sit saw:see seen:see sent:send sold:sell spent:spend
  spoke:speak spoken:speak stood:stand taken:take taught:teach thought:think told:tell took:take went:go women:woman
  won:win wore:wear written:write wrote:write`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

// Scripts that put no space between words are read a character at a time.
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+/gu;
const stems = new LRUCache<string, string>({ max: 50_000, memoMethod: (word) => stemmer(IRREGULAR.get(word) ?? word) });

/** In lower case, without accents or punctuation. */
export function wordsOf(text: string): string[] {
  if (/^\p{ASCII}*$/u.test(text)) return text.toLowerCase().match(/\w+/g) ?? [];
  return (
    text
      .normalize("NFKD")
      .replaceAll(/[\u0300-\u036f]/g, "")
      .toLowerCase()
      .match(WORD) ?? []
  );
}

const meaningfulWords = (text: string): string[] => wordsOf(text).filter((word) => !STOP_WORDS.has(word));

/** What a text is searched by. */
export function termsOf(text: string): string[] {
  return meaningfulWords(text).map((word) => stems.memo(word));
}

/** The words that a text repeats most, and then its longest. */
export function keywordsOf(text: string): string[] {
  const groups = Map.groupBy(meaningfulWords(text), (word) => stems.memo(word));
  return [...groups.values()]
    .map(([word = "", ...repeats]) => ({ word, repeats: repeats.length }))
    .sort((a, b) => b.repeats - a.repeats || b.word.length - a.word.length)
    .slice(0, MOST_KEYWORDS)
    .map(({ word }) => word);
}

const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });
const WINDOW = 2000;

/** The segmenter copies its whole text for each sentence, so it is given a window at a time. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (let [start, size] = [0, WINDOW]; start < text.length;) {
    const found = Array.from(SENTENCES.segment(text.slice(start, start + size)), ({ segment }) => segment);
    // The window's end may have cut the last sentence short.
    const whole = start + size < text.length ? found.slice(0, -1) : found;
    for (const sentence of whole) sentences.push(sentence.trim());
    start += whole.join("").length;
    size = whole.length > 0 ? WINDOW : size * 2;
  }
  return sentences.filter(Boolean);
}

export const LEGAL_FORMS = wordSet("inc llc ltd limited co corp corporation gmbh ag sa sas bv nv plc pty oy ab kk");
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
    const [last, next] = tokens.slice(start + wanted.length - 1, start + wanted.length + 1);
    if (!next || last?.endsName) return true;
    if (LEGAL_FORMS.has(next.word)) return isSameName(name, `${wanted.join(" ")} ${next.word}`);
    return !next.isCapital || STOP_WORDS.has(next.word) || CALENDAR_WORDS.has(next.word);
  });
}
