// What each row that does not pass means for a candidate.
import { plural } from "../base/text.ts";
import type { Candidate, Row, StoredCheck } from "../store/library-records.ts";
import { isFailing } from "./table.ts";
import type { Trial } from "./trial.ts";

/** `lost` is a check that an owner may give up, and `deferred` one that can be replayed only after their approval. */
export type Weight = "fine" | "fault" | "lost" | "deferred" | "overruled";

interface WeighingContext {
  trial: Trial;
  kind: Candidate["kind"];
  mustPass: Set<string>;
  active: StoredCheck[];
  dropped: Set<string>;
  /** The earlier checks that people may choose to give up for the candidate's lesson. */
  contradicts: string[];
  /** The candidate's tools that no late read may use yet. */
  barredTools: string[];
  mayOverrule: boolean;
}

export function weigher(context: WeighingContext): (row: Row) => Weight {
  const { trial, kind, mustPass, active, dropped, contradicts, barredTools, mayOverrule } = context;
  const taught = new Set(active.filter(({ origin }) => origin !== "folder").map(({ id }) => id));
  const isWaitingForTool = trial.subjects.some(
    ({ stored, after }) => stored.runId && after.unavailable.some((tool) => barredTools.includes(tool)),
  );
  // A folder's fixture fetches nothing, so no approval can supply what it lacks.
  const closed = new Set(
    trial.subjects.flatMap(({ stored, cases }) => (stored.runId ? [] : cases.map(({ label }) => label.checkId))),
  );

  return (row) => {
    const { checkId, aspect, after } = row;
    // Left in the suite, it would stop live answers, whatever the parent made of it.
    if (aspect === "invariant" && dropped.has(checkId) && isFailing(row)) return "lost";
    if (!blocks(row, mustPass)) return "fine";
    if (aspect === "disguise" && mayOverrule) return "overruled";
    if (after === "inconclusive" && isWaitingForTool && !closed.has(checkId)) return "deferred";
    // Old records lack a release's new reads, and the row of each case says so once.
    if (kind === "shipped" && after === "inconclusive" && aspect !== "case") return "fine";
    if (contradicts.includes(checkId)) return "lost";
    // A release may lose what the team has taught, but never a check that it ships itself.
    const isLosable =
      dropped.has(checkId) || (kind === "shipped" && (aspect === "case" || aspect === "rule") && taught.has(checkId));
    return isLosable ? "lost" : "fault";
  };
}

export type Weighed = Partial<Record<Weight, Row[]>>;

export function lostChecks({ lost = [] }: Weighed): string[] {
  return [...new Set(lost.map(({ checkId }) => checkId))];
}

/**
 * Case by case, never on average. A failure is let through only where the parent fails too, and a row that could not
 * be replayed only where the parent's could not be either. `mustPass` are the checks that the candidate comes with.
 */
function blocks(row: Row, mustPass: Set<string>): boolean {
  if (row.after === "pass" || row.after === "skipped") return false;
  const isOwn = mustPass.has(row.checkId) && ["case", "invariant", "rule"].includes(row.aspect);
  return isOwn || row.before !== row.after;
}

const ASPECT_FAULTS: Record<Exclude<Row["aspect"], "case">, string> = {
  loading: "One of its scripts does not load.",
  ending: "One of its scripts does not end within its time or memory.",
  invariant: "It breaks an invariant.",
  rule: "It does not follow a lesson on every answer that the lesson is about.",
  disguise: "It memorises a customer: it fails with other names and amounts, or writes them down.",
  cited: "A figure or finding does not come from the fields that it cites.",
  control: "It pushes a remainder into a figure, where it should show as unexplained.",
  parity: "As a shortcut it must give the same answers with fewer calls, and it does not.",
};

/** Reasons quote no case, so that they can be told to anyone. */
export function reasonsFor(blocking: Row[], mustPass: Set<string>): string[] {
  const { inconclusive: unreplayed = [], fail: failed = [] } = Object.groupBy(blocking, ({ after }) => after);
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
