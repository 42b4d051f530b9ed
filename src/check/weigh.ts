// What each row that does not pass means for a candidate.
import type { Candidate, Row, StoredCheck } from "../store/library-records.ts";
import { blocks } from "./decide.ts";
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
  /** The candidate's tools that no late read may use yet. */
  barredTools: string[];
  mayOverrule: boolean;
}

export function weigher({
  trial,
  kind,
  mustPass,
  active,
  dropped,
  barredTools,
  mayOverrule,
}: WeighingContext): (row: Row) => Weight {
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
    // A release may lose what the team has taught, but never a check that it ships itself.
    const isLosable = dropped.has(checkId) || (kind === "shipped" && aspect === "case" && taught.has(checkId));
    return isLosable ? "lost" : "fault";
  };
}

export type Weighed = Partial<Record<Weight, Row[]>>;

export function lostChecks({ lost = [] }: Weighed): string[] {
  return [...new Set(lost.map(({ checkId }) => checkId))];
}
