import { stemmer } from "stemmer";
import { wordSet } from "../../base/text.ts";
import { GRAMMAR, PLACES_OF_WORK } from "../inputs/english.ts";
import { isMonthName } from "../inputs/month.ts";
import { findNames, type Name } from "../inputs/names.ts";
import { withoutNoteRequest } from "../inputs/note.ts";
import { GAP } from "../inputs/references.ts";
import { proseOf, tokenize } from "../inputs/tokens.ts";
import { orderedActions, wishedActions } from "./actions.ts";

export interface Wording {
  text: string;
  terms: Terms;
  /** The same for texts that differ only in case and punctuation. */
  key: string;
}

/** A request, or one sentence of it. */
export interface Passage {
  literal: Wording;
  /** With a pronoun for each name, since whom it is about says nothing of the kind of work. */
  nameless: Wording;
  isAboutSomeone: boolean;
  /** It is a question or an instruction, and not the background to one. */
  isAsking: boolean;
  actions: string[];
}

export interface ParsedRequest {
  whole: Passage;
  /** Empty where the request is one sentence. */
  sentences: Passage[];
}

interface Sentence {
  literal: string;
  nameless: string;
  isAboutSomeone: boolean;
}

const MOST_SENTENCES = 12;
const SENTENCE_END = /(?<=[!?;:]|[.!?]"|(?<!\b(?:vs|inc|ltd|co|corp|mr|mrs|ms|dr|e\.g|i\.e))\.)\s+|\n/i;
const ASKING =
  /\?|\b(?:please|pls|(?:can|could|would) (?:you|someone))\b|^(?:why|what|when|where|who|which|how|tell|show|give|list|find|explain|check|get|pull|look)\b/i;
/** Words for the people nearby: "thanks Sam". */
const COURTESY = /\b(?:[Hh]i|[Hh]ey|[Tt]hanks|[Cc]heers|cc),? \p{Lu}\p{Ll}+(?=[,.!]|$)/gu;
const SOMEONE = /\b(?:(?:the|this|that) (?:customer|client)|their)\b/gi;

const isCapitalised = (name: Name): boolean => /\p{Lu}/u.test(name.text);

function wordingOf(text: string): Wording {
  return {
    text,
    terms: termsOf(text),
    key: text
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N}]+/gu, " ")
      .trim(),
  };
}

function tidied(prose: string): string {
  return prose.replaceAll(`${GAP}'s`, " their").replaceAll(GAP.trim(), "").replaceAll(/\s+/g, " ").trim();
}

