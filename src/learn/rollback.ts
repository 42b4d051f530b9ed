import { idFor } from "../base/json.ts";
import { notice } from "../base/message.ts";
import { mayShow, placeKey } from "../base/task.ts";
import { replayEdition } from "../check/replay.ts";
import { type Edition, labelOf, loadEdition } from "../library/methods.ts";
import { changeSuite, setCheckState } from "../library/suite.ts";
import { caseFrom, type MethodRun } from "../observe/record.ts";
import type { Observation } from "../store/library-records.ts";
import { binds } from "../work/doubts.ts";
import type { Workplace } from "../work/workplace.ts";
import { queueLearning } from "./jobs.ts";
import { tellOwners } from "./owners.ts";
import { takeVersionBack } from "./past-answers.ts";

async function passesOnSameRecords(knack: Workplace, run: MethodRun, edition: Edition): Promise<boolean> {
  const { status, unavailable } = await replayEdition(knack, edition, await knack.store.fixtures.require(run.id));
  return status === "answered" && unavailable.length === 0;
}

/** Unlike Undo, this says nothing against the teammate's figures. They bind still, and are learned anew. */
async function learnAgain(knack: Workplace, taught: Observation, cause: string): Promise<void> {
  const { id, methodId, checkId } = taught;
  if (!checkId || !binds(taught)) return;
  await changeSuite(knack.store, methodId, async (tables) => {
    const isUndone = await tables.observations.update(id, (now) =>
      now.state === "undone" ? { ...now, state: "learning", verdictId: null } : undefined,
    );
    if (isUndone) await setCheckState(tables, checkId, "active");
  });
  await queueLearning(knack, taught, cause);
}

/** Takes back a version that broke an invariant which its parent keeps on the same records. Safe to repeat. */
export async function rollBackIfWorse(knack: Workplace, run: MethodRun, edition: Edition): Promise<void> {
  const { store, outbox } = knack;
  const { method, version } = edition;
  if (run.status !== "unconfirmed" || !version.parentId) return;
  const methodId = method.profile.id;
  const parent = await loadEdition(store, methodId, version.parentId);
  const isCurrent = method.currentId === version.id;
  const id = idFor("chk", run.id, "rollback");
  // The case is stored first. It keeps the fault from coming back, and shows after a crash that this was decided.
  if (!(await store.checks.get(id))) {
    if (!isCurrent || !(await passesOnSameRecords(knack, run, parent))) return;
    const title = `Keeps every invariant where v${edition.number} broke one`;
    const check = await caseFrom(knack, run, { id, title, expect: {}, origin: "review", by: null, state: "active" });
    await changeSuite(store, methodId, (tables) => tables.checks.put(id, check));
  }
  if (isCurrent) await takeVersionBack(knack, methodId, version.id);

  const text = `${labelOf(edition)} broke an invariant that v${parent.number} keeps on the same records, so I rolled it back. ${labelOf(parent)} is the default again.`;
  await outbox.post(idFor("msg", id), run.place, notice(text));
  await tellOwners(knack, methodId, id, (viewer) =>
    notice(
      `${text}\n${mayShow(run.audience, viewer) ? `In ${run.id}: ${run.problems.join("\n")}` : "The run was a private one."}`,
    ),
  );
  const taught = version.observationId ? await store.observations.get(version.observationId) : undefined;
  if (taught && placeKey(taught.place) !== placeKey(run.place))
    await outbox.post(idFor("msg", id, "taught"), taught.place, notice(text));
  if (taught) await learnAgain(knack, taught, id);
}
