import { findNames, type Name } from "../inputs/names.ts";
import { withoutNoteRequest } from "../inputs/note.ts";
import { GAP } from "../inputs/references.ts";
import { proseOf, tokenize } from "../inputs/tokens.ts";
import { orderedActions, wishedActions } from "./actions.ts";
import { type Terms, termsOf } from "./terms.ts";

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

export function read(text: string): ParsedRequest {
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
