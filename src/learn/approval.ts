// An owner's decision on a change that waits. A waiting verdict with `approvedBy` is being checked once more.
import { randomUUID } from "node:crypto";
import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { notice } from "../base/message.ts";
import type { Person } from "../base/task.ts";
import { submit } from "../check/gate.ts";
import { labelOf, loadEdition } from "../library/methods.ts";
import { versionIdOf } from "../library/promotion.ts";
import type { Verdict } from "../store/library-records.ts";
import type { Attempt } from "../store/queue.ts";
import type { Workplace } from "../work/workplace.ts";
import { requireOwner } from "./decisions.ts";
import { APPROVE, type Approval, groupOf, queueLearning } from "./jobs.ts";
import { afterPromotion, followThrough } from "./learn.ts";
import { verdictActions } from "../library/overview.ts";
import { tellOwners } from "./owners.ts";

/** The first decision stands. Repeating it, as after a crash, finishes what it began. */
async function decide(
  knack: Workplace,
  verdictId: string,
  owner: Person,
  decision: Pick<Verdict, "state" | "approvedBy">,
): Promise<Verdict> {
  await requireOwner(knack, (await knack.store.verdicts.require(verdictId)).candidate.methodId, owner);
  const decided = await knack.store.verdicts.update(verdictId, (now) => {
    const isRepeat = now.state === decision.state && now.approvedBy === decision.approvedBy;
    return isRepeat || (now.state === "waiting" && !now.approvedBy) ? { ...now, ...decision } : undefined;
  });
  if (!decided) throw new KnackError("refused", "That change has been decided already.");
  return decided;
}

export async function approve(knack: Workplace, verdictId: string, owner: Person): Promise<void> {
  const { candidate } = await decide(knack, verdictId, owner, { state: "waiting", approvedBy: owner.id });
  const approval = { verdictId, ownerId: owner.id, ownerName: owner.name };
  await knack.store.queue.add(APPROVE, approval, { key: randomUUID(), group: groupOf(candidate.methodId) });
}

export async function decline(knack: Workplace, verdictId: string, owner: Person): Promise<void> {
  const { candidate } = await decide(knack, verdictId, owner, { state: "declined", approvedBy: null });
  const { observationId, methodId, targetCheckId } = candidate;
  // A check that came only with this change goes with it, so that the same shortcut is not offered again.
  await knack.store.checks.update(targetCheckId ?? "", (check) =>
    check.state === "proposed" ? { ...check, state: "retired" } : undefined,
  );
  const observation = observationId ? await knack.store.observations.get(observationId) : undefined;
  if (observation)
    await knack.outbox.post(
      idFor("msg", verdictId, "declined"),
      observation.place,
      notice(`${owner.name} declined the revision, so ${methodId} stays as it is.`),
    );
}

/** An approval waives the questions, never the checks: the candidate takes the gate again, on today's suite. */
async function recheck(knack: Workplace, asked: Verdict, { verdictId, ownerId, ownerName }: Approval): Promise<void> {
  const { store } = knack;
  const { candidate } = asked;
  const { methodId, observationId, targetCheckId } = candidate;
  const observation = observationId ? await store.observations.get(observationId) : undefined;
  const promoted = (await store.verdicts.list({ method_id: methodId, state: "promoted" })).find(
    ({ hashes, approvedBy }) => hashes.candidate === asked.hashes.candidate && approvedBy === ownerId,
  );
  const isLive = promoted && (await store.methods.get(methodId))?.currentId === versionIdOf(promoted);
  const isTakenBack =
    observation?.state === "withdrawn" || (await store.checks.get(targetCheckId ?? ""))?.state === "retired";
  let verdict = isLive ? promoted : undefined;
  if (!isLive && !isTakenBack) verdict = await submit(knack, candidate, ownerId);

  let outcome = `was not promoted. ${verdict?.reasons.join(" ") ?? "Its correction has been withdrawn or set aside."}`;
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
  await store.verdicts.put(verdictId, { ...asked, state: verdict?.state === "promoted" ? "approved" : "stale" });
}

export async function promoteApproved(knack: Workplace, approval: Approval, { isLast }: Attempt): Promise<void> {
  const asked = await knack.store.verdicts.require(approval.verdictId);
  if (asked.state !== "waiting" || asked.approvedBy !== approval.ownerId) return;
  await recheck(knack, asked, approval).catch(async (error: unknown) => {
    if (!isLast) throw error;
    // The change waits again, so that another click can take it up.
    await knack.store.verdicts.put(asked.id, { ...asked, approvedBy: null });
    const { methodId } = asked.candidate;
    const text = `I could not finish checking the change to ${methodId} that ${approval.ownerName} approved. Please approve it again.`;
    await tellOwners(knack, methodId, randomUUID(), () => notice(text, verdictActions(asked)));
    throw error;
  });
}
