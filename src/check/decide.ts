import { plural } from "../base/text.ts";
import type { Row } from "../store/library-records.ts";

/**
 * Case by case, never on average. A failure is let through only where the parent fails too, and a row that could not
 * be replayed only where the parent's could not be either. `mustPass` are the checks that the candidate comes with.
 */
export function blocks(row: Row, mustPass: Set<string>): boolean {
  if (row.after === "pass" || row.after === "skipped") return false;
  const isOwn = mustPass.has(row.checkId) && (row.aspect === "case" || row.aspect === "invariant");
  return isOwn || row.before !== row.after;
}

const ASPECT_FAULTS: Record<Exclude<Row["aspect"], "case">, string> = {
  loading: "One of its scripts does not load.",
  invariant: "It breaks an invariant.",
  disguise: "It memorises a customer: it fails with other names and amounts, or writes them down.",
  cited: "A figure does not come from the fields that it cites.",
  control: "It pushes a remainder into a figure, where it should show as unexplained.",
  parity: "As a shortcut it must give the same answers with fewer calls, and it does not.",
};

/** Reasons quote no case, so that they can be told to anyone. */
export function reasonsFor(blocking: Row[], mustPass: Set<string>): string[] {
  const [unreplayed, failed] = [
    blocking.filter(({ after }) => after === "inconclusive"),
    blocking.filter(({ after }) => after === "fail"),
  ];
  const cases = failed.filter(({ aspect }) => aspect === "case");
  const own = cases.filter(({ checkId }) => mustPass.has(checkId)).length;
  return [
    ...(own > 0 ? [`It fails ${plural(own, "check")} that it came with.`] : []),
    ...(cases.length > own ? [`It breaks ${plural(cases.length - own, "confirmed case")}.`] : []),
    ...new Set(failed.flatMap(({ aspect }) => (aspect === "case" ? [] : [ASPECT_FAULTS[aspect]]))),
    ...(unreplayed.length > 0
      ? [`${plural(unreplayed.length, "check")} could not be replayed, for want of a read.`]
      : []),
  ];
}
