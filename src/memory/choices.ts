import type { Choice } from "../store/run-records.ts";
import { believe } from "./facts/read.ts";
import type { Belief } from "./facts/timeline.ts";
import { assertFact, supersede } from "./facts/write.ts";
import { type Guard, guarded, sourceOf } from "./guard.ts";
import { fullName, namedEntity, possibleNames, recordEntity, shortName } from "./names.ts";
import type { Fact } from "./records.ts";
import type { Memory, Viewer } from "./types.ts";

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
