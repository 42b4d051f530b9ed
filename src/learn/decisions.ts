// What people decide about lessons: approving, agreeing, withdrawing and undoing.
import { randomUUID } from "node:crypto";
import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { notice } from "../base/message.ts";
import type { Person } from "../base/task.ts";
import { submit } from "../check/gate.ts";
import { labelOf, loadEdition } from "../library/methods.ts";
import { rollBack, versionIdOf } from "../library/promotion.ts";
import { isOwner } from "../library/scope.ts";
import { changeSuite, setCheckState } from "../library/suite.ts";
import type { Observation, Verdict } from "../store/library-records.ts";
import type { Workplace } from "../work/workplace.ts";
import { bindCheck } from "./correct.ts";
import { APPROVE, type Approval, groupOf, queueLearning } from "./jobs.ts";
import { afterPromotion, followThrough } from "./learn.ts";
import { tellOwners } from "./owners.ts";
import { release } from "./reissue.ts";

export async function requireOwner(knack: Workplace, methodId: string, person: Person): Promise<void> {
  if (!isOwner(await knack.store.methods.get(methodId), person, knack.policy))
    throw new KnackError("refused", `Only an owner of ${methodId} can do that.`);
}

async function waitingVerdict(knack: Workplace, verdictId: string, owner: Person): Promise<Verdict> {
  const verdict = await knack.store.verdicts.require(verdictId);
  await requireOwner(knack, verdict.candidate.methodId, owner);
  if (verdict.state !== "waiting") throw new KnackError("refused", "That change has been decided already.");
  return verdict;
}

export async function approve(knack: Workplace, verdictId: string, owner: Person): Promise<void> {
  const { candidate } = await waitingVerdict(knack, verdictId, owner);
  const approval = { verdictId, ownerId: owner.id, ownerName: owner.name };
  await knack.store.queue.add(APPROVE, approval, { key: verdictId, group: groupOf(candidate.methodId) });
}

/** An approval waives the questions, never the checks: the candidate takes the gate again, on today's suite. */
export async function promoteApproved(knack: Workplace, { verdictId, ownerId, ownerName }: Approval): Promise<void> {
  const { store } = knack;
  const asked = await store.verdicts.require(verdictId);
  const { candidate } = asked;
  const { methodId, observationId } = candidate;
  const observation = observationId ? await store.observations.get(observationId) : undefined;
  if (asked.state !== "waiting") return;
  const promoted = (await store.verdicts.list({ method_id: methodId, state: "promoted" })).find(
    ({ hashes, approvedBy }) => hashes.candidate === asked.hashes.candidate && approvedBy === ownerId,
  );
  const isLive = promoted && (await store.methods.get(methodId))?.currentId === versionIdOf(promoted);
  const verdict =
    observation?.state === "withdrawn" ? undefined : isLive ? promoted : await submit(knack, candidate, ownerId);

  let outcome = `was not promoted. ${verdict?.reasons.join(" ") ?? "Its correction has been withdrawn."}`;
  if (verdict?.state === "promoted") {
    outcome = `is now ${labelOf(await loadEdition(store, methodId, versionIdOf(verdict)))}.`;
    await (observation ? followThrough(knack, observation.id) : afterPromotion(knack, verdict));
  } else if (verdict && observation) {
    await store.observations.update(observation.id, (old) =>
      ["open", "dismissed"].includes(old.state) ? { ...old, state: "learning" } : undefined,
    );
    await queueLearning(knack, observation, verdictId);
  }
  await tellOwners(knack, methodId, `${verdictId}:decided`, () =>
    notice(`The change to ${methodId} that ${ownerName} approved ${outcome}`),
  );
  await store.verdicts.put(verdictId, {
    ...asked,
    state: verdict?.state === "promoted" ? "approved" : "stale",
    approvedBy: ownerId,
  });
}

export async function decline(knack: Workplace, verdictId: string, owner: Person): Promise<void> {
  const verdict = await waitingVerdict(knack, verdictId, owner);
  const { observationId, methodId } = verdict.candidate;
  const observation = observationId ? await knack.store.observations.get(observationId) : undefined;
  if (observation)
    await knack.outbox.post(
      idFor("msg", verdictId, "declined"),
      observation.place,
      notice(`${owner.name} declined the revision, so ${methodId} stays as it is.`),
    );
  // A check that came only with this change goes with it, so that the same shortcut is not offered again.
  await knack.store.checks.update(verdict.candidate.targetCheckId ?? "", (check) =>
    check.state === "proposed" ? { ...check, state: "retired" } : undefined,
  );
  await knack.store.verdicts.put(verdictId, { ...verdict, state: "declined" });
}

async function heldObservation(knack: Workplace, id: string, owner: Person): Promise<Observation> {
  const observation = await knack.store.observations.require(id);
  await requireOwner(knack, observation.methodId, owner);
  if (observation.state !== "held") throw new KnackError("refused", "That correction is no longer waiting.");
  return observation;
}

export async function agree(knack: Workplace, observationId: string, owner: Person): Promise<void> {
  const observation = await heldObservation(knack, observationId, owner);
  if (observation.checkId) await bindCheck(knack, await knack.store.checks.require(observation.checkId));
  await knack.outbox.post(
    idFor("msg", observationId, "agreed"),
    observation.place,
    notice(`${owner.name} agreed with the correction, so it is now a check.`),
  );
  await knack.store.observations.put(observationId, { ...observation, state: "learning", agreedBy: owner.id });
  await queueLearning(knack, observation, "agreed");
}

async function setAside(
  knack: Workplace,
  observation: Observation,
  state: "withdrawn" | "dismissed",
  text: string,
): Promise<void> {
  const { id, methodId, checkId, place } = observation;
  await changeSuite(knack.store, methodId, async (tables) => {
    if (checkId) await setCheckState(tables, checkId, "retired");
    await tables.observations.update(id, (now) => ({ ...now, state }));
  });
  await knack.outbox.post(idFor("msg", id, state), place, notice(text));
  await release(knack, observation);
}

export async function dismiss(knack: Workplace, observationId: string, owner: Person): Promise<void> {
  await setAside(
    knack,
    await heldObservation(knack, observationId, owner),
    "dismissed",
    `${owner.name} did not agree with the correction, so it does not bind.`,
  );
}

async function takeBack({ store }: Workplace, methodId: string, versionId: string): Promise<string> {
  const current = await loadEdition(store, methodId);
  if (current.version.id !== versionId) return ` Later versions build on what it taught, so ${labelOf(current)} stays.`;
  if (current.version.parentId) return ` ${labelOf(await rollBack(store, methodId, versionId))} is the default again.`;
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
  await setAside(
    knack,
    observation,
    "withdrawn",
    `${person.name} withdrew the correction, and its check is retired.${effect}`,
  );
}

/** Resolves to what to tell the person. The thread that taught the version is told too. */
export async function undo(knack: Workplace, versionId: string, person: Person): Promise<string> {
  const { methodId, observationId } = await knack.store.versions.require(versionId);
  const undone = await loadEdition(knack.store, methodId, versionId);
  const restored = await rollBack(knack.store, methodId, versionId);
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
  const observation = (await knack.store.observations.list({ method_id: methodId, state: "open" })).find(
    (open) => open.checkId === checkId,
  );
  if (observation)
    return setAside(knack, observation, "dismissed", `${owner.name} retired the check behind this correction.`);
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
