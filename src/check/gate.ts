import { hashOf, idFor } from "../base/json.ts";
import { applyToVerdict, type Change, changeLibrary } from "../library/change.ts";
import { lastEvent } from "../library/history.ts";
import { editionOf } from "../library/methods.ts";
import { promote } from "../library/promotion.ts";
import { isGuidance } from "../library/states.ts";
import { isRule, suiteHash, withFixtures } from "../library/suite.ts";
import { type Recipe, recipeHash, toolsOf } from "../method/recipe.ts";
import type { Candidate, Row, Verdict } from "../store/library-records.ts";
import type { StoredFixture } from "../store/run-records.ts";
import type { Store, Tables } from "../store/store.ts";
import type { Workplace } from "../work/workplace.ts";
import { approvalsNeeded, changesOfStanding, remarksOn, reversalsBy, taughtWrites } from "./approvals.ts";
import { compareWithParent, NOT_COMPARED, writesBeyondNotes } from "./compare.ts";
import { conflictOf } from "./conflicts.ts";
import { casesAgainstNewKey, invariantsAgainstNewKey } from "./new-figure.ts";
import {
  caseRows,
  changedAnswers,
  endingRows,
  invariantRows,
  loadingRows,
  parityRows,
  supportingCases,
} from "./rows.ts";
import { judgeRules, ruleDisguiseRows, ruleRows, type RuleTrial } from "./rule-rows.ts";
import { namingRow, scrutinyRows } from "./scrutiny.ts";
import { suiteChangeOf } from "./suite-change.ts";
import { runTrial } from "./trial.ts";
import { lostChecks, reasonsFor, weigher, type Weight } from "./weigh.ts";

const PAST_RUNS = 20;
const RUNS_SEARCHED_FOR_STOPS = 200;
const MOST_RECHECKS = 5;

/** The runs that stopped are where a guard before a write shows, so they count for a method that writes. */
async function recentFixtures({ store, tools }: Workplace, candidate: Candidate): Promise<StoredFixture[]> {
  const { methodId, recipe, fixtureId } = candidate;
  const writes = writesBeyondNotes(recipe, tools).length > 0;
  const limit = writes ? RUNS_SEARCHED_FOR_STOPS : PAST_RUNS;
  const runs = await store.runs.list({ method_id: methodId }, { limit, newestFirst: true });
  const answered = runs.slice(0, PAST_RUNS).filter(({ report, supersedes }) => report && !supersedes);
  const stopped = writes ? runs.filter(({ report }) => !report).slice(0, PAST_RUNS) : [];
  const ids = [...answered, ...stopped].map(({ id }) => id).concat(fixtureId ?? []);
  const fixtures = await store.fixtures.getMany(ids);
  return ids.flatMap((id) => fixtures.get(id) ?? []);
}

async function rowsOf(
  rules: RuleTrial,
  candidate: Candidate,
  mustPass: Set<string>,
  weigh: (row: Row) => Weight,
): Promise<Row[]> {
  const { trial } = rules;
  const { kind, targetCheckId } = candidate;
  const isBinding = ({ checkId }: Row): boolean => kind !== "withdrawal" || checkId !== targetCheckId;
  const plain = [
    ...caseRows(trial),
    ...invariantRows(trial),
    ...ruleRows(rules),
    ...(kind === "shortcut" ? parityRows(trial) : []),
  ].filter(isBinding);
  // A first install changes nothing that a team relies on, and its own cases are enough to show that it works here.
  if (plain.some((row) => weigh(row) === "fault") || (kind === "shipped" && !trial.parent)) return plain;
  return [
    ...plain,
    ...(kind === "shipped" ? [] : [await namingRow(trial)]),
    ...(await ruleDisguiseRows(rules, mustPass)),
    ...(await scrutinyRows(trial, targetCheckId)),
  ].filter(isBinding);
}

/** The verdict whose questions an approval answers. There is none for an owner's own edit. */
async function verdictAsking(
  store: Tables,
  { methodId }: Candidate,
  candidateHash: string,
): Promise<Verdict | undefined> {
  const waiting = await store.verdicts.list({ method_id: methodId, state: "waiting" });
  return waiting.findLast(({ hashes }) => hashes.candidate === candidateHash);
}

function outcomeOf(
  faults: string[],
  unasked: string[],
  asks: string[],
  isApproved: boolean,
): Pick<Verdict, "state" | "reasons"> {
  if (faults.length > 0) return { state: "rejected", reasons: faults };
  if (unasked.length > 0)
    return { state: "stale", reasons: ["The method has changed since an owner was asked.", ...unasked] };
  return { state: asks.length > 0 && !isApproved ? "waiting" : "passed", reasons: asks };
}

/** The same candidate can come again after an undo. What was decided about it before keeps its own verdict. */
async function freeId(store: Store, id: string, state: Verdict["state"]): Promise<string> {
  const known = (await store.verdicts.get(id))?.state;
  const isRepeat = known === "rejected" || (known === "waiting" && state === "waiting");
  return !known || isRepeat ? id : freeId(store, idFor("vrd", id), state);
}

