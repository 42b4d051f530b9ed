import { canonical, thoseThatHold } from "../base/json.ts";
import { TEAM } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { lastEvent } from "../library/history.ts";
import { type Edition, editionOf, lineageOf, promotionOf } from "../library/methods.ts";
import { profileAfter } from "../library/promotion.ts";
import { isOwner, widenings } from "../library/scope.ts";
import { isWrite, type Recipe, recipeHash } from "../method/recipe.ts";
import { stillStands } from "../method/report.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Candidate, StoredCheck } from "../store/library-records.ts";
import type { Store } from "../store/store.ts";
import { targetOf } from "../work/expectations.ts";
import type { Workplace } from "../work/workplace.ts";
import { writesBeyondNotes } from "./compare.ts";
import { passesCase } from "./replay.ts";
import type { SuiteChange } from "./suite-change.ts";
import type { Trial } from "./trial.ts";
import { upgradeAsks } from "./upgrade.ts";
import type { Weighed } from "./weigh.ts";

function writesOf(recipe: Recipe | undefined, tools: Toolbox): string[] {
  return (recipe?.steps ?? []).flatMap((step) => ("tool" in step && isWrite(step, tools) ? [step.tool] : []));
}

/** The writes other than notes that a lesson adds. Whoever writes a folder has chosen its writes. */
export function taughtWrites({ kind }: Candidate, { parent, recipe, context }: Trial): string[] | undefined {
  const known = parent ? writesBeyondNotes(parent, context.tools) : [];
  const added = [...new Set(writesBeyondNotes(recipe, context.tools))].filter((tool) => !known.includes(tool));
  return added.length > 0 && kind !== "edit" && kind !== "shipped" ? added : undefined;
}

function newWrites({ parent, recipe, context, subjects }: Trial): string[] {
  const [before, after] = [writesOf(parent, context.tools), writesOf(recipe, context.tools)];
  const count = (tools: string[], name: string): number => tools.filter((tool) => tool === name).length;
  const added = [...new Set(after)].filter((tool) => count(after, tool) > count(before, tool));
  if (added.length > 0) return [`It makes a new write: ${added.join(", ")}.`];
  const isRedirected = subjects.some(({ before: was, after: now }) => {
    const known = was?.evidence.writes.map((write) => canonical(targetOf(write)));
    // Any other write is compared with the parent's on every replay, and shown to the owner.
    const notes = now.evidence.writes.filter(({ tool }) => context.tools.get(tool)?.isNote);
    return was?.evidence.report && notes.some((note) => !known?.includes(canonical(targetOf(note))));
  });
  return isRedirected ? ["It writes somewhere that its parent does not."] : [];
}

function changesFigures({ subjects }: Trial): boolean {
  return subjects.some(({ before, after }) => {
    const [was, now] = [before?.evidence.report, after.evidence.report];
    return was && now && !stillStands(was, now);
  });
}

/** A replay starts from the inputs as they were read, so it cannot show what reading them otherwise would do. */
function rereadInputs({ parent, recipe }: Trial): string[] {
  return Object.entries(parent?.inputs ?? {}).flatMap(([name, { type, from }]) => {
    const now = recipe.inputs[name];
    const isNarrowed = now?.from && !(from?.every((kind) => now.from?.includes(kind)) ?? false);
    return now && (now.type !== type || isNarrowed) ? [name] : [];
  });
}

const titlesOf = (checks: StoredCheck[]): string =>
  checks.map(({ definition, audience }) => (audience === TEAM ? `"${definition.title}"` : "a private case")).join(", ");