function withPronouns(prose: string, names: Name[]): string {
  const tokens = tokenize(prose);
  const isName = (index: number): boolean => names.some(({ span }) => span[0] <= index && index < span[1]);
  let text = "";
  let copied = 0;
  for (const [index, token] of tokens.entries()) {
    if (!isName(index)) continue;
    if (!isName(index - 1)) text += `${prose.slice(copied, token.start)}they`;
    copied = token.end;
  }
  return (text + prose.slice(copied))
    .replaceAll(SOMEONE, (words) => (/their/i.test(words) ? words : "they"))
    .replaceAll(/\b(?:they's?(?!\w)|the they\b)/gi, "their")
    .replaceAll(/\b(for|on|of|about|with|from|to|at) they\b/gi, "$1 them");
}

function sentenceOf(prose: string): Sentence {
  // Any unfamiliar word can look like a name in lower case, so only the likeliest one is taken for one.
  const lacksSomeone = !/\b(?:they|their|them|we|our)\b/i.test(prose) && /\S\s+\S/.test(prose);
  const names = findNames(prose).filter(
    (name, rank) =>
      (name.strength === "firm" && (rank === 0 || isCapitalised(name))) ||
      (name.strength === "loose" && name.role === null && rank === 0 && lacksSomeone),
  );
  return {
    literal: tidied(prose),
    nameless: tidied(withPronouns(prose, names)),
    isAboutSomeone: prose.search(SOMEONE) >= 0 || names.some(isCapitalised),
  };
}

function passageOf(sentences: Sentence[], ordered: string[]): Passage {
  const literal = sentences.map((sentence) => sentence.literal).join(" ");
  return {
    literal: wordingOf(literal),
    nameless: wordingOf(sentences.map((sentence) => sentence.nameless).join(" ")),
    isAboutSomeone: sentences.some((sentence) => sentence.isAboutSomeone),
    isAsking: ASKING.test(literal),
    actions: [...ordered, ...sentences.flatMap((sentence) => wishedActions(sentence.literal))],
  };
}

export function parseRequest(text: string): ParsedRequest {
  const sentences = withoutNoteRequest(proseOf(text))
    .replaceAll(COURTESY, "")
    .replaceAll(/[*_`]/g, "")
    .split(SENTENCE_END)
    .filter((sentence) => /\p{L}/u.test(sentence))
    .map(sentenceOf);
  const ordered = sentences.flatMap(({ literal }) => orderedActions(literal));
  const apart = sentences.length > 1 ? sentences.slice(0, MOST_SENTENCES) : [];
  return { whole: passageOf(sentences, ordered), sentences: apart.map((sentence) => passageOf([sentence], ordered)) };
}

/** Words that pass a request on, whatever it is about: "could you take a quick look in Stripe". */
const FRAMING = wordSet(`
  ask asks asked asking say says said saying wrote wonder wonders wondering want wants wanted need needs know tell let
  check checking look looking take see dig find figure help get got give pull quick quickly sec chance able possible
  customer client thread conversation ticket message team guys folks curious thing things one bit
  emailed pinged reached complaining complained confused upset unhappy angry think thinks seems question
  idea ideas far work understand suddenly keep keeps last latest month week looks going happened happening exactly right mind`);

const QUESTION_WORDS = wordSet("why when where who which how");

/** Ways to say one thing. A dozen examples cannot hold them all, and with no embeddings nothing else joins them. */
const SAME_MEANING: [term: string, RegExp][] = [
  ["they", /\b(?:their|them)\b/g],
  [
    "why",
    /\b(?:how come|what(?:'s| is| was) behind|what (?:caused|drove|explains|accounts for)|(?:the )?reasons? (?:for|behind))\b/g,
  ],
  [
    "explain",
    /\b(?:explanation|clarify|(?:walk|talk) \w+ through|break \w+ down|make sense of|break(?:ing)? ?down)\b/g,
  ],
  [
    "increase",
    /\b(?:(?:go(?:es|ing|ne)?|went|shot|crept|came) up|(?<=\b(?:is|was|are|it's) )up(?! (?:to|with|for))|jump(?:s|ed)?|spiked?|rose|risen?|grew|hike|higher|bigger|larger|doubled|tripled|(?:so|too) high|more expensive|more than (?:usual|normal|expected|before))\b/g,
  ],
  ["decrease", /\b(?:(?:go(?:es|ing|ne)?|went|came) down|dropped|fell|shrank|lower|smaller|cheaper|(?:so|too) low)\b/g],
  ["different", /\b(?:discrepanc(?:y|ies)|mismatch|delta|(?:doesn't|does not|don't) match)\b/g],
  ["unable", /\b(?:can'?t|cannot|couldn'?t)\b(?! (?:work|figure|understand|tell|find))/g],
  ["fail", /\b(?:failures?|bounced?|unsuccessful|(?:didn't|did not|doesn't|won't|isn't|not) go(?:ing)? through)\b/g],
  [
    "summary",
    /\b(?:summari[sz]e|overview|rundown|recap|lowdown|snapshot|tl;?dr|(?:catch|fill) \w+ (?:up|in)|up to speed)\b/g,
  ],
];

/** A term that tells how a thing differs also counts as this one, so that a rise resembles a fall. */
const BROADER = new Map(["increase", "decrease", "different"].map((word) => [stemmer(word), stemmer("change")]));

/** `minor`: grammar and framing. `asking`: a question word. `pair`: two neighbouring words. */
export type TermKind = "minor" | "asking" | "content" | "pair";
type Terms = ReadonlyMap<string, TermKind>;

function termOf(word: string): [string, TermKind] {
  if (word === "our") return [word, "content"];
  if (/^\d/.test(word)) return ["0", "minor"];
  if (isMonthName(word)) return ["~month", "minor"];
  if (QUESTION_WORDS.has(word)) return [word, "asking"];
  if (GRAMMAR.has(word) || FRAMING.has(word) || PLACES_OF_WORK.has(word)) return [`~${stemmer(word)}`, "minor"];
  return [stemmer(word), "content"];
}

function termsOf(text: string): Terms {
  const plain = SAME_MEANING.reduce((rest, [term, ways]) => rest.replaceAll(ways, term), text.toLowerCase());
  const words = tokenize(plain.replaceAll("-", " ")).map(({ lower }) => termOf(lower));
  const terms = new Map(words);
  for (const [index, [word]] of words.entries()) {
    const broader = BROADER.get(word);
    if (broader) terms.set(broader, "content");
    if (index > 0) terms.set(`${words[index - 1]?.[0]} ${word}`, "pair");
  }
  return terms;
}
