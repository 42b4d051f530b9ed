// A lesson's rule in the loop: writing it, telling a proposer of it, and what follows when a live answer breaks it.
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { type Audience, mayShow, TEAM } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { amendCheck, applyToCheck, applyToLesson, changeLibrary, proposeCheck } from "../library/change.ts";
import { type Edition, loadEdition } from "../library/methods.ts";
import { binds, isGuidance, isUnchecked, UNSETTLED } from "../library/states.ts";
import { activeChecks, isRule, lessonBehind, type StoredRule } from "../library/suite.ts";
import type { Rule } from "../method/checks.ts";
import {
  answerOn,
  type Answers,
  answersFor,
  firstAnswer,
  failsInDisguise,
  isBroken,
  ruleOn,
  type StoredAnswer,
} from "../observe/accept-rule.ts";
import { generalise } from "../improve/generalise.ts";
import { section } from "../observe/exhibits.ts";
import { recordObservation } from "../observe/record.ts";
import { type RuleBrief, writeRule, type WrittenRule } from "../observe/write-rule.ts";
import type { LessonReading, Observation, StoredCheck } from "../store/library-records.ts";
import type { JobKind } from "../store/queue.ts";
import type { Run } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";
import type { Workplace } from "../work/workplace.ts";

export const WRITE_RULE: JobKind<string> = { name: "write-rule", lane: "learn", payload: z.string() };

const lacksRule = ({ kind, reading }: Observation): boolean => kind === "working" && !reading;

/** The rule that a revision for this observation has to follow. */
export async function ruleBehind(store: Tables, { ruleId, checkId }: Observation): Promise<StoredRule | undefined> {
  const check = await store.checks.get(ruleId ?? checkId ?? "");
  return check && isRule(check) ? check : undefined;
}

/** A teacher's own lessons that stand with no binding rule: guidance, and those that watch or wait. */
async function ownUnbound(store: Tables, { methodId, by, audience }: Observation): Promise<Observation[]> {
  return (await store.observations.list({ method_id: methodId })).filter(
    (other) =>
      other.reading &&
      other.by?.id === by?.id &&
      mayShow(other.audience, audience) &&
      (other.state === "learned" ? isUnchecked(other) : UNSETTLED.includes(other.state) && !binds(other)),
  );
}

/** The agent loop's draft names its customer, so it could not be replayed with them renamed. */
async function answersToTry(knack: Workplace, lesson: Observation): Promise<Answers> {
  const { store } = knack;
  const [run, stored] = [await store.runs.get(lesson.runId), await store.fixtures.get(lesson.runId)];
  if (!run?.draft || !stored || (await store.methods.get(lesson.methodId))) return answersFor(knack, lesson);
  const task = await store.tasks.require(run.taskId);
  const { recipe, inputs } = await generalise(knack, run.draft.recipe, task, stored.fixture);
  return firstAnswer(knack, recipe, { ...stored, fixture: { ...stored.fixture, inputs } });
}

async function briefFor(knack: Workplace, lesson: Observation, checkId: string): Promise<RuleBrief> {
  const { store } = knack;
  const { methodId, audience, text, by } = lesson;
  const { corrected, latest, others } = await answersToTry(knack, lesson);
  if (!corrected || !latest) throw new KnackError("refused", "The records of that answer have expired.");
  const profile = (await store.methods.get(methodId))?.profile;
  const checks = (await activeChecks(store, methodId)).filter((check) => mayShow(check.audience, audience));
  const shipped = checks.filter(({ origin, definition }) => origin === "folder" && definition.kind === "case");
  return {
    name: `lesson-${checkId.slice(-6)}`,
    words: text,
    teacher: by?.name,
    lesson: lesson.advice ?? text,
    description: profile?.description ?? methodId,
    toolsInScope: profile?.scope.tools ?? [],
    caseTitles: shipped.map(({ definition }) => definition.title),
    earlier: [
      ...checks.filter(isRule).map(({ id, definition }) => ({ id, sentence: definition.title })),
      ...(await ownUnbound(store, lesson)).map(({ id, reading }) => ({ id, sentence: reading?.sentence ?? "" })),
    ],
    answers: { corrected, latest, others },
  };
}

function readingOf({ rule, example, ...written }: WrittenRule): LessonReading {
  if (!rule) return { ...written, proof: "untestable" };
  return { ...written, proof: example ? "failed" : "never-failed" };
}

