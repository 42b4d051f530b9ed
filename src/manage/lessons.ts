// What owners do with single lessons: narrowing one, and giving one to another method. Each takes the usual loop.
import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { mayShow, notice, type Person } from "../base/task.ts";
import { requireOwner } from "../learn/decisions.ts";
import { withdrawAction } from "../learn/messages.ts";
import { recordsToLearnOn } from "../learn/take-out.ts";
import { applyToLesson, changeLibrary } from "../library/change.ts";
import { requireMethod } from "../library/methods.ts";
import { stands } from "../library/states.ts";
import { fixtureIdOf, isRule, requireLesson } from "../library/suite.ts";
import type { Observation } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";

export const LONGEST_NARROWING = 1000;

type Derived = Pick<Observation, "methodId" | "text" | "by" | "advice" | "narrows" | "givenFrom">;

/** The new lesson keeps its source's audience and thread, since it repeats its words. */
async function derive(
  knack: Workplace,
  source: Observation,
  fields: Derived,
  { owner, news, records }: { owner: Person; news: string; records?: string | undefined },
): Promise<void> {
  const { methodId, narrows, givenFrom, text } = fields;
  const { place, audience } = source;
  if (!knack.model) throw new KnackError("refused", "That needs a model, and none is set.");
  const runId = await recordsToLearnOn(knack.store, { methodId, audience }, [records]);
  if (!runId)
    throw new KnackError("refused", `${methodId} has no answer to learn on yet. Ask it something, and try again.`);
  await changeLibrary(knack, methodId, owner, async (change) => {
    const twins = (await change.tables.observations.list({ method_id: methodId })).filter(
      (other) => other.narrows === narrows && other.givenFrom === givenFrom && other.text === text,
    );
    if (twins.some(stands)) throw new KnackError("refused", `${methodId} has that lesson already.`);
    const id = idFor("obs", source.id, methodId, text, twins.length);
    const blank = { expect: {}, checkId: null, agreedBy: null, verdictId: null, createdAt: change.at };
    const lesson: Observation = { ...blank, ...fields, id, runId, kind: "working", state: "learning", place, audience };
    await applyToLesson(change, lesson, narrows ? "narrowed" : "given", {
      message: notice(news, [withdrawAction(id)]),
    });
  });
}

/** `words` say where the rule is to apply from now on. Everywhere else, answers stop following it. */
export async function narrowLesson(knack: Workplace, id: string, words: string, owner: Person): Promise<void> {
  const lesson = await requireLesson(knack.store, id);
  const { methodId } = lesson;
  await requireOwner(knack, methodId, owner);
  const limit = words.trim();
  if (limit === "" || limit.length > LONGEST_NARROWING)
    throw new KnackError("usage", `Say where the lesson is to apply, in at most ${LONGEST_NARROWING} characters.`);
  const rule = await knack.store.checks.get(lesson.checkId ?? "");
  if (!rule || !isRule(rule) || rule.state !== "active")
    throw new KnackError("refused", "Only a lesson whose rule binds can be narrowed. Withdraw it, and teach it anew.");
  const { title } = rule.definition;
  const text = `Narrow the lesson "${title}": ${limit}`;
  const advice = `An exception to the earlier lesson "${title}", which an owner has limited: "${limit}". It is about the answers that this limit leaves out, and they must no longer do what the earlier lesson asks.`;
  const news = `${owner.name} narrowed this lesson: ${limit}\nI am revising ${methodId}, so that other answers no longer follow it.`;
  const fields = { methodId, text, advice, by: owner, narrows: rule.id };
  await derive(knack, lesson, fields, { owner, news, records: fixtureIdOf(rule) });
}

/** The other method gets a rule of its own, written on its own records, and an owner of that method has to give it. */
export async function giveLesson(knack: Workplace, id: string, methodId: string, owner: Person): Promise<void> {
  const lesson = await requireLesson(knack.store, id);
  const method = await requireMethod(knack.store, methodId);
  await requireOwner(knack, methodId, owner);
  const refusal = (why: string): KnackError => new KnackError("refused", `I did not give it to ${methodId}: ${why}`);
  if (lesson.kind !== "working" || lesson.narrows)
    throw refusal(`it is about ${lesson.narrows ? "one rule" : "one answer"} of ${lesson.methodId}.`);
  if (!stands(lesson)) throw refusal("it has been set aside.");
  if (lesson.methodId === methodId) throw refusal("it has that lesson already.");
  if (method.isRetired) throw refusal("it is retired.");
  if (!mayShow(method.audience, lesson.audience)) throw refusal("it is private. Open it to the team first.");
  const { text, advice, by } = lesson;
  const news = `${owner.name} gave this lesson to ${methodId} too, which takes it through its own checks.`;
  await derive(knack, lesson, { methodId, text, advice, by, givenFrom: id }, { owner, news });
}
