// The loop: observe, improve, check, reuse. It has its own lane in the queue, so it never delays an answer.
import { HOUR_MS } from "../base/clock.ts";
import { isWorthRetrying, KnackError } from "../base/errors.ts";
import { causeOf } from "../base/log.ts";
import { applyToLesson, changeLibrary, FOLLOW_UP, queueFollowUps } from "../library/change.ts";
import type { Observation } from "../store/library-records.ts";
import type { Attempt } from "../store/queue.ts";
import { REVIEW } from "../work/take-task.ts";
import type { Workplace } from "../work/workplace.ts";
import { gaveUp, isMet, type Result, tryRevisions, tryShortcut } from "./attempts.ts";
import { APPROVE, promoteApproved } from "./decisions.ts";
import { handlePatiently, RESUME_EVERY_MS, resumeDelayed, willPass } from "./delay.ts";
import { followUp, LEARN, RECHECK, recheckSuite } from "./follow-up.ts";
import { LOOK_BACK, lookBack } from "./past-answers.ts";
import { reviewRun } from "./review.ts";
import { giveRule, queueMissingRules, WRITE_RULE } from "./rules.ts";
import { TAKE_OUT, takeOut } from "./take-out.ts";
import { tryNewMethod } from "./teach.ts";
import { carryOnUpgrade, UPGRADE } from "./upgrade.ts";

/** One lesson's way through the loop. A correction or `reviewRun` has made the observation. */
export async function learnFrom(knack: Workplace, observationId: string, { isLast }: Attempt): Promise<void> {
  // Observe: it may have been withdrawn since, and the current version may pass it already.
  const lesson = await knack.store.observations.get(observationId);
  if (!lesson) return;
  if (lesson.state !== "learning") return queueFollowUps(knack.store, lesson.methodId);

  // Improve and check: a proposer sends candidates through the gate, which promotes the one that passes.
  const result = await improve(knack, lesson).catch((error: unknown) => failureOf(knack, error, isLast));

  // Reuse: a verdict has moved the lesson on. Its follow-up tells the thread, and puts the answers right.
  if (result.kind === "decided") return;
  const { kind: event, ...details } = result;
  await changeLibrary(knack, lesson.methodId, null, async (change) => {
    const now = await change.tables.observations.get(observationId);
    if (now?.state === "learning") await applyToLesson(change, now, event, details);
  });
}

async function improve(knack: Workplace, observed: Observation): Promise<Result> {
  await giveRule(knack, observed.id);
  const lesson = await knack.store.observations.require(observed.id);
  if (lesson.state !== "learning") return { kind: "decided" };
  if (!(await knack.store.methods.get(lesson.methodId))) return tryNewMethod(knack, lesson);
  if (await isMet(knack, lesson)) return { kind: "met" };
  return lesson.kind === "waste" ? tryShortcut(knack, lesson) : tryRevisions(knack, lesson);
}

/** An outage is waited out. After any other fault, giving up is better than leaving an answer disputed for good. */
function failureOf({ log }: Workplace, error: unknown, isLast: boolean): Result {
  if (willPass(error) || (isWorthRetrying(error) && !isLast)) throw error;
  if (error instanceof KnackError) return gaveUp(error.message);
  log.error({ cause: causeOf(error) }, "learning failed");
  return gaveUp("Something went wrong on my side. The cause is in my log.");
}

async function tellOfDelay(knack: Workplace, observationId: string, why: string): Promise<void> {
  const lesson = await knack.store.observations.get(observationId);
  if (!lesson?.by) return;
  await changeLibrary(knack, lesson.methodId, null, async (change) =>
    applyToLesson(change, await change.tables.observations.require(observationId), "delayed", { why: [why] }),
  );
}

export function handleLearning(knack: Workplace): void {
  const { queue, observations } = knack.store;
  queue.handle(REVIEW, (runId) => reviewRun(knack, runId));
  // Its answer is marked as disputed meanwhile, so the thread has to hear if the lesson is set aside.
  const placeOf = async (id: string) => (await observations.get(id))?.place;
  const groupOf = async (id: string): Promise<string> => `method:${(await observations.get(id))?.methodId}`;
  handlePatiently(knack, { ...LEARN, placeOf }, { run: learnFrom, groupOf, onDelay: tellOfDelay });
  handlePatiently(knack, { ...TAKE_OUT, placeOf }, { run: takeOut, groupOf });
  handlePatiently(knack, WRITE_RULE, { run: giveRule, groupOf });
  handlePatiently(knack, UPGRADE, {
    run: carryOnUpgrade,
    groupOf: async (id) => `method:${(await knack.store.verdicts.get(id))?.candidate.methodId}`,
  });
  queue.handle(APPROVE, (approval, attempt) => promoteApproved(knack, approval, attempt));
  queue.handle(FOLLOW_UP, (methodId) => followUp(knack, methodId));
  queue.handle(RECHECK, (methodId) => recheckSuite(knack, methodId));
  queue.handle(LOOK_BACK, (methodId) => lookBack(knack, methodId));
  // A command that died after its transaction has left effects with no job.
  queue.every("follow-ups", HOUR_MS, () => queueFollowUps(knack.store));
  queue.every("delayed-jobs", RESUME_EVERY_MS, () => resumeDelayed(knack));
  queue.every("missing-rules", HOUR_MS, () => queueMissingRules(knack));
}
