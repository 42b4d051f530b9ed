// What people decide about lessons, changes and checks. The first decision stands.
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import { canonical, thoseThatHold } from "../base/json.ts";
import { type Message, notice, type Person, TEAM } from "../base/task.ts";
import { submit } from "../check/gate.ts";
import {
  amendLesson,
  applyToCheck,
  applyToLesson,
  applyToVerdict,
  type Change,
  changeLibrary,
  queueFollowUps,
  restoreParent,
} from "../library/change.ts";
import { accessOf } from "../library/history.ts";
import { labelOf, loadEdition, promotionOf } from "../library/methods.ts";
import { isOwner } from "../library/scope.ts";
import { requireLesson } from "../library/suite.ts";
import { whySpent } from "../library/waiting.ts";
import type { Attempt, JobKind } from "../store/queue.ts";
import type { Workplace } from "../work/workplace.ts";
import { carryOnApproved } from "./upgrade.ts";

const Approval = z.object({ verdictId: z.string(), ownerId: z.string() });
export const APPROVE: JobKind<z.infer<typeof Approval>> = { name: "approve", lane: "learn", payload: Approval };

type Decision = (knack: Workplace, id: string, person: Person) => Promise<void>;

export async function requireOwner(knack: Workplace, methodId: string, person: Person): Promise<void> {
  if (!isOwner(await knack.store.methods.get(methodId), person, knack.policy))
    throw new KnackError("refused", `Only an owner of ${methodId} can do that.`);
}

async function refusal(change: Change, opening: string, name: string, target: string): Promise<KnackError> {
  const why = await whySpent(change.tables, { name, target });
  return new KnackError("refused", why ? `${opening} ${why}` : opening);
}

function decideChange(event: "approved" | "declined", { narrowsOthers = false } = {}): Decision {
  return async (knack, id, person) => {
    const { candidate, teacher } = await knack.store.verdicts.require(id);
    const { methodId } = candidate;
    if (teacher?.id !== person.id) await requireOwner(knack, methodId, person);
    await changeLibrary(knack, methodId, person, async (change) => {
      const verdict = await change.tables.verdicts.require(id);
      if (verdict.conflicts) await amendLesson(change, candidate.observationId ?? "", { narrowsOthers });
      if (await applyToVerdict(change, verdict, event)) return;
      const opening = verdict.state === "stale" ? "Not promoted." : "That change has been decided already.";
      throw await refusal(change, opening, "approve", id);
    });
  };
}

/** One button stands for all the methods of a release. Any that was decided by itself meanwhile stays so. */
function forEachOpen(decide: Decision): Decision {
  return async (knack, target, person) => {
    const ids = target.split(":");
    const spent = await Promise.all(ids.map((id) => whySpent(knack.store, { name: "approve", target: id })));
    const open = ids.filter((_, at) => !spent[at]);
    // With none open, the first is refused with its reason.
    for (const id of open.length > 0 ? open : ids) await decide(knack, id, person);
  };
}

export const approve: Decision = forEachOpen(decideChange("approved"));
/** Approves a change whose lesson conflicts with earlier rules, which then stand wherever the new one does not apply. */
export const narrow: Decision = decideChange("approved", { narrowsOthers: true });
export const decline: Decision = forEachOpen(decideChange("declined"));

/** An approval waives the questions, never the checks: the candidate takes the gate again, on today's suite. */
export async function promoteApproved(
  knack: Workplace,
  { verdictId, ownerId }: z.infer<typeof Approval>,
  { isLast }: Attempt,
): Promise<void> {
  const verdict = await knack.store.verdicts.require(verdictId);
  const { state, approvedBy, candidate } = verdict;
  if (state !== "waiting" || approvedBy !== ownerId) return queueFollowUps(knack.store, candidate.methodId);
  try {
    await (candidate.upgrade ? carryOnApproved(knack, verdict, candidate.upgrade) : submit(knack, candidate, ownerId));
  } catch (error) {
    // The change waits again, so that another click can take it up.
    if (isLast)
      await changeLibrary(knack, candidate.methodId, null, async (change) =>
        applyToVerdict(change, await change.tables.verdicts.require(verdictId), "approval-stalled"),
      );
    throw error;
  }
}

