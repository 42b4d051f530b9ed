import { hashOf, idFor } from "../base/json.ts";
import { plural } from "../base/text.ts";
import { type Edition, editionOf, lineageOf } from "../library/methods.ts";
import { promote } from "../library/promotion.ts";
import { suiteHash, withFixtures } from "../library/suite.ts";
import { recipeHash, toolsOf } from "../method/recipe.ts";
import type { Candidate, Row, Verdict } from "../store/library-records.ts";
import type { StoredFixture } from "../store/run-records.ts";
import type { Store } from "../store/store.ts";
import type { Workplace } from "../work/workplace.ts";
import { approvalsNeeded } from "./approvals.ts";
import { blocks, reasonsFor } from "./decide.ts";
import { caseRows, changedAnswers, invariantRows, parityRows, supportingCases } from "./rows.ts";
import { namingRow, scrutinyRows } from "./scrutiny.ts";
import { suiteChangeOf } from "./suite-change.ts";
import { holdTrial, type Trial } from "./trial.ts";

const PAST_RUNS = 20;
const MOST_RECHECKS = 5;

async function recentFixtures(store: Store, methodId: string): Promise<StoredFixture[]> {
  const runs = await store.runs.list({ method_id: methodId }, { limit: PAST_RUNS, newestFirst: true });
  const answered = runs.filter(({ report, supersedes }) => report && !supersedes).map(({ id }) => id);
  const fixtures = await store.fixtures.getMany(answered);
  return answered.flatMap((id) => fixtures.get(id) ?? []);
}

async function rowsOf(
  trial: Trial,
  { kind, targetCheckId }: Candidate,
  isExcused: (row: Row) => boolean,
): Promise<Row[]> {
  const plain = [
    ...caseRows(trial),
    ...invariantRows(trial),
    ...(kind === "shortcut" ? parityRows(trial, targetCheckId) : []),
  ];
  // A first install changes nothing that a team relies on, and its own cases are enough to show that it works here.
  if (!plain.every(isExcused) || (kind === "shipped" && !trial.parent)) return plain;
  return [...plain, ...(kind === "shipped" ? [] : [namingRow(trial)]), ...(await scrutinyRows(trial, targetCheckId))];
}

/** A lesson that left no failing check behind can be lost without any row showing it. */
async function hasUncheckedChanges(store: Store, parent: Edition | undefined): Promise<boolean> {
  const lineage = parent ? await lineageOf(store, parent.version) : [];
  const newest = lineage.find(({ kind }) => kind !== "fix" && kind !== "shortcut");
  return newest !== undefined && newest.kind !== "shipped";
}

/** Replays a candidate beside its parent and decides. It stores nothing but late reads, and asks no model's opinion. */
export async function judge(
  knack: Workplace,
  candidate: Candidate,
  approvedBy: string | null = null,
): Promise<Verdict> {
  const { store } = knack;
  const { methodId, parentId, recipe, kind, targetCheckId } = candidate;
  const createdAt = knack.clock().toISOString();
  const method = await store.methods.get(methodId);
  const parent = method && parentId ? await editionOf(store, method, parentId) : undefined;
  const stored = await store.checks.list({ method_id: methodId });
  const active = stored.filter(({ state }) => state === "active");
  const change = suiteChangeOf(candidate, stored, createdAt);
  const incoming = [...change.added, ...change.revived];
  const mustPass = new Set([...incoming.map(({ check }) => check.id), ...(targetCheckId ? [targetCheckId] : [])]);
  // Checks that an owner agrees to drop no longer bind. Until then they do.
  const waived = new Set(kind === "edit" && approvedBy ? change.dropped.map(({ id }) => id) : []);
  const binding = stored.filter(({ id, state }) => (state === "active" || id === targetCheckId) && !waived.has(id));

  const trial = await holdTrial(knack, {
    parent: parent?.version.recipe,
    recipe,
    suite: [...(await withFixtures(store, binding)), ...incoming],
    pastRuns: await recentFixtures(store, methodId),
    toolsInScope: [
      ...(method?.profile.scope.tools ?? []),
      ...(approvedBy || kind === "shipped" || kind === "new" ? toolsOf(recipe) : []),
    ],
    audience: candidate.audience,
    targetCheckId,
  });

  const dropped = new Set(change.dropped.map(({ id }) => id));
  const activeIds = new Set(active.map(({ id }) => id));
  /** An owner may let a release lose an old check, and may let an edit lose one that it drops. */
  const isLosable = ({ checkId, aspect }: Row): boolean =>
    kind === "shipped" ? activeIds.has(checkId) && (aspect === "case" || aspect === "invariant") : dropped.has(checkId);
  const rows = await rowsOf(trial, candidate, (row) => !blocks(row, mustPass) || isLosable(row));
  const blocking = rows.filter((row) => blocks(row, mustPass) && !(approvedBy && row.aspect === "disguise"));
  const lost = [...new Set(blocking.filter(isLosable).map(({ checkId }) => checkId))];
  const faults = reasonsFor(
    blocking.filter((row) => !isLosable(row)),
    mustPass,
  );
  const asks = [
    ...approvalsNeeded(candidate, parent, trial, change),
    ...(kind === "shipped" && lost.length > 0
      ? [`It would lose what ${plural(lost.length, "check")} of yours hold${lost.length === 1 ? "s" : ""}.`]
      : []),
    ...(kind === "shipped" && (await hasUncheckedChanges(store, parent))
      ? ["It would replace changes that your team made."]
      : []),
  ];

  const hashes = {
    candidate: hashOf(candidate),
    parent: parent ? recipeHash(parent.version.recipe) : null,
    suite: suiteHash(active),
  };
  return {
    id: idFor("vrd", hashes.candidate, hashes.suite, approvedBy ?? ""),
    candidate,
    hashes,
    state: faults.length > 0 ? "rejected" : asks.length > 0 && !approvedBy ? "waiting" : "passed",
    reasons: faults.length > 0 ? faults : asks,
    rows,
    changedAnswers: changedAnswers(trial),
    supportingCases: supportingCases(trial),
    adds: incoming.map(({ check }) => check.id),
    retires: kind === "shipped" ? lost : [...dropped],
    approvedBy,
    createdAt,
  };
}

/** The one way to change a method. A `stale` verdict means that the parent has moved, and the change must be proposed again. */
export async function submit(
  knack: Workplace,
  candidate: Candidate,
  approvedBy: string | null = null,
): Promise<Verdict> {
  for (let round = 1; ; round++) {
    const verdict = await judge(knack, candidate, approvedBy);
    const swap = verdict.state === "passed" ? await promote(knack.store, verdict) : undefined;
    if (swap === "suite-moved" && round < MOST_RECHECKS) continue;
    const outcome: Verdict =
      swap === undefined
        ? verdict
        : swap === "promoted"
          ? { ...verdict, state: "promoted" }
          : { ...verdict, state: "stale", reasons: ["The method changed while this was being checked."] };
    // Two processes that start together offer the same folder, and the slower one finds its own verdict promoted.
    const twin = swap === "parent-moved" ? await knack.store.verdicts.get(outcome.id) : undefined;
    if (twin?.state === "promoted") return twin;
    if (swap !== "promoted") await knack.store.verdicts.put(outcome.id, outcome);
    knack.log.info(
      { verdictId: outcome.id, method: candidate.methodId, kind: candidate.kind, state: outcome.state },
      "gate decided",
    );
    knack.watcher?.onVerdict(outcome);
    return outcome;
  }
}
