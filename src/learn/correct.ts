import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import { type Block, notice } from "../base/message.ts";
import { mayShow, type Task } from "../base/task.ts";
import { changeSuite, setCheckState } from "../library/suite.ts";
import type { Expectations } from "../method/checks.ts";
import { formatAmount, haveSameFigures, type Sums } from "../method/report.ts";
import { type Contradiction, contradictionOf } from "../observe/contradiction.ts";
import { describeFigures, expectationsFor, withFigures } from "../observe/figures.ts";
import { caseFrom, checkIdFor, type MethodRun, recordObservation, rivalsOf } from "../observe/record.ts";
import type { Observation, StoredCheck } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import { shownWrongBy } from "../work/doubts.ts";
import { latestOf, predecessorsOf } from "../work/run-method.ts";
import type { Workplace } from "../work/workplace.ts";
import { queueLearning } from "./jobs.ts";
import { replaceOwnLessons } from "./own-lessons.ts";
import { tellOwners } from "./owners.ts";
import { asMethodRun } from "./pupil.ts";
import { release, setStanding } from "./reissue.ts";

const observationIdOf = (reply: Task): string => idFor("obs", reply.id);

/** The newest answer that is Knack's own work, which is what a correction is held against. */
export async function ownAnswer(knack: Workplace, run: Run): Promise<MethodRun> {
  const latest = await latestOf(knack.store, run);
  const found = [latest, ...(await predecessorsOf(knack.store, latest))].find(({ attributedTo }) => !attributedTo);
  const own = found && (await asMethodRun(knack.store, found));
  if (!own) throw new KnackError("refused", "That run gave no figures, so there are none to correct.");
  if (!(await knack.store.fixtures.get(own.id)))
    throw new KnackError("refused", "That run's records have expired. Ask again, and correct the new answer.");
  return own;
}

/** Makes a check bind, and retires those that it contradicts. */
export async function bindCheck(knack: Workplace, check: StoredCheck): Promise<void> {
  const rivals = await rivalsOf(knack.store, check);
  await changeSuite(knack.store, check.methodId, async (tables) => {
    await tables.checks.put(check.id, { ...check, state: "active" });
    for (const { id } of rivals) await setCheckState(tables, id, "retired");
    for (const other of rivals.length > 0 ? await tables.observations.list({ method_id: check.methodId }) : []) {
      if (rivals.some(({ id }) => id === other.checkId))
        await tables.observations.put(other.id, { ...other, state: "withdrawn" });
    }
  });
}

/** A teammate may overrule themselves and Knack's own review, but not each other. */
export async function otherPeoplesRivals(knack: Workplace, check: StoredCheck): Promise<string[]> {
  const rivals = (await rivalsOf(knack.store, check)).filter(({ author }) => author && author.id !== check.author?.id);
  return rivals.map(
    ({ definition, audience }) =>
      `It contradicts ${mayShow(audience, check.audience) ? `the case "${definition.title}"` : "a private case"}.`,
  );
}

export async function holdForOwner(
  knack: Workplace,
  observation: Observation,
  { reasons, records }: Contradiction,
): Promise<void> {
  const { id, methodId, by, place, audience, text } = observation;
  const why: Block[] = [
    { kind: "list", title: "What speaks against it", items: reasons },
    ...(records.length > 0 ? [{ kind: "list", title: "The records", items: records } satisfies Block] : []),
  ];
  await knack.outbox.post(idFor("msg", id, "held"), place, {
    kind: "notice",
    blocks: [
      { kind: "text", text: `${by?.name}'s correction does not square with what I have.`, isStrong: true },
      ...why,
      { kind: "text", text: "It binds only if an owner agrees. You can also send new figures, or withdraw it." },
      { kind: "footnote", text: id },
    ],
    actions: [{ name: "withdraw", target: id, label: "Withdraw" }],
  });
  await tellOwners(knack, methodId, id, (viewer) => ({
    kind: "approval",
    blocks: [
      {
        kind: "text",
        text: `${by?.name} corrected an answer of ${methodId}, and the correction is contradicted. Should it bind?`,
        isStrong: true,
      },
      ...(mayShow(audience, viewer)
        ? [{ kind: "text", text } satisfies Block, ...why]
        : notice("It was made in private, so ask them about it.").blocks),
    ],
    actions: [
      { name: "agree", target: id, label: "Agree" },
      { name: "dismiss", target: id, label: "Dismiss", style: "danger" },
    ],
  }));
}

