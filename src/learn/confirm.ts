import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import type { Person } from "../base/task.ts";
import { applyToCheck, changeLibrary } from "../library/change.ts";
import { activeChecks, expectationsIn } from "../library/suite.ts";
import type { Expectations } from "../method/checks.ts";
import { sumsByKey } from "../method/report.ts";
import { describeFigures } from "../observe/figures.ts";
import { caseFrom, type MethodRun, recordObservation } from "../observe/record.ts";
import type { StoredCheck } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";
import { refreshAnswer } from "../work/answer.ts";
import { targetOf } from "../work/expectations.ts";
import { standingOf } from "../work/standing.ts";
import type { Workplace } from "../work/workplace.ts";
import { otherPeoplesRivals } from "./correct.ts";
import { asMethodRun } from "./teach.ts";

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

/** Only a case on new records makes a version less provisional. */
async function countSupport(
  tables: Tables,
  { method: { id, versionId } }: MethodRun,
  check: StoredCheck,
): Promise<void> {
  const isNewGround = !(await activeChecks(tables, id)).some(
    (other) => expectationsIn(other).figures && other.subjects.some((subject) => check.subjects.includes(subject)),
  );
  await tables.methods.update(id, (method) => ({
    ...method,
    history: method.history.map((entry) =>
      entry.versionId === versionId
        ? { ...entry, isConfirmed: true, supportingCases: entry.supportingCases + Number(isNewGround) }
        : entry,
    ),
  }));
}

/** "Looks right": the run becomes a case that every later version must pass. */
export async function confirmRun(knack: Workplace, answer: Run, by: Person): Promise<void> {
  const run = await asMethodRun(knack.store, answer);
  if (!run) throw new KnackError("refused", "That run has no answer to confirm.");
  const { title, expect } = confirmedCase(run);
  const check = await caseFrom(knack, run, {
    id: idFor("chk", run.id, "confirmed"),
    title,
    expect,
    by,
    origin: "confirmation",
  });
  await changeLibrary(knack, run.method.id, by, async (change) => {
    const { tables } = change;
    const now = await tables.runs.require(run.id);
    const { whyNotConfirm } = await standingOf(tables, now);
    if (whyNotConfirm) throw new KnackError("refused", whyNotConfirm);
    if (now.standing === "confirmed") return;
    if (!(await tables.fixtures.get(run.id))) throw new KnackError("refused", "That run's records have expired.");
    const [rival] = await otherPeoplesRivals(tables, check);
    if (rival) throw new KnackError("refused", `${rival} An owner can retire that case.`);

    await countSupport(tables, run, check);
    await tables.runs.put(run.id, { ...now, standing: "confirmed" });
    if (run.draft)
      await recordObservation(change, run, {
        id: idFor("obs", check.id),
        kind: "confirmation",
        text: title,
        by,
        check,
      });
    else await applyToCheck(change, check, "check-added");
  });
  await refreshAnswer(knack, run.id);
}
