import { cosine, unpack } from "../search/vectors.ts";
import { fullName } from "../names.ts";
import { headingOf, type Note } from "../records.ts";
import { CALENDAR_WORDS, STOP_WORDS, termsOf, wordsOf } from "../words.ts";

/** `duplicate` is safe to merge. `similar` and `contradicts` are for a person to judge. */
type Relation = "duplicate" | "similar" | "contradicts" | "related" | "unrelated";

const SAME_CLAIM = 0.75;
const SAME_TOPIC = 0.25;
const NEAR_IN_MEANING = 0.6;
const LONGEST_ANSWER = 2;
const NEGATION = /\b(?:no|not|never|cannot|without)\b|n['’]t\b/i;
const AUXILIARIES = new Set(["never", "cannot", "without", "longer", "now", "won"]);

const isValue = (word: string): boolean => /^\d/.test(word) || CALENDAR_WORDS.has(word);
const valuesOf = (text: string): string => wordsOf(text).filter(isValue).join(" ");
const claimOf = (text: string): Set<string> =>
  new Set(
    termsOf(
      wordsOf(text)
        .filter((word) => !isValue(word) && !AUXILIARIES.has(word))
        .join(" "),
    ),
  );

/** The words that are written as names. A first word may be either, so it counts. */
function namesOf(text: string): Set<string> {
  const capitals = wordsOf((text.match(/\p{Lu}[\p{L}\p{N}]*/gu) ?? []).join(" "));
  return new Set(
    termsOf(capitals.filter((word) => !STOP_WORDS.has(word) && !isValue(word) && !AUXILIARIES.has(word)).join(" ")),
  );
}

function overlap(a: Set<string>, b: Set<string>): number {
  return a.intersection(b).size / (a.union(b).size || 1);
}

function similarity({ embedding: a }: Note, { embedding: b }: Note): number {
  return a && b && a.model === b.model ? cosine(unpack(a.vector), unpack(b.vector)) : 0;
}

/** Signs and symbols stay: "$5" is not "€5". */
const plainly = (text: string): string =>
  text
    .toLowerCase()
    .replaceAll(/\s+/g, " ")
    .replace(/[.!]+$/, "");

/** "The billing contact is Kim" and "The billing contact is Raj": one opening, and two short answers to it. */
function fillSameBlank(a: string, b: string): boolean {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const parting = first.findIndex((word, at) => word !== second[at]);
  const opening = first.slice(0, Math.max(0, parting));
  const isShort = [first, second].every(({ length }) => length > parting && length - parting <= LONGEST_ANSWER);
  const isSpecific = termsOf(opening.join(" ")).length >= (opening.at(-1) === "on" ? 1 : 2);
  return isShort && isSpecific && /^(is|are|on|at|by|prefers?)$/.test(opening.at(-1) ?? "");
}

export function relate(a: Note, b: Note): Relation {
  const [claimA, claimB] = [claimOf(a.text), claimOf(b.text)];
  const shared = overlap(claimA, claimB);
  // The same sentence about two customers, from two people about themselves, or under two headings says two things.
  const speakerOf = ({ text, source }: Note): string => (/\b(I|[Mm]y|me)\b/.test(text) && source.by?.id) || "";
  const [headingA, headingB] = [fullName(headingOf(a)), fullName(headingOf(b))];
  const isSameSetting = speakerOf(a) === speakerOf(b) && (headingA === headingB || !headingA || !headingB);
  if (isSameSetting && fillSameBlank(a.text, b.text)) return "contradicts";
  const isSameSubject = isSameSetting && namesOf(a.text).isSubsetOf(claimB) && namesOf(b.text).isSubsetOf(claimA);
  if (isSameSubject && plainly(a.text) === plainly(b.text)) return headingA === headingB ? "duplicate" : "similar";
  if (isSameSubject && shared >= SAME_CLAIM) {
    const isOpposed = NEGATION.test(a.text) !== NEGATION.test(b.text);
    return isOpposed || valuesOf(a.text) !== valuesOf(b.text) ? "contradicts" : "similar";
  }
  const sharesEntity = a.entities.some((entity) => b.entities.some(({ id }) => id === entity.id));
  const sharesWords = claimA.intersection(claimB).size >= 2 && (sharesEntity || shared >= SAME_TOPIC);
  return sharesWords || similarity(a, b) >= NEAR_IN_MEANING ? "related" : "unrelated";
}
