// What a new statement does to an older one of the other kind: a fact to a note, and a note to a fact.
import { applyChange, proposeChange } from "./curation/changes.ts";
import { asLine, describeBelief } from "./describe.ts";
import { believe, entitiesIn, factsAbout } from "./facts/read.ts";
import { readStatement } from "./facts/statements.ts";
import type { Belief } from "./facts/timeline.ts";
import type { Guard } from "./guard.ts";
import { isSameName } from "./names.ts";
import { searchNotes } from "./notes/search.ts";
import { type Fact, type Note, Scope } from "./records.ts";
import { termsOf } from "./words.ts";

const CANDIDATES = 10;
const MOST_WARNINGS = 2;

/** "Is on Growth" takes back an earlier "is no longer on Growth", where all who could read that can read this. */
export async function retireDenials(guard: Guard, fact: Fact): Promise<void> {
  const isOpen = fact.tags.length === 0 && Scope.options.every((scope) => fact.consent.includes(scope));
  if (!isOpen || fact.level === "session" || fact.valid.to !== null) return;
  const denies = ({ text, audience, learnedAt }: Note): boolean => {
    const denial = readStatement(text, guard.memory.vocabulary, new Date(learnedAt));
    if (!denial?.isEnding || denial.predicate !== fact.predicate || audience !== fact.audience) return false;
    return isSameName(denial.subject, fact.subject.name) && isSameName(denial.value, fact.object);
  };
  const hits = await searchNotes(guard, `${fact.subject.name} ${fact.object}`, { limit: CANDIDATES, isLocal: true });
  const retires = hits.map(({ note }) => note).filter(denies);
  const change = retires.length > 0 && (await proposeChange(guard, { kind: "contradiction", retires, keeps: [fact] }));
  if (change) await applyChange(guard, change);
}

/** A note replaces no fact. Whoever meant it as a correction has to hear that the fact still stands. */
export async function factsLeftStanding(guard: Guard, text: string): Promise<string[]> {
  const { vocabulary } = guard.memory;
  const said = new Set(termsOf(text));
  const isSaid = (words: string): boolean =>
    termsOf(words).length > 0 && termsOf(words).every((term) => said.has(term));
  const isTouched = ({ fact }: Belief): boolean => {
    const predicate = vocabulary.predicates.get(fact.predicate);
    if (!predicate?.single || predicate.setting || fact.source.kind === "record") return false;
    // Said in the same breath, the two do not disagree.
    if (fact.confirmedAt === guard.now && fact.source.message === (guard.viewer.taskId ?? null)) return false;
    const verbs = predicate.phrases.flatMap((phrase) => phrase.match(/(?<=[(|])[^(|)]+(?=[|)])/g) ?? []);
    return / (?:is|are) now /i.test(text) || [predicate.label, fact.object, ...verbs].some(isSaid);
  };
  const beliefs = believe(guard, await factsAbout(guard, await entitiesIn(guard, text)));
  const touched = beliefs.filter(isTouched).slice(0, MOST_WARNINGS);
  guard.disclose(touched.map(({ fact }) => fact));
  return touched.map(
    (belief) =>
      `I still go by: ${asLine(describeBelief(vocabulary, belief))}. If that has changed, say it in those words, or say “forget ${belief.fact.id}”.`,
  );
}