/** The first answer of the current version that breaks a rule: on the observed records, or else on any others. */
async function firstBreaking(
  { definition }: StoredRule,
  { latest, others }: Answers,
): Promise<StoredAnswer | undefined> {
  for (const answer of [latest ?? [], others].flat()) if (isBroken(await ruleOn(definition, answer))) return answer;
  return undefined;
}

export async function answerBreaking(
  knack: Workplace,
  rule: StoredRule,
  lesson: Observation,
): Promise<StoredAnswer | undefined> {
  return firstBreaking(rule, await answersFor(knack, lesson));
}

/** Whether a version follows a rule on the rule's example. */
export async function followsRule(knack: Workplace, edition: Edition, { definition }: StoredRule): Promise<boolean> {
  const example = await knack.store.fixtures.get(definition.fixtureId ?? "");
  return !example || !isBroken(await ruleOn(definition, await answerOn(knack, edition, example)));
}

/** Gives a lesson on the way of working its rule, or finds that no program can test it. Safe to repeat. */
export async function giveRule(knack: Workplace, observationId: string): Promise<void> {
  const { model, store } = knack;
  const lesson = await store.observations.get(observationId);
  if (!lesson || !lacksRule(lesson)) return;
  if (!model) throw new KnackError("refused", "Checking a lesson needs a model, and none is set.");
  const { methodId, by, audience } = lesson;
  const id = idFor("chk", observationId, "rule");
  const brief = await briefFor(knack, lesson, id);
  const narrowing = lesson.narrows && { contradicts: [lesson.narrows], isException: true };
  const written = { ...(await writeRule(model, brief, knack.tools)), ...narrowing };
  const check: StoredRule | undefined = written.rule && {
    id,
    methodId,
    definition: { ...written.rule, fixtureId: written.example?.stored.id },
    origin: "correction",
    author: by && { id: by.id, name: by.name },
    state: "proposed",
    subjects: [],
    audience,
    createdAt: knack.clock().toISOString(),
  };
  // A lesson that was learned before it had a rule may have been lost since.
  const isLost = lesson.state === "learned" && check && written.example && (await firstBreaking(check, brief.answers));

  await changeLibrary(knack, methodId, null, async (change) => {
    const now = await change.tables.observations.get(observationId);
    if (!now || !lacksRule(now) || now.state !== lesson.state) return;
    const earlier = check && (await change.tables.checks.get(now.checkId ?? ""));
    if (check) await proposeCheck(change, observationId, check);
    // The case that stood in for the rule is nobody's any more, and so retiring it leaves the lesson alone.
    if (earlier) await applyToCheck(change, earlier, "replaced");
    // No gate will weigh a lesson against one that has no binding rule, so the teacher's own gives way here.
    const unbound = await change.tables.observations.getMany(written.contradicts);
    const replaced = written.isException || now.state === "learned" ? [] : [...unbound.values()];
    for (const own of replaced) await applyToLesson(change, own, "replaced");
    const why = replaced.map(({ text }) => `This replaces your earlier lesson: "${text}"`);
    const contradicts = written.contradicts.filter((other) => !unbound.has(other));
    const read = { ...now, checkId: check?.id ?? now.checkId, reading: readingOf({ ...written, contradicts }) };
    // A rule has nothing to watch until its method exists.
    const isWatching = read.reading.proof === "never-failed" && (await change.tables.methods.get(methodId));
    await applyToLesson(change, read, isWatching ? "rule-watches" : "rule-written", { why });
    if (isLost) await applyToLesson(change, read, "rule-broken");
  });
}

/** Lessons that an earlier release stored get their rules in the background, once there is a model. */
export async function queueMissingRules({ store, model, clock }: Workplace): Promise<void> {
  if (!model) return;
  const day = clock().toISOString().slice(0, 10);
  for (const { id, methodId } of (await store.observations.list({ state: "learned" })).filter(lacksRule))
    await store.queue.add(WRITE_RULE, id, { key: `${id}:${day}`, group: `method:${methodId}` });
}

/** Each script stands alone, so both often open with the same helpers. Those are shown once. */
function showScripts({ applies, holds }: Rule): string {
  const [first, second] = [applies.split("\n"), holds.split("\n")];
  const differs = first.findIndex((line, at) => line !== second[at] || line.startsWith("export default"));
  const shared = Math.max(0, differs);
  return [
    ...(shared > 0 ? ["=== the start of both", ...first.slice(0, shared)] : []),
    ...["=== applies", ...first.slice(shared), "=== holds", ...second.slice(shared)],
  ].join("\n");
}