/** What the candidate would do to the method's scope and suite as they stand now. */
export function changesOfStanding(candidate: Candidate, parent: Edition | undefined, change: SuiteChange): string[] {
  if (!parent) return [];
  const { profile } = parent.method;
  const { dropped, revived } = change;
  return [
    ...widenings(profile.scope, profileAfter(candidate, profile).scope),
    ...(candidate.kind === "edit" && dropped.length > 0
      ? [`It drops or rewrites ${plural(dropped.length, "check")}: ${titlesOf(dropped)}.`]
      : []),
    ...(revived.length > 0 ? [`It brings back ${titlesOf(revived.map(({ check }) => check))}.`] : []),
  ];
}

/** What only an owner may allow, in words for them. */
export function approvalsNeeded(
  candidate: Candidate,
  parent: Edition | undefined,
  trial: Trial,
  change: SuiteChange,
): string[] {
  const { kind } = candidate;
  const commitment = candidate.commitsCompany ? ["Its lesson offers or promises customers something."] : [];
  // Whoever puts a folder in the methods directory has chosen it, and a taught method has its teacher's scope.
  if (!parent && kind === "shipped") return [];
  if (!parent && kind === "new") {
    const writes = taughtWrites(candidate, trial);
    if (!writes) return commitment;
    return [...commitment, `It makes a new write: ${writes.join(", ")}. Each one will wait for a teammate's click.`];
  }
  if (!parent) return ["It is a new method, with tools and a scope of its own."];

  const reread = kind === "shipped" ? [] : rereadInputs(trial);
  const conditions: [boolean, string][] = [
    [parent.method.profile.approval, "The method asks for approval of every change."],
    [reread.length > 0, `It changes how ${reread.join(", ")} is read from a request, which no replay can check.`],
    [kind === "rework" && changesFigures(trial), "It was to change the way of working, and it changes figures too."],
  ];
  return [
    ...commitment,
    ...changesOfStanding(candidate, parent, change),
    ...newWrites(trial),
    ...thoseThatHold(conditions),
  ];
}

/** What the rows themselves give an owner to approve, or to know. */
export async function remarksOn(store: Store, candidate: Candidate, weighed: Weighed): Promise<string[]> {
  return [
    ...thoseThatHold([
      [
        weighed.deferred,
        "Some checks can be replayed only once it may use its new tools, and it has to pass them then.",
      ],
      [weighed.overruled, "It fails in disguise, which an owner has overruled."],
    ]),
    ...(candidate.kind === "shipped" ? await upgradeAsks(store, candidate, weighed.lost ?? []) : []),
  ];
}

/** What a person rolled back returns only if an owner says so, whatever else has led to the same change. */
export async function reversalsBy(
  knack: Workplace,
  candidate: Candidate,
  parent: Edition | undefined,
): Promise<string[]> {
  const { store, policy } = knack;
  if (!parent || candidate.kind === "shipped") return [];
  const lesson = await store.observations.get(candidate.observationId ?? "");
  if (lesson?.by && isOwner(parent.method, lesson.by, policy)) return [];
  const inUse = new Set((await lineageOf(store, parent.version)).map(({ id }) => id));
  const reversals: string[] = [];
  for (const { versionId } of parent.method.history.filter(({ versionId }) => !inUse.has(versionId))) {
    const { version, number } = await editionOf(store, parent.method, versionId);
    const rollback = await lastEvent(store, versionId, "rolled-back");
    const check = await store.checks.get((await promotionOf(store, version))?.candidate.targetCheckId ?? "");
    if (rollback?.by === null || check?.state === "active") continue;
    // A teammate who withdrew a correction may well give it again.
    const isUnprompted = !lesson?.by;
    const isSame = version.hash === recipeHash(candidate.recipe) && version.hash !== parent.version.hash;
    const isGuarded = check && (isUnprompted || check.state === "suspended");
    const isMended =
      isGuarded &&
      !(await passesCase(knack, parent, check)) &&
      (await passesCase(knack, parent, check, candidate.recipe));
    if ((isUnprompted && isSame) || isMended)
      reversals.push(`It brings back what v${number} did, which ${rollback?.by?.name ?? "a teammate"} rolled back.`);
  }
  return reversals;
}
