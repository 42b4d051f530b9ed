import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import type { Person } from "../base/task.ts";
import { activeChecks } from "../library/suite.ts";
import type { Expectations } from "../method/checks.ts";
import { sumsByKey } from "../method/report.ts";
import { describeFigures } from "../observe/figures.ts";
import { caseFrom, type MethodRun, recordObservation } from "../observe/record.ts";
import type { Run } from "../store/run-records.ts";
import { refuseIfShownWrong } from "../work/doubts.ts";
import { targetOf } from "../work/expectations.ts";
import type { Workplace } from "../work/workplace.ts";
import { bindCheck, otherPeoplesRivals } from "./correct.ts";
import { queueLearning } from "./jobs.ts";
import { asMethodRun } from "./pupil.ts";
import { setStanding } from "./reissue.ts";

/** Sums and the targets of writes, never wording. A remainder is left free, so that a later version may explain it. */
function confirmedExpectations({ report, writes }: Pick<MethodRun, "report" | "writes">): Expectations {
  return {
    figures: sumsByKey(report),
    ...(report.unexplained === 0 && { noOtherFigures: true, unexplained: 0 }),
    ...(report.total && { total: report.total.amount }),
    writes: writes.map(targetOf),
  };
}

export function confirmedCase(run: MethodRun): { title: string; expect: Expectations } {
  const title = `Confirmed: ${describeFigures(sumsByKey(run.report), run.report)}`;
  return { title, expect: confirmedExpectations(run) };
}

export function whyNotConfirmable({ status, standing, supersededBy, attributedTo }: Run): string | undefined {
  if (supersededBy) return "A newer answer replaces that one.";
  if (standing === "disputed") return "That answer is disputed. Its correction has to be withdrawn or dismissed first.";
  if (attributedTo) return `Those are ${attributedTo}'s figures, and they are a check already.`;
  return status === "answered" ? undefined : "That run has no answer to confirm.";
}

/** "Looks right": the run becomes a case that every later version must pass. */
export async function confirmRun(knack: Workplace, answer: Run, by: Person): Promise<void> {
  const refusal = whyNotConfirmable(answer);
  const run = await asMethodRun(knack.store, answer);
  if (refusal || !run) throw new KnackError("refused", refusal ?? "No method gave that answer.");
  await refuseIfShownWrong(knack, run);
  if (run.standing === "confirmed") return;
  if (!(await knack.store.fixtures.get(run.id))) throw new KnackError("refused", "That run's records have expired.");
  const { title, expect } = confirmedCase(run);
  const plan = { id: idFor("chk", run.id, "confirmed"), title, expect, by };
  const check = await caseFrom(knack, run, { ...plan, origin: "confirmation", state: "active" });
  const [rival] = await otherPeoplesRivals(knack, check);
  if (rival) throw new KnackError("refused", `${rival} An owner can retire that case.`);

  const isNewGround = !(await activeChecks(knack.store, run.method.id)).some(
    ({ subjects, definition }) =>
      definition.expect.figures && subjects.some((subject) => check.subjects.includes(subject)),
  );
  await bindCheck(knack, check);
  await knack.store.methods.update(run.method.id, (method) => ({
    ...method,
    history: method.history.map((entry) =>
      entry.versionId === run.method.versionId
        ? { ...entry, isConfirmed: true, supportingCases: entry.supportingCases + Number(isNewGround) }
        : entry,
    ),
  }));
  if (run.draft) {
    const sighting = { id: idFor("obs", check.id), kind: "confirmation", text: title, by, state: "learning" } as const;
    await queueLearning(knack, await recordObservation(knack, run, sighting, check));
  }
  await setStanding(knack, run.id, "confirmed");
}
