import { z } from "zod";
import { isWorthRetrying, KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { causeOf } from "../base/log.ts";
import { notice } from "../base/message.ts";
import { mayShow } from "../base/task.ts";
import { evaluateCase } from "../check/result.ts";
import { labelOf, loadEdition } from "../library/methods.ts";
import { versionIdOf } from "../library/promotion.ts";
import { changeSuite, setCheckState } from "../library/suite.ts";
import type { Observation, Verdict } from "../store/library-records.ts";
import type { Attempt } from "../store/queue.ts";
import { binds } from "../work/doubts.ts";
import type { Workplace } from "../work/workplace.ts";
import { lessonMessage } from "./announce.ts";
import { replayObserved, type Result, tryRevisions, tryShortcut } from "./attempts.ts";
import { holdForOwner } from "./correct.ts";
import { queueLearning } from "./jobs.ts";
import { askForApproval, tellOwners } from "./owners.ts";
import { queueLookBack } from "./past-answers.ts";
import { postTheirFigures, reissue } from "./reissue.ts";
import { tryNewMethod, welcome } from "./teach.ts";

/** Moves an observation on, unless it was withdrawn or replaced in the meantime. */
function moveOn(
  { store }: Workplace,
  { id, state: from }: Observation,
  state: Observation["state"],
): Promise<Observation | undefined> {
  return store.observations.update(id, (now) => (now.state === from ? { ...now, state } : undefined));
}

async function tell(knack: Workplace, observation: Observation, cause: string, text: string): Promise<void> {
  await knack.outbox.post(idFor("msg", observation.id, cause), observation.place, notice(text));
}

async function giveUp(knack: Workplace, observation: Observation, why: string): Promise<void> {
  const { id, methodId, kind, audience } = observation;
  // Nobody was promised a shortcut, and with no model an answer's own warning has said all that there is to say.
  const isNews = binds(observation) || kind === "working" || (kind !== "waste" && knack.model !== undefined);
  if (isNews) {
    const edition = (await knack.store.methods.get(methodId)) && labelOf(await loadEdition(knack.store, methodId));
    const outcome = edition ? `Nothing changed: ${edition} stays.` : "I could not make a method of that answer.";
    await tell(knack, observation, "unlearned", `${outcome} ${why}`);
    if (edition && (binds(observation) || kind === "invariant")) {
      await tellOwners(knack, methodId, `${id}:unlearned`, (viewer) =>
        notice(
          `${edition} has a fault that I could not mend (${id}).${mayShow(audience, viewer) ? `\n${observation.text}\n${why}` : ""}`,
        ),
      );
    }
  }
  await moveOn(knack, observation, binds(observation) ? "open" : "dismissed");
}

async function act(knack: Workplace, observation: Observation, result: Result): Promise<void> {
  const { checkId, methodId } = observation;
  switch (result.kind) {
    case "unlearned":
      return giveUp(knack, observation, result.why);
    case "already-passes":
      return void (await moveOn(knack, observation, "learned"));
    case "contradicted":
      await holdForOwner(knack, observation, result.contradiction);
      if (checkId) await changeSuite(knack.store, methodId, (tables) => setCheckState(tables, checkId, "proposed"));
      return void (await moveOn(knack, observation, "held"));
    case "decided": {
      const { id, state, reasons } = result.verdict;
      if (state === "stale") return queueLearning(knack, observation, id);
      if (state !== "waiting") return;
      await askForApproval(knack, result.verdict);
      await tell(
        knack,
        observation,
        id,
        `A revision of ${methodId} passes its checks, and waits for an owner's approval (${id}). ${reasons.join(" ")}`,
      );
      await moveOn(knack, observation, binds(observation) ? "open" : "dismissed");
    }
  }
}

/**
 * Closes the open corrections that a new version passes, before any answer could warn of them. The mark lets a repeat
 * find them again. Resolves to their ids.
 */
async function closeMetCorrections(knack: Workplace, { id, candidate: { methodId } }: Verdict): Promise<string[]> {
  const { marks, observations } = knack.store;
  const met = z.array(z.string()).parse((await marks.get(`met:${id}`)) ?? []);
  const edition = await loadEdition(knack.store, methodId);
  for (const open of await observations.list({ method_id: methodId, state: "open" })) {
    if (evaluateCase(open.expect, await replayObserved(knack, open, edition)).outcome !== "pass") continue;
    met.push(open.id);
    await marks.put(`met:${id}`, met);
    await moveOn(knack, open, "learned");
  }
  return met;
}

/** A new version may show earlier answers to be wrong, and may pass corrections that were waiting for one. */
export async function afterPromotion(knack: Workplace, verdict: Verdict): Promise<void> {
  await queueLookBack(knack, verdict);
  for (const id of await closeMetCorrections(knack, verdict)) {
    const observation = await knack.store.observations.require(id);
    if (observation.state === "learned") await reissue(knack, observation, verdict.id);
  }
}

/** Tells the thread, and puts the answer right. Every part of it is safe to repeat after a crash. */
export async function followThrough(knack: Workplace, observationId: string): Promise<void> {
  const { store } = knack;
  const observation = await store.observations.require(observationId);
  const { id, state, kind, verdictId, place, audience, methodId } = observation;
  if (state === "open" && kind === "correction") return postTheirFigures(knack, observation);
  if (state !== "learned") return;
  const verdict = verdictId ? await store.verdicts.require(verdictId) : undefined;
  if (verdict) {
    if (verdict.candidate.kind === "new") await welcome(knack, observation, verdict);
    const edition = await loadEdition(store, methodId, versionIdOf(verdict));
    const parent = edition.version.parentId ? await store.versions.require(edition.version.parentId) : undefined;
    await knack.outbox.post(
      idFor("msg", id, verdict.id, "learned"),
      place,
      lessonMessage(verdict, edition, parent?.recipe, audience),
    );
    await closeMetCorrections(knack, verdict);
  }
  if (kind !== "waste" && kind !== "confirmation") await reissue(knack, observation, verdictId ?? "");
  if (verdict) await afterPromotion(knack, verdict);
}

/** Observe, improve, check, reuse: one observation's way through the loop. */
export async function learnFrom(knack: Workplace, observationId: string, { isLast }: Attempt): Promise<void> {
  const observation = await knack.store.observations.get(observationId);
  if (!observation) return;
  if (observation.state === "learning") {
    const isNew = !(await knack.store.methods.get(observation.methodId));
    const improve = observation.kind === "waste" ? tryShortcut : tryRevisions;
    const propose = isNew ? tryNewMethod : improve;
    const result = await propose(knack, observation).catch((error: unknown): Result => {
      if (isWorthRetrying(error) && !isLast) throw error;
      if (error instanceof KnackError) return { kind: "unlearned", why: error.message };
      // Giving up is still better than leaving the answer disputed for good.
      knack.log.error({ observationId, cause: causeOf(error) }, "learning failed");
      return { kind: "unlearned", why: "Something went wrong on my side. The cause is in my log." };
    });
    const { state } = await knack.store.observations.require(observationId);
    if (state === "learning") await act(knack, observation, result);
  }
  await followThrough(knack, observationId);
}
