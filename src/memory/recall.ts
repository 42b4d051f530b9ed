import type { Choice } from "../store/run-records.ts";
import { discloseWithin, isRelevant } from "./ask.ts";
import { asLine, describeBelief } from "./describe.ts";
import { type Belief, believe, entitiesIn, factsAbout } from "./facts/read.ts";
import { assertFact, supersede } from "./facts/write.ts";
import { fullName, mentions, namedEntity, personEntity, possibleNames, recordEntity, shortName } from "./words.ts";
import { searchNotes } from "./notes/search.ts";
import type { Fact } from "./records.ts";
import { alone, type Guard, guarded, type Memory, sourceOf, type Viewer } from "./guard.ts";

const TOKENS = 500;
const CANDIDATES = 20;
const MOST_NOTES = 5;
const MOST_DOUBTS = 2;

/** Questions about what has gone stale, and so was left out. */
interface Doubts {
  doubts: string[];
}

interface Request {
  text: string;
  /** What the text plainly uses as names. A note that has one bears on it, though no entity is known by that name. */
  names: string[];
}

/** A teammate's own settings, by predicate. They are applied wherever that person asks, and never quoted. */
export function settingsOf(memory: Memory, viewer: Viewer): Promise<Doubts & { values: Map<string, string> }> {
  const owner = { ...viewer, ...alone(viewer.person) };
  return guarded(memory, owner, { action: "settings", uses: ["work"] }, async (guard) => {
    const predicateOf = ({ fact }: Belief) => memory.vocabulary.predicates.get(fact.predicate);
    const facts = await guard.facts({ subject: [personEntity(viewer.person).id] });
    const settings = believe(guard, facts).filter((belief) => predicateOf(belief)?.setting);
    const fresh = settings.filter(({ isStale }) => !isStale).map(({ fact }) => fact);
    guard.disclose(fresh);
    const labels = settings.filter(({ isStale }) => isStale).map((belief) => predicateOf(belief)?.label);
    return {
      values: new Map(fresh.map(({ predicate, object }) => [predicate, object])),
      doubts: labels.map(
        (label) => `You told me your ${label} long ago, so I did not go by it. What is it now? Say “my ${label} is …”.`,
      ),
    };
  });
}

/**
 * What bears on a request, as sourced sentences that may reach a model. It makes no call over the network. What a
 * record said is left out: the run reads the record itself, and an old copy could only mislead it.
 */
export function recallFor(
  memory: Memory,
  viewer: Viewer,
  { text, names }: Request,
): Promise<Doubts & { sentences: string[] }> {
  return guarded(memory, viewer, { action: "recall", uses: ["work", "model"] }, async (guard) => {
    const entities = await entitiesIn(guard, text);
    const inThread = await guard.facts({ thread: viewer.thread ? [viewer.thread] : [] });
    const subjects = [...entities, ...inThread.map(({ subject }) => subject)];
    const beliefs = believe(guard, await factsAbout(guard, subjects)).filter(({ fact }) => {
      const { setting, perSpeaker, told } = memory.vocabulary.predicates.get(fact.predicate) ?? {};
      // A clicked choice reaches the run as its input.
      return fact.source.kind !== "record" && !setting && !(perSpeaker && !told);
    });
    const hits = await searchNotes(guard, text, { limit: CANDIDATES, isLocal: true, entities });
    const fresh = beliefs.filter(({ isStale }) => !isStale);
    const notes = hits.filter((hit) => isRelevant(hit) || names.some((name) => mentions(hit.note.text, name)));
    const best = notes.slice(0, MOST_NOTES).map(({ note }) => note);
    const { items } = discloseWithin(guard, fresh, best, TOKENS);
    const stale = beliefs.filter(({ isStale }) => isStale).slice(0, MOST_DOUBTS);
    guard.disclose(stale.map(({ fact }) => fact));
    return {
      sentences: items.map(asLine),
      doubts: stale.map((belief) => {
        const line = asLine({ ...describeBelief(memory.vocabulary, belief), caveat: null });
        return `Is this still true? ${line}. I did not rely on it. Say it again with “remember that …”, or say “forget ${belief.fact.id}”.`;
      }),
    };
  });
}

/** A choice is made by a click, or told in words: "Northwind means Northwind Inc". */
const [CHOSEN, TOLD] = ["chosen", "meaning"];

function choiceOf({ predicate, object, objectId }: Fact, choices: Choice[]): Choice | undefined {
  const isMeant = ({ label, value }: Choice): boolean =>
    predicate === CHOSEN
      ? recordEntity({ id: value, name: label }).id === objectId
      : predicate === TOLD && ` ${fullName(`${label} ${value}`)} `.includes(` ${fullName(object)} `);
  const [only, another] = choices.filter(isMeant);
  return another ? undefined : only;
}

/** The names that every choice answers to. A request that names two different customers has none. */
function sharedNames(names: string[], choices: Choice[]): string[] {
  const labels = choices.map(({ label }) => ` ${fullName(label)} `);
  return names.filter((name) => labels.every((label) => label.includes(` ${shortName(name)} `)));
}

async function earlierChoices(guard: Guard, names: string[], choices: Choice[]): Promise<Belief[]> {
  const beliefs = believe(guard, await guard.facts({ name: sharedNames(names, choices).map(shortName) }));
  return beliefs.filter(({ fact }) => choiceOf(fact, choices));
}

/** The asker's own last choice or, failing that, the one on which their teammates agree. */
export function recallChoice(
  memory: Memory,
  viewer: Viewer,
  text: string,
  choices: Choice[],
): Promise<Choice | undefined> {
  return guarded(memory, viewer, { action: "recall", uses: ["work"] }, async (guard) => {
    const earlier = await earlierChoices(guard, possibleNames(text), choices);
    const own = earlier.filter(({ fact }) => fact.source.by?.id === viewer.person.id).slice(-1);
    const facts = (own.length > 0 ? own : earlier).filter(({ isStale }) => !isStale).map(({ fact }) => fact);
    const [only, another] = new Set(facts.map((fact) => choiceOf(fact, choices)));
    if (!only || another) return undefined;
    guard.disclose(facts);
    return only;
  });
}

/** `names` are what the request may have called it, best first. */
export function keepChoice(
  memory: Memory,
  viewer: Viewer,
  { names, choices, choice }: { names: string[]; choices: Choice[]; choice: Choice },
): Promise<void> {
  return guarded(memory, viewer, { action: "choose" }, async (guard) => {
    const [name] = sharedNames(names, choices);
    if (!name || !memory.vocabulary.predicates.has(CHOSEN)) return;
    const earlier = await earlierChoices(guard, [name], choices);
    const { fact } = await assertFact(guard, {
      subject: namedEntity(name),
      predicate: CHOSEN,
      object: choice.label.slice(0, 200),
      objectId: recordEntity({ id: choice.value, name: choice.label }).id,
      source: sourceOf(viewer, "told"),
    });
    for (const { fact: old } of earlier) {
      const isReplaced = old.id !== fact.id && old.source.by?.id === viewer.person.id && old.audience === fact.audience;
      if (isReplaced) await supersede(guard, old, fact.id, { from: guard.now, to: null });
    }
  });
}