export interface GateOptions {
  /** Its proposer has a try left, so differences that it could have avoided go back to it, and not yet to a person. */
  mayRevise?: boolean;
  /** Stands in for the parent's recipe: a release that is being taught, and is no version yet. */
  onto?: Recipe;
  /** What `judge` has just said of this candidate, so that `submit` need not replay it again. */
  judged?: Verdict;
}

/** Replays a candidate beside its parent and decides. It stores nothing but late reads, and asks no model's opinion. */
export async function judge(
  knack: Workplace,
  candidate: Candidate,
  approvedBy: string | null = null,
  { mayRevise = false, onto }: GateOptions = {},
): Promise<Verdict> {
  const { store } = knack;
  const { methodId, parentId, recipe, kind, targetCheckId, upgrade } = candidate;
  const createdAt = knack.clock().toISOString();
  const method = await store.methods.get(methodId);
  const edition = method && parentId ? await editionOf(store, method, parentId) : undefined;
  const parent = edition && onto ? { ...edition, version: { ...edition.version, recipe: onto } } : edition;
  const stored = await store.checks.list({ method_id: methodId });
  const active = stored.filter(({ state }) => state === "active");
  const change = suiteChangeOf(candidate, stored, createdAt);
  const incoming = [...change.added, ...change.revived];
  const adds = incoming.map(({ check }) => check.id);
  const mustPass = new Set([...adds, ...(targetCheckId && kind !== "withdrawal" ? [targetCheckId] : [])]);
  const dropped = new Set(change.dropped.map(({ id }) => id));
  // Checks that an owner agrees to drop no longer bind. Until then they do.
  const isWaived = (id: string): boolean => kind === "edit" && approvedBy !== null && dropped.has(id);
  const binding = stored.filter(({ id, state }) => (state === "active" || id === targetCheckId) && !isWaived(id));
  const toolsInScope = [
    ...(method?.profile.scope.tools ?? []),
    ...(approvedBy || kind === "new" ? toolsOf(recipe) : []),
    ...(upgrade?.approved ? toolsOf(upgrade.release) : []),
  ];
  const hashes = {
    candidate: hashOf(candidate),
    parent: parent ? recipeHash(parent.version.recipe) : null,
    suite: suiteHash(active),
  };

  // There is nothing to learn from replaying a script that does not load, and one that never ends would cost its limit.
  const loading = await loadingRows(knack.sandbox, candidate, parent?.version.recipe, incoming);
  const loads = loading.length === 0;
  const plan = {
    parent: parent?.version.recipe,
    recipe,
    suite: loads ? [...(await withFixtures(store, binding)), ...incoming] : [],
    pastRuns: loads ? await recentFixtures(knack, candidate) : [],
    toolsInScope,
    drafts: (candidate.profile ?? method?.profile)?.customerDraft ?? false,
    audience: candidate.audience,
    targetCheckId,
    observedId: candidate.fixtureId,
    incoming: new Set(adds),
    dropped,
  };
  const first = await runTrial(knack, plan);
  // People may give up an invariant for a new figure key, so the cases are shown as they would be without it.
  const againstNewKey = invariantsAgainstNewKey(first, targetCheckId);
  const trial =
    againstNewKey.length > 0
      ? await runTrial(knack, { ...plan, dropped: new Set([...dropped, ...againstNewKey]) })
      : first;
  const contradicts = [...(candidate.contradicts ?? []), ...againstNewKey, ...casesAgainstNewKey(trial, targetCheckId)];

  // An approval covers what the owner was asked about, and nothing that has come up since.
  const asked = approvedBy ? await verdictAsking(store, candidate, hashes.candidate) : undefined;
  const unasked = changesOfStanding(candidate, parent, change).filter((ask) => asked && !asked.reasons.includes(ask));
  const barredTools = toolsOf(recipe).filter((tool) => !toolsInScope.includes(tool));
  const weigh = weigher({
    trial,
    kind,
    mustPass,
    active,
    dropped,
    contradicts,
    barredTools,
    mayOverrule: approvedBy !== null && !asked,
  });
  const rules = await judgeRules(trial);
  const replayed = loads ? await rowsOf(rules, candidate, mustPass, weigh) : loading;
  const lesson = await store.observations.get(candidate.observationId ?? "");
  const target = stored.find(({ id }) => id === targetCheckId);
  const taught = lesson?.by ? lesson.text : "";
  const comparison =
    parent && !replayed.some((row) => weigh(row) === "fault")
      ? await compareWithParent({
          rules,
          parent: parent.version.recipe,
          candidate,
          target,
          lesson: target && isRule(target) ? target.definition.words : taught,
          parentDrafts: parent.method.profile.customerDraft,
          isApproved: approvedBy !== null,
        })
      : NOT_COMPARED;
  const overrun = endingRows(trial);
  const rows = overrun.length > 0 ? overrun : replayed;
  const weighed = Object.groupBy(rows, weigh);

  const conflict = conflictOf({ ...candidate, contradicts }, lesson, lostChecks(weighed), active);
  const forOwner = [
    ...(conflict.author ? [] : conflict.asks),
    ...approvalsNeeded(candidate, parent, trial, change),
    ...(await remarksOn(store, candidate, weighed)),
    ...(await reversalsBy(knack, candidate, parent)),
    ...comparison.forOwner,
  ].filter((ask) => !upgrade?.approved?.includes(ask));
  const forTeacher = [...(conflict.author ? conflict.asks : []), ...comparison.forTeacher];
  const teacher = forOwner.length === 0 && forTeacher.length > 0 ? (conflict.author ?? lesson?.by) : undefined;
  // A teacher's approval allows nothing that only an owner may.
  if (asked?.teacher) unasked.push(...forOwner);
  unasked.push(...conflict.asks.filter((ask) => asked && !asked.reasons.includes(ask)));
  const faults = reasonsFor(weighed.fault ?? [], mustPass);
  // Guidance has no check, so a revision that nobody could see would otherwise pass for having learned it.
  if (parent && kind === "rework" && lesson && isGuidance(lesson) && faults.length === 0 && !comparison.differences)
    faults.push("It changes no answer, so it does not follow the lesson.");
  const isAllowable = mayRevise && faults.length === 0 && comparison.avoidable.length > 0;
  const asks = [...forOwner, ...forTeacher];
  const outcome = outcomeOf(isAllowable ? comparison.forTeacher : faults, unasked, asks, approvedBy !== null);

  return {
    id: await freeId(store, idFor("vrd", hashes.candidate, hashes.suite, approvedBy ?? ""), outcome.state),
    candidate,
    hashes,
    ...outcome,
    ...(isAllowable && { isAllowable }),
    teacher: teacher ? { id: teacher.id, name: teacher.name } : undefined,
    ...(conflict.checkIds.length > 0 && { conflicts: conflict.checkIds }),
    // An owner who was asked to let it write without asking has lifted the click.
    clickFor: asked ? asked.clickFor : taughtWrites(candidate, trial),
    rows: isAllowable ? [...rows, ...comparison.avoidable] : rows,
    differences: comparison.differences,
    changedAnswers: changedAnswers(trial),
    supportingCases: supportingCases(trial),
    adds,
    retires: kind === "shipped" ? lostChecks(weighed) : [...dropped],
    approvedBy,
    profileBefore: method?.profile,
    createdAt,
  };
}