function describeTarget({ definition }: StoredRule): string {
  const { title, parts, guardsWrite } = definition;
  const onStops = guardsWrite ? " One that already stops keeps its own reason, wherever the scripts allow that." : "";
  return `${title}
It is checked by these scripts, which you cannot change. They get the calls, the answer as people see it, and its amounts.
${showScripts(definition)}
Make it hold on every answer that it applies to, for records of any shape. Change only those answers, and in them only: \
${parts.join(", ") || "the look-ups"}. Add, remove or move sentences rather than rewording them, unless the lesson is about their wording. \
Give a remark a sentence of its own, and work out its condition from the records. An amount or a date that you work \
out for it must also be a finding. A run that stops makes no write.${onStops}`;
}

/** What a proposer is told of the rule to follow and of the lessons that stand. It never hears a private one's words. */
export async function showLessons(store: Tables, lesson: Observation): Promise<string> {
  const { methodId, audience, reading } = lesson;
  const target = await ruleBehind(store, lesson);
  const rules = (await activeChecks(store, methodId)).filter((check) => isRule(check) && check.id !== target?.id);
  const guidance = (await store.observations.list({ method_id: methodId, state: "learned" })).filter(isGuidance);
  const mayHear = (said: { audience: Audience }): boolean => mayShow(said.audience, audience);
  const givesWay = ({ id }: StoredCheck): string =>
    reading?.contradicts.includes(id) ? " (this one gives way wherever the new lesson applies)" : "";
  const unheard = [...rules, ...guidance].filter((said) => !mayHear(said)).length;
  const standing = [
    ...rules.filter(mayHear).map((rule) => `- ${rule.definition.title}${givesWay(rule)}`),
    ...guidance.filter(mayHear).map((earlier) => `- ${earlier.reading?.sentence}`),
    ...(unheard > 0
      ? [`- ${plural(unheard, "more lesson")}, given in private: keep what the method says and does.`]
      : []),
  ];
  return [
    ...(target ? [section("The rule to follow", describeTarget(target))] : []),
    ...(standing.length > 0 ? [section("Lessons that every answer must still follow", standing.join("\n"))] : []),
  ].join("\n\n");
}

type MethodsRun = Run & { method: NonNullable<Run["method"]> };

/** A live answer has failed a rule that nothing had failed before, which accepts the rule and starts its learning. */
async function acceptOn(knack: Workplace, rule: StoredRule, run: MethodsRun): Promise<void> {
  const edition = await loadEdition(knack.store, run.method.id, run.method.versionId);
  const answer = await answerOn(knack, edition, await knack.store.fixtures.require(run.id));
  if (!(await failsInDisguise(rule.definition, answer))) return;
  await changeLibrary(knack, rule.methodId, null, async (change) => {
    const [now, lesson] = [await change.tables.checks.require(rule.id), await lessonBehind(change.tables, rule)];
    if (now.state !== "watching" || !lesson?.reading) return;
    await amendCheck(change, { ...rule, definition: { ...rule.definition, fixtureId: run.id } });
    const accepted: Observation = { ...lesson, runId: run.id, reading: { ...lesson.reading, proof: "failed" } };
    await applyToLesson(change, accepted, "rule-broken", { runId: run.id });
  });
}

/** A version gets one try at each rule that it breaks, so that a rule which nothing can meet costs little. */
async function observeBreak(knack: Workplace, rule: StoredRule, run: MethodsRun): Promise<void> {
  await changeLibrary(knack, rule.methodId, null, async (change) => {
    const lesson = await lessonBehind(change.tables, rule);
    if (lesson?.state === "learning" || lesson?.state === "waiting") return;
    const id = idFor("obs", run.method.versionId, rule.id);
    // What comes of a private rule is told where it was given.
    const told = rule.audience !== TEAM && lesson ? { place: lesson.place, audience: rule.audience } : {};
    await recordObservation(change, run, {
      id,
      kind: "rule",
      text: rule.definition.title,
      by: null,
      ruleId: rule.id,
      ...told,
    });
  });
}

export async function reviewRules(knack: Workplace, run: Run): Promise<void> {
  const { method } = run;
  const broken = (run.rules ?? []).filter(({ outcome }) => outcome === "broken").map(({ checkId }) => checkId);
  for (const rule of [...(await knack.store.checks.getMany(broken)).values()].filter(isRule)) {
    if (method && rule.state === "watching") await acceptOn(knack, rule, { ...run, method });
    if (method && rule.state === "active") await observeBreak(knack, rule, { ...run, method });
  }
}
