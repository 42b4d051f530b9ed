import { stemmer } from "stemmer";
import { wordSet } from "../../base/text.ts";
import { GRAMMAR, PLACES_OF_WORK } from "../inputs/english.ts";
import { isMonthName } from "../inputs/month.ts";
import { tokenize } from "../inputs/tokens.ts";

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
export type Terms = ReadonlyMap<string, TermKind>;

function termOf(word: string): [string, TermKind] {
  if (word === "our") return [word, "content"];
  if (/^\d/.test(word)) return ["0", "minor"];
  if (isMonthName(word)) return ["~month", "minor"];
  if (QUESTION_WORDS.has(word)) return [word, "asking"];
  if (GRAMMAR.has(word) || FRAMING.has(word) || PLACES_OF_WORK.has(word)) return [`~${stemmer(word)}`, "minor"];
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