async function dropEarlierHeld(knack: Workplace, { id, runId, by }: Observation): Promise<void> {
  for (const other of await knack.store.observations.list({ run_id: runId, state: "held" })) {
    if (other.id !== id && other.by?.id === by?.id)
      await knack.store.observations.put(other.id, { ...other, state: "withdrawn" });
  }
}

/** Turns a teammate's figures into a case, says how they were read, and goes on without waiting. Safe to repeat. */
export async function correctFigures(
  knack: Workplace,
  reply: Task,
  run: Run,
  figures: Sums,
  isOwnersWord: boolean = false,
): Promise<void> {
  const id = observationIdOf(reply);
  const known = await knack.store.observations.get(id);
  if (known && known.state !== "learning" && known.state !== "held") return;
  const own = await ownAnswer(knack, run);
  const latest = await latestOf(knack.store, own);
  const { asker: by, place, text } = reply;
  const expect = expectationsFor(figures, own.report);
  const whole =
    expect.total === undefined
      ? ""
      : `, exactly ${formatAmount(expect.total, own.report.total?.currency ?? null)} in all`;
  const read = `${describeFigures(figures, own.report)}${whole}`;
  const check = await caseFrom(knack, own, {
    id: checkIdFor(id),
    title: `Corrected: ${read}`,
    expect,
    origin: "correction",
    by,
    state: "proposed",
  });

  // Standing by an answer that a later version has changed is a correction of that version.
  const isNoChange =
    own.status === "answered" &&
    !(await shownWrongBy(knack, own)) &&
    haveSameFigures(withFigures(own.report, figures, {}), own.report);
  const against = isNoChange || isOwnersWord ? undefined : await contradictionOf(knack, own, figures);
  const reasons = isOwnersWord ? [] : [...(against?.reasons ?? []), ...(await otherPeoplesRivals(knack, check))];
  const state = reasons.length > 0 ? "held" : "learning";
  const observation = await recordObservation(
    knack,
    own,
    { id, kind: "correction", text, by, place, state, agreedBy: isOwnersWord ? by.id : null },
    check,
  );
  await dropEarlierHeld(knack, observation);
  if (!isNoChange) await setStanding(knack, latest.id, "disputed");
  if (reasons.length > 0) return holdForOwner(knack, observation, { reasons, records: against?.records ?? [] });

  await bindCheck(knack, check);
  const withdraw = [{ name: "withdraw", target: id, label: "Withdraw" }];
  const next = isNoChange
    ? "Those are my figures too, and I have kept them as a check."
    : "That is now a check, and I am looking for a revision that passes it.";
  await knack.outbox.post(
    idFor("msg", id, "read"),
    place,
    notice(`I read ${by.name}'s correction as: ${read}. ${next}`, withdraw),
  );
  if (!isNoChange || own.draft) return queueLearning(knack, observation);
  await release(knack, observation);
  await knack.store.observations.put(id, { ...observation, state: "learned" });
}

/** A lesson about how the work is done. It binds no figures, since nobody has confirmed them. */
export async function correctWorking(
  knack: Workplace,
  reply: Task,
  run: Run,
  lesson: string,
  expect: Expectations,
): Promise<void> {
  const id = observationIdOf(reply);
  const own = await ownAnswer(knack, run);
  const { asker: by, place, text } = reply;
  const check = await caseFrom(knack, own, {
    id: checkIdFor(id),
    title: `Taught: ${lesson}`,
    expect: { status: "answered", ...expect },
    origin: "correction",
    by,
    state: "proposed",
  });
  const observation = await recordObservation(
    knack,
    own,
    { id, kind: "working", text, by, place, state: "learning" },
    check,
  );
  await replaceOwnLessons(knack, observation);
  const said = `I read that as a lesson for ${own.method.id}: ${lesson}\nI am looking for a revision that follows it.`;
  await knack.outbox.post(
    idFor("msg", id, "read"),
    place,
    notice(said, [{ name: "withdraw", target: id, label: "Withdraw" }]),
  );
  await queueLearning(knack, observation);
}
