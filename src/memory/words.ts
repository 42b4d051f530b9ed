import { LRUCache } from "lru-cache";
import { stemmer } from "stemmer";
import { wordSet } from "../base/text.ts";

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
export function keywordsOf(text: string, most: number): string[] {
  const groups = Map.groupBy(meaningfulWords(text), (word) => stems.memo(word));
  return [...groups.values()]
    .map(([word = "", ...repeats]) => ({ word, repeats: repeats.length }))
    .sort((a, b) => b.repeats - a.repeats || b.word.length - a.word.length)
    .slice(0, most)
    .map(({ word }) => word);
}

export function sentencesOf(text: string): string[] {
  const segments = new Intl.Segmenter("en", { granularity: "sentence" }).segment(text);
  return [...segments].map(({ segment }) => segment.trim()).filter(Boolean);
}
