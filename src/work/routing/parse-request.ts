import { stemmer } from "stemmer";
import { wordSet } from "../../base/text.ts";
import { GRAMMAR, PLACES_OF_WORK, proseOf, tokenize } from "../inputs/english.ts";
import { isMonthName } from "../inputs/month.ts";
import { findNames, type Name } from "../inputs/names.ts";
import { withoutNoteRequest } from "../inputs/note.ts";
import { GAP } from "../inputs/references.ts";

/**
 * Verbs that change something or reach someone, with those that mean much the same on one line. One such word turns a
 * question about a thing into another job.
 */
const ACTIONS = `
  change set switch update edit adjust modify rename reset move fix correct
  add create generate schedule book
  cancel stop terminate end close unsubscribe
  delete remove erase archive
  block ban suspend pause disable deactivate revoke
  enable reactivate restore resume reopen
  raise increase bump upgrade extend
  lower reduce decrease downgrade
  send resend forward email message remind reply respond draft call invite chase nudge
  refund reimburse
  credit comp waive discount forgive knock deduct
  charge recharge collect retry rerun
  undo revert reverse void
  issue reissue
  pay transfer
  assign escalate
  apply
  approve
  export print download
  mark
  merge
  migrate
  renew
  split`;
const KINDS = new Map(
  ACTIONS.trim()
    .split("\n")
    .flatMap((line) => [...wordSet(line)].map((verb) => [verb, line.trim()] as const)),
);
const VERBS = [...KINDS.keys()].join("|");
/** Actions that take several words. "Tell them why" is a message, where "tell me why" is a question. */
const PHRASES: [verb: string, RegExp][] = [
  ["message", /\b(?:tell|inform|notify|write to)(?= (?!me\b|us\b|if\b|wh|how\b))|\blet(?= (?!me\b|us\b)\w+ know)/g],
  ["revert", /\b(?:put|roll|bring)(?= (?:\S+ ){0,2}back\b)/g],
  ["waive", /\b(?:write|take)(?= (?:\S+ ){0,2}off\b)/g],
  ["refund", /\b(?:give (?!me\b|us\b)(?:\S+ ){1,3})?money back\b/g],
];
const SOFTENERS =
  "(?:(?:ok|please|pls|plz|kindly|just|also|now|then|quickly|maybe|go ahead and|try to|try and|help me|go) )*";
const ORDER = String.raw`^|[,;:(–—] ?|- |\b(?:and|then|so|or|please|pls|plz|let's|(?<!(?:when|why) )(?:can|could|would|will|should|shall|do) (?:you|u|we|i|someone)|(?:i|we|you)(?:'d)? (?:should|must|(?:need|want|have|like)(?: you)? to)|how to) `;
const WISH = String.raw`\b(?:(?:want|need|lik|ask|try|request|demand)(?:e|s|ed|ing)?(?: us| me)? (?:to|for an?|an?|their(?= refund))|(?:can|could|if) they(?: can)?(?: get an?)?) (?:full |partial )?`;
/** "Change in their total?" and "charge failed" start with a noun. "Update me" asks only for an answer. */
const NOT_A_VERB = String.raw`(?!:| (?:in|of|on|with|from|between|is|was|has|did|didn't|keeps|went|me|us|card|notes?|\w{2,}ed|failing|failure)\b)`;

const patternAfter = (lead: string, guard: string): RegExp =>
  new RegExp(String.raw`(?:${lead})${SOFTENERS}(?<verb>${VERBS})\b${guard}(?= (?<next>[\w']+)|)`, "g");
const ORDERED = patternAfter(ORDER, NOT_A_VERB);
const WISHED = patternAfter(WISH, "");

/** "I need to close this ticket" and "how to add seats" tell Knack to do nothing. */
const OWN_ACT = /\b(?:i|how)\b/;