function decideHeld(event: "agreed" | "dismissed"): Decision {
  return async (knack, id, owner) => {
    const { methodId } = await knack.store.observations.require(id);
    await requireOwner(knack, methodId, owner);
    await changeLibrary(knack, methodId, owner, async (change) => {
      if (!(await applyToLesson(change, await change.tables.observations.require(id), event)))
        throw await refusal(change, "That correction is no longer waiting.", "agree", id);
    });
  };
}

export const agree: Decision = decideHeld("agreed");
export const dismiss: Decision = decideHeld("dismissed");

/** Lets the owners read a contradicted correction that was made in private, with the records against it. */
export async function share(knack: Workplace, id: string, person: Person): Promise<void> {
  const { methodId, by } = await knack.store.observations.require(id);
  if (by?.id !== person.id) throw new KnackError("refused", `Only ${by?.name} can share that correction.`);
  await changeLibrary(knack, methodId, person, async (change) => {
    const lesson = await change.tables.observations.require(id);
    if (lesson.isShared || !(await applyToLesson(change, { ...lesson, isShared: true }, "shared")))
      throw await refusal(change, "There is nothing to share.", "share", id);
  });
}

/** Takes back a lesson, with what narrowed it. Later lessons stay. */
export async function withdraw(knack: Workplace, id: string, person: Person): Promise<void> {
  const { by, methodId, audience, checkId } = await requireLesson(knack.store, id);
  const teacher = audience === TEAM && by ? by.name : "its teacher";
  if (by?.id !== person.id && !isOwner(await knack.store.methods.get(methodId), person, knack.policy))
    throw new KnackError("refused", `Only ${by ? `${teacher} or ` : ""}an owner can withdraw that lesson.`);
  await changeLibrary(knack, methodId, person, async (change) => {
    const { observations } = change.tables;
    if (!(await applyToLesson(change, await observations.require(id), "withdrawn")))
      throw await refusal(change, "That lesson has been withdrawn or replaced already.", "withdraw", id);
    for (const other of await observations.list({ method_id: methodId }))
      if (other.narrows === checkId) await applyToLesson(change, other, "replaced");
  });
}

/** Resolves to what to tell the person. The thread that taught the version is told too. */
export async function undo(knack: Workplace, versionId: string, person: Person): Promise<Message> {
  const { methodId, parentId } = await knack.store.versions.require(versionId);
  return changeLibrary(knack, methodId, person, async (change) => {
    const spent = await whySpent(change.tables, { name: "undo", target: versionId });
    if (spent) throw new KnackError("refused", spent);
    const undone = await loadEdition(change.tables, methodId);
    if (!parentId) throw new KnackError("refused", `${labelOf(undone)} is the first version.`);
    const restored = await loadEdition(change.tables, methodId, parentId);
    const verdict = await promotionOf(change.tables, undone.version);
    const scopeBefore = verdict?.profileBefore && accessOf({ profile: verdict.profileBefore });
    const sentences = thoseThatHold([
      [true, `${person.name} undid ${labelOf(undone)}, so ${labelOf(restored)} is the default again.`],
      [
        verdict?.candidate.targetCheckId ?? verdict?.adds[0],
        "The check behind the change is suspended until an owner brings it back.",
      ],
      [
        scopeBefore && canonical(scopeBefore) !== canonical(accessOf(undone.method)),
        "The scope stays as it is. An owner can restore the earlier one from the method's history.",
      ],
    ]);
    const message = notice(sentences.join(" "));
    await restoreParent(change, { message });
    return message;
  });
}

function decideCheck(event: "check-retired" | "check-restored", otherwise: string): Decision {
  return async (knack, id, owner) => {
    const check = await knack.store.checks.require(id);
    await requireOwner(knack, check.methodId, owner);
    if (!(await changeLibrary(knack, check.methodId, owner, (change) => applyToCheck(change, check, event))))
      throw new KnackError("refused", otherwise);
  };
}

export const retireCheck: Decision = decideCheck(
  "check-retired",
  "That check does not bind, so there is nothing to retire.",
);
/** Its lesson is learned again, unless the current version passes it. */
export const restoreCheck: Decision = decideCheck("check-restored", "That check has not been set aside.");
