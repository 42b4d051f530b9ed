// What people decide about lessons: agreeing, withdrawing and undoing.
import { randomUUID } from "node:crypto";
import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { notice } from "../base/message.ts";
import type { Person } from "../base/task.ts";
import { labelOf, loadEdition } from "../library/methods.ts";
import { versionIdOf } from "../library/promotion.ts";
import { isOwner } from "../library/scope.ts";
import { changeSuite, setCheckState } from "../library/suite.ts";
import type { Observation } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { bindCheck } from "./correct.ts";
import { queueLearning } from "./jobs.ts";
import { takeVersionBack } from "./past-answers.ts";
import { isUnsettled, release } from "./reissue.ts";

export async function requireOwner(knack: Workplace, methodId: string, person: Person): Promise<void> {
  if (!isOwner(await knack.store.methods.get(methodId), person, knack.policy))
    throw new KnackError("refused", `Only an owner of ${methodId} can do that.`);
}

/** The first decision stands. Repeating it, as after a crash, finishes what it began. */
async function decideHeld(
  knack: Workplace,
  id: string,
  owner: Person,
  decision: Pick<Observation, "state" | "agreedBy">,
): Promise<Observation> {
  await requireOwner(knack, (await knack.store.observations.require(id)).methodId, owner);
  const decided = await knack.store.observations.update(id, (now) => {
    const isRepeat = now.state === decision.state && now.agreedBy === decision.agreedBy;
    return now.state === "held" || isRepeat ? { ...now, ...decision } : undefined;
  });
  if (!decided) throw new KnackError("refused", "That correction is no longer waiting.");
  return decided;
}

export async function agree(knack: Workplace, observationId: string, owner: Person): Promise<void> {
  const observation = await decideHeld(knack, observationId, owner, { state: "learning", agreedBy: owner.id });
  if (observation.checkId) await bindCheck(knack, await knack.store.checks.require(observation.checkId));
  await knack.outbox.post(
    idFor("msg", observationId, "agreed"),
    observation.place,
    notice(`${owner.name} agreed with the correction, so it is now a check.`),
  );
  await queueLearning(knack, observation, "agreed");
}

/** Resolves to false, and changes nothing, if a revision has been promoted for it since it was read. */
async function setAside(
  knack: Workplace,
  observation: Observation,
  state: "withdrawn" | "dismissed",
  text: string,
): Promise<boolean> {
  const { id, methodId, checkId, verdictId, place } = observation;
  const isSetAside = await changeSuite(knack.store, methodId, async (tables) => {
    const aside = await tables.observations.update(id, (now) =>
      now.verdictId === verdictId ? { ...now, state } : undefined,
    );
    if (aside && checkId) await setCheckState(tables, checkId, "retired");
    return aside !== undefined;
  });
  if (!isSetAside) return false;
  await knack.outbox.post(idFor("msg", id, state), place, notice(text));
  await release(knack, observation);
  return true;
}

export async function dismiss(knack: Workplace, observationId: string, owner: Person): Promise<void> {
  await setAside(
    knack,
    await decideHeld(knack, observationId, owner, { state: "dismissed", agreedBy: null }),
    "dismissed",
    `${owner.name} did not agree with the correction, so it does not bind.`,
  );
}

async function takeBack(knack: Workplace, methodId: string, versionId: string): Promise<string> {
  const { store } = knack;
  const current = await loadEdition(store, methodId);
  if (current.version.id !== versionId) return ` Later versions build on what it taught, so ${labelOf(current)} stays.`;
  if (current.version.parentId)
    return ` ${labelOf(await takeVersionBack(knack, methodId, versionId))} is the default again.`;
  await store.methods.update(methodId, (method) => ({ ...method, isRetired: true }));
  return ` So is ${methodId}, which rested on it.`;
}

/** Takes back one's own correction, and the version that came of it if that is still the current one. */
export async function withdraw(knack: Workplace, observationId: string, person: Person): Promise<void> {
  const observation = await knack.store.observations.require(observationId);
  const { by, methodId, verdictId, state } = observation;
  if (by?.id !== person.id && !isOwner(await knack.store.methods.get(methodId), person, knack.policy))
    throw new KnackError("refused", `Only ${by?.name ?? "an owner"} can withdraw that correction.`);
  if (state === "withdrawn") throw new KnackError("refused", "That correction has been withdrawn or replaced already.");
  const taught =
    verdictId && state === "learned" ? versionIdOf(await knack.store.verdicts.require(verdictId)) : undefined;
  const effect = taught ? await takeBack(knack, methodId, taught) : "";
  const text = `${person.name} withdrew the correction, and its check is retired.${effect}`;
  if (!(await setAside(knack, observation, "withdrawn", text))) await withdraw(knack, observationId, person);
}

/** Resolves to what to tell the person. The thread that taught the version is told too. */
export async function undo(knack: Workplace, versionId: string, person: Person): Promise<string> {
  const { methodId, observationId } = await knack.store.versions.require(versionId);
  const undone = await loadEdition(knack.store, methodId, versionId);
  const restored = await takeVersionBack(knack, methodId, versionId);
  const text = `${person.name} undid ${labelOf(undone)}, so ${labelOf(restored)} is the default again. The check behind the change is suspended until an owner brings it back.`;
  const observation = observationId ? await knack.store.observations.get(observationId) : undefined;
  if (observation)
    await knack.outbox.post(
      idFor("msg", versionId, observation.verdictId ?? "", "undone"),
      observation.place,
      notice(text),
    );
  return text;
}

export async function retireCheck(knack: Workplace, checkId: string, owner: Person): Promise<void> {
  const { methodId } = await knack.store.checks.require(checkId);
  await requireOwner(knack, methodId, owner);
  // No revision is promoted for a retired check, so its correction would never move on.
  const observation = (await knack.store.observations.list({ method_id: methodId })).find(
    (one) => one.checkId === checkId && isUnsettled(one),
  );
  const text = `${owner.name} retired the check behind this correction.`;
  if (observation && (await setAside(knack, observation, "dismissed", text))) return;
  await changeSuite(knack.store, methodId, (tables) => setCheckState(tables, checkId, "retired"));
}

/** Brings a suspended or retired check back, and learns its lesson again. */
export async function restoreCheck(knack: Workplace, checkId: string, owner: Person): Promise<void> {
  const check = await knack.store.checks.require(checkId);
  await requireOwner(knack, check.methodId, owner);
  if (check.state !== "suspended" && check.state !== "retired")
    throw new KnackError("refused", "That check has not been set aside.");
  const verdicts = await knack.store.verdicts.list({ method_id: check.methodId, state: "promoted" });
  const taughtBy = verdicts.findLast(({ candidate }) => candidate.targetCheckId === checkId)?.candidate.observationId;
  const observation = (await knack.store.observations.list({ method_id: check.methodId })).find(
    (one) => one.checkId === checkId || one.id === taughtBy,
  );
  // A shortcut's check is written anew when the shortcut is found again.
  if (observation?.kind === "waste") await setCheckState(knack.store, checkId, "proposed");
  else await bindCheck(knack, check);
  if (!observation) return;
  await knack.store.observations.put(observation.id, {
    ...observation,
    state: "learning",
    verdictId: null,
    agreedBy: owner.id,
  });
  await queueLearning(knack, observation, `restored:${randomUUID()}`);
}