function verbsIn(sentence: string, pattern: RegExp, isStrict: boolean = false): string[] {
  const lower = sentence.toLowerCase().replaceAll(/\b(re|e)-(?=\w)/g, "$1");
  const plain = PHRASES.reduce((rest, [verb, phrase]) => rest.replaceAll(phrase, verb), lower);
  return [...plain.matchAll(pattern)].flatMap(({ 0: whole, groups: { verb = "", next = "" } = {} }) => {
    // In "the plan change and credit" or "seats, discount and tax" it is one of a list of things.
    const isListed =
      /^(?:,|and|or) (?:change|charge|credit|discount|upgrade|increase|decrease)$/.test(whole) &&
      /^(?:and|or)?$/.test(next);
    return isListed || (isStrict && OWN_ACT.test(whole)) ? [] : (KINDS.get(verb) ?? []);
  });
}

/** What the sentence says is to be done: "please refund it". If `isStrict`, without what the writer will do. */
export function orderedActions(sentence: string, { isStrict = false } = {}): string[] {
  return verbsIn(sentence, ORDERED, isStrict);
}

const ACTION_STEMS = new Set([...KINDS.keys()].map((verb) => stemmer(verb)));

/** Whether it has such a verb in any form and place: "their plan needs changing". */
export function mentionsAction(text: string): boolean {
  return tokenize(text).some(({ lower }) => ACTION_STEMS.has(stemmer(lower)));
}

/** What the sentence says that someone would like: "they want a refund". */
export function wishedActions(sentence: string): string[] {
  return verbsIn(sentence, WISHED);
}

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
  /** Those of the actions that Knack itself is told to take. */
  orders: string[];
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
export const SENTENCE_END = /(?<=[!?;:]|[.!?]"|(?<!\b(?:vs|inc|ltd|co|corp|mr|mrs|ms|dr|e\.g|i\.e))\.)\s+|\n/i;
export const ASKING =
  /\?|\b(?:please|pls|(?:can|could|would) (?:you|someone))\b|^(?:so )?(?:why|whats?|when|wheres?|who|which|how|is|did|has|does|tell|show|give|list|find|explain|check|get|pull|look)\b/i;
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
    orders: sentences.flatMap((sentence) => orderedActions(sentence.literal, { isStrict: true })),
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
  ask say said wrote wonder want need know tell let check look take see dig find figure help handle get got give pull
  quick quickly sec chance able possible customer client thread conversation ticket message team guy folk curious thing
  one bit emailed pinged reached complain confused upset unhappy angry think seem question idea far work understand
  suddenly keep last latest month week going happen exactly right mind`);
/** "Asks" and "asking" frame a request as "ask" does. */
const isFraming = (word: string): boolean => FRAMING.has(word) || FRAMING.has(word.replace(/(?:s|ed|ing)$/, ""));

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
  ["unable", /\b(?:can'?t|cannot|couldn'?t)\b(?! (?:work|figure|understand|tell|find))/g],
  ["fail", /\b(?:failures?|bounced?|unsuccessful|(?:didn't|did not|doesn't|won't|isn't|not) go(?:ing)? through)\b/g],
];

/** A term that tells how a thing differs also counts as this one, so that a rise resembles a fall. */
const BROADER = new Map(["increase", "decrease", "different"].map((word) => [stemmer(word), stemmer("change")]));

/** `minor`: grammar and framing. `asking`: a question word. `pair`: two neighbouring words. */
export type TermKind = "minor" | "asking" | "content" | "pair";
type Terms = ReadonlyMap<string, TermKind>;

export function termOf(word: string): [string, TermKind] {
  if (word === "our") return [word, "content"];
  if (/^\d/.test(word)) return ["0", "minor"];
  if (isMonthName(word)) return ["~month", "minor"];
  if (QUESTION_WORDS.has(word)) return [word, "asking"];
  if (GRAMMAR.has(word) || isFraming(word) || PLACES_OF_WORK.has(word)) return [`~${stemmer(word)}`, "minor"];
  return [stemmer(word), "content"];
}

export function termsOf(text: string): Terms {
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
