import { applyChange, proposeChange } from "./curation/changes.ts";
import { curateNote, proposeSplit } from "./curation/notes.ts";
import { asLine, describeBelief, describeItem, showFact } from "./describe.ts";
import { type Belief, believe, entitiesIn, factsAbout, resolveEntity } from "./facts/read.ts";
import { readStatement, type Statement } from "./facts/statements.ts";
import { valueSchema } from "./vocabulary.ts";
import { assertFact, type Assertion, type Outcome, supersede } from "./facts/write.ts";
import { forgetSetting } from "./forget.ts";
import { type Guard, sourceOf } from "./guard.ts";
import { addNotes, type Draft } from "./notes/add.ts";
import { searchNotes } from "./notes/search.ts";
import { type Fact, type Note, Scope, type Source } from "./records.ts";
import { isSameName, namedEntity, termsOf } from "./words.ts";

export interface Labels {
  tags?: string[] | undefined;
  consent?: Scope[] | undefined;
}

/** What was kept, and what to tell whoever said it. */
export interface Kept {
  ids: string[];
  receipt: string;
  /** Set where it does not count until a person decides. */
  needsAnswer?: boolean;
}

const howToDecide = (id: string): string =>
  `To go by the new one: “memory accept ${id}”. If not: “memory decline ${id}”.`;

export async function receiptFor(guard: Guard, { kind, fact, rivals }: Outcome): Promise<Kept> {
  const { vocabulary } = guard.memory;
  guard.disclose(rivals);
  const old = rivals.map((rival) => asLine(describeItem(vocabulary, rival))).join("; ");
  if (kind === "held") {
    const change = await proposeChange(guard, { kind: "contradiction", activates: [fact], keeps: rivals });
    const receipt = `I have set that aside, since it disagrees with what I have${old && `: ${old}`}.`;
    return { ids: [fact.id], receipt: change ? `${receipt} ${howToDecide(change.id)}` : receipt, needsAnswer: true };
  }
  const isSetting = vocabulary.predicates.get(fact.predicate)?.setting;
  const isOnlyHere = !isSetting && rivals.some(({ audience }) => audience !== fact.audience);
  const sentences = [
    `Noted: ${showFact(vocabulary, fact)}.`,
    old && `${isOnlyHere ? "Here, it" : "It"} replaces: ${old}.`,
    fact.level === "session"
      ? "That is for this thread only; say “remember that” to keep it."
      : isSetting && "I will go by that wherever you ask.",
  ];
  return { ids: [fact.id], receipt: sentences.filter(Boolean).join(" ") };
}

export async function keepFact(
  guard: Guard,
  { subject: name, predicate, value, valid }: Omit<Statement, "isEnding">,
  rest: Partial<Assertion> & { source: Source },
): Promise<Kept> {
  const { type, perSpeaker } = guard.memory.vocabulary.predicates.get(predicate) ?? {};
  // What someone means by a name is about the name, which may well fit several.
  const subject = perSpeaker ? namedEntity(name) : await resolveEntity(guard, name);
  const other = type === "entity" ? await resolveEntity(guard, value) : undefined;
  const assertion = { ...rest, subject, predicate, object: other?.name ?? value, objectId: other?.id, valid };
  const outcome = await assertFact(guard, assertion);
  if (outcome.kind === "added") await retireDenials(guard, outcome.fact);
  return receiptFor(guard, outcome);
}

export async function keepNote(guard: Guard, draft: Draft): Promise<Kept> {
  const [note] = (await addNotes(guard, [draft])) as [Note];
  const { changes } = await curateNote(guard, note);
  const twin = changes.find(({ change }) => change.state === "applied");
  if (twin) return { ids: [twin.other.id], receipt: "I already had that." };
  await proposeSplit(guard, note);
  const disputes = changes.filter(({ change }) => change.kind === "contradiction");
  guard.disclose(disputes.map(({ other }) => other));
  const warnings = disputes.map(
    ({ change, other }) =>
      `It may disagree with: ${asLine(describeItem(guard.memory.vocabulary, other))}. ${howToDecide(change.id)}`,
  );
  return { ids: [note.id], receipt: [`Noted: ${draft.text}`, ...warnings].join("\n") };
}

/** "Is no longer" is kept as a note, and that note supersedes the fact. A setting is simply dropped. */
export async function keepEnding(guard: Guard, statement: Statement, text: string, labels: Labels): Promise<Kept> {
  const { memory, viewer } = guard;
  const predicate = memory.vocabulary.predicates.get(statement.predicate);
  if (predicate?.setting) {
    const value = valueSchema(predicate, memory.clock()).parse(statement.value);
    await forgetSetting(memory, viewer, `my ${predicate.label} ${value}`);
    return { ids: [], receipt: "I will not go by that." };
  }
  const kept = await keepNote(guard, { text, source: sourceOf(viewer, "told"), ...labels });
  for (const { fact } of believe(guard, await factsAbout(guard, [await resolveEntity(guard, statement.subject)]))) {
    const isMeant = fact.predicate === statement.predicate && isSameName(fact.object, statement.value);
    if (isMeant && fact.audience === guard.viewer.audience && fact.source.kind !== "record")
      await supersede(guard, fact, kept.ids[0] ?? "", { from: statement.valid?.from ?? guard.now, to: null });
  }
  return kept;
}

const CANDIDATES = 10;
const MOST_WARNINGS = 2;

/** The fact "is on Growth" retires an earlier note "is no longer on Growth", if both have the same readers. */
async function retireDenials(guard: Guard, fact: Fact): Promise<void> {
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

/** A note never replaces a fact, so someone who meant it as a correction is told which facts still apply. */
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
