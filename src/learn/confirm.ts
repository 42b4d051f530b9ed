import { KnackError } from "../base/errors.ts";
import { idFor } from "../base/json.ts";
import type { Person } from "../base/task.ts";
import { applyToCheck, changeLibrary } from "../library/change.ts";
import { activeChecks, expectationsIn } from "../library/suite.ts";
import { bindsValues, type Expectations, type Read } from "../method/checks.ts";
import { findingsByKey } from "../method/findings.ts";
import { type Report, sumsByKey } from "../method/report.ts";
import { type Declared, describeValues, valuesOf } from "../observe/figures.ts";
import { caseFrom, type MethodRun, recordObservation } from "../observe/record.ts";
import type { StoredCheck } from "../store/library-records.ts";
import type { Run } from "../store/run-records.ts";
import type { Tables } from "../store/store.ts";
import { refreshAnswer } from "../work/answer.ts";
import { targetOf } from "../work/expectations.ts";
import { recipeBehind } from "../work/run-method.ts";
import { confirmationIdOf, standingOf } from "../work/standing.ts";
import type { Workplace } from "../work/workplace.ts";
import { otherPeoplesRivals } from "./correct.ts";
import { asMethodRun } from "./teach.ts";

const BOUND = "Thank you. I have kept that answer as a check.";
const NOTHING_BOUND = "Thank you. That answer has no figure or finding, so what it says is not checked.";

/** Sums and findings, never wording. A remainder is left free, so that a later version may explain it. */
function confirmedValues(report: Report, { figures, findings }: Declared): Expectations {
  const found = findingsByKey(report);
  const hasAmounts = Object.keys(figures).length > 0 || report.total !== null;
  const keys = Object.keys(findings ?? {});
  return {
    ...(hasAmounts && { figures: sumsByKey(report) }),
    ...(hasAmounts && report.unexplained === 0 && { noOtherFigures: true, unexplained: 0 }),
    ...(report.total && { total: report.total.amount }),
    ...(keys.length > 0 && { findings: Object.fromEntries(keys.map((key) => [key, found[key] ?? null])) }),
  };
}

/** An answer that is all words has only its look-ups and writes to bind, and the title says so. */
export function confirmedCase(
  run: MethodRun,
  recipe: Declared,
  reads: Read[],
): { title: string; expect: Expectations } {
  const values = confirmedValues(run.report, recipe);
  const writes = run.writes.map(targetOf);
  if (bindsValues(values))
    return {
      title: `Confirmed: ${describeValues(valuesOf(run.report), run.report, recipe)}`,
      expect: { ...values, writes },
    };
  const required = [...new Set(reads.map(({ tool }) => tool))];
  const made = [...required, ...writes.map(({ tool }) => tool)].join(", ");
  return { title: `Confirmed: it calls ${made}. What it says is not checked`, expect: { calls: { required }, writes } };
}

/** Only a case on new records makes a version less provisional. */
async function countSupport(
  tables: Tables,
  { method: { id, versionId } }: MethodRun,
  check: StoredCheck,
): Promise<void> {
  const isNewGround = !(await activeChecks(tables, id)).some(
    (other) => bindsValues(expectationsIn(other)) && other.subjects.some((subject) => check.subjects.includes(subject)),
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

/** "Looks right": the run becomes a case that every later version must pass. Resolves to the receipt. */
export async function confirmRun(knack: Workplace, answer: Run, by: Person): Promise<string> {
  const run = await asMethodRun(knack.store, answer);
  const recipe = await recipeBehind(knack.store, answer);
  if (!run || !recipe) throw new KnackError("refused", "That run has no answer to confirm.");
  const stored = await knack.store.fixtures.get(run.id);
  const { title, expect } = confirmedCase(run, recipe, stored?.fixture.reads ?? []);
  // A new method needs its first case. For any other, look-ups alone would only stand in the way of a better route.
  const isWorthACase = bindsValues(expect) || run.writes.length > 0 || run.draft !== undefined;
  const check = await caseFrom(knack, run, {
    id: confirmationIdOf(run),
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
    if (!stored) throw new KnackError("refused", "That run's records have expired.");
    const [rival] = await otherPeoplesRivals(tables, check);
    if (rival) throw new KnackError("refused", `${rival} An owner can retire that case.`);

    if (bindsValues(expect)) await countSupport(tables, run, check);
    await tables.runs.put(run.id, { ...now, standing: "confirmed" });
    if (run.draft)
      await recordObservation(change, run, {
        id: idFor("obs", check.id),
        kind: "confirmation",
        text: title,
        by,
        check,
      });
    else if (isWorthACase) await applyToCheck(change, check, "check-added");
  });
  await refreshAnswer(knack, run.id);
  return bindsValues(expect) ? BOUND : NOTHING_BOUND;
}