/** Stores the verdict, and promotes its candidate if it passed. Resolves to undefined if it has to be judged again. */
async function settle(change: Change, judged: Verdict, mayRecheck: boolean): Promise<Verdict | undefined> {
  const { tables } = change;
  const { candidate, hashes, approvedBy } = judged;
  const asked = approvedBy ? await verdictAsking(tables, candidate, hashes.candidate) : undefined;
  let { state, reasons } = judged;
  if (state === "passed") {
    // An owner's own edit comes with their approval.
    const approval = asked && (await lastEvent(tables, asked.id, "approved"));
    const by = approval?.by ?? (approvedBy ? { id: approvedBy, name: candidate.author } : null);
    const swap = await promote({ ...change, by }, judged);
    if (swap === "promoted") return tables.verdicts.require(judged.id);
    if (swap === "suite-moved" && mayRecheck) return undefined;
    // Two processes that start together offer the same folder, and the slower one finds it promoted.
    const twin = (await tables.verdicts.list({ method_id: candidate.methodId, state: "promoted" })).at(-1);
    if (candidate.kind === "shipped" && twin?.hashes.candidate === hashes.candidate) return twin;
    [state, reasons] = ["stale", ["The method changed while this was being checked."]];
  }
  if (asked?.approvedBy) await applyToVerdict(change, asked, "overtaken", reasons);
  const event = state === "waiting" ? "asked" : state === "rejected" ? "rejected" : "overtaken";
  await applyToVerdict(change, judged, event, reasons);
  return tables.verdicts.require(judged.id);
}

/** The one way to change a method. A `stale` verdict means that the parent has moved, and the change must be proposed again. */
export async function submit(
  knack: Workplace,
  candidate: Candidate,
  approvedBy: string | null = null,
  options: GateOptions = {},
): Promise<Verdict> {
  const { methodId, kind } = candidate;
  for (let round = 1; ; round++) {
    const judged = (round === 1 && options.judged) || (await judge(knack, candidate, approvedBy, options));
    const verdict = await changeLibrary(knack, methodId, null, (change) =>
      settle(change, judged, round < MOST_RECHECKS),
    );
    if (!verdict) continue;
    knack.log.info({ verdictId: verdict.id, method: methodId, kind, state: verdict.state }, "gate decided");
    knack.watcher?.onVerdict(verdict);
    return verdict;
  }
}
