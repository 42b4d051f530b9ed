// What owners decide about whole methods: opening, retiring and merging them.
import { KnackError } from "../base/errors.ts";
import { canonical, idFor, type JsonObject } from "../base/json.ts";
import { type Audience, mayShow, type Person, TEAM } from "../base/task.ts";
import { plural } from "../base/text.ts";
import { writesBeyondNotes } from "../check/compare.ts";
import { replayEdition, evaluateCase } from "../check/replay.ts";
import { requireOwner } from "../learn/decisions.ts";
import { addChecks, type Change, changeLibrary, overtakeWaiting, queueFollowUps } from "../library/change.ts";
import { recordMethodChange } from "../library/history.ts";
import { type Edition, loadEdition, requireMethod } from "../library/methods.ts";
import { INTERCOM } from "../library/scope.ts";
import { activeChecks, type SuiteEntry, withFixtures } from "../library/suite.ts";
import type { Scope } from "../method/profile.ts";
import { type Sums, sumsByKey } from "../method/report.ts";
import type { Method } from "../store/library-records.ts";
import type { StoredFixture } from "../store/run-records.ts";
import { inputsIn, routingProfile, withoutNulls } from "../work/route.ts";
import type { Workplace } from "../work/workplace.ts";

/** `edit` gets the method as it is in the transaction, and its changes join the history. */
export async function changeMethod(
  change: Change,
  edit: (method: Method) => Method,
  audience?: Audience,
): Promise<Method> {
  const before = await requireMethod(change.tables, change.methodId);
  const after = edit(before);
  await change.tables.methods.put(change.methodId, after);
  await recordMethodChange(change, before, after, audience);
  // A folder that waits for approval carries the old scope, and would bring it back.
  if (canonical(before.profile) !== canonical(after.profile))
    await overtakeWaiting(
      change,
      "The scope changed while this was waiting, so it has to be proposed again.",
      ({ candidate }) => candidate.profile !== null,
    );
  return after;
}

async function changeAsOwner(
  knack: Workplace,
  id: string,
  owner: Person,
  edit: (method: Method) => Method,
): Promise<void> {
  await requireMethod(knack.store, id);
  await requireOwner(knack, id, owner);
  await changeLibrary(knack, id, owner, (change) => changeMethod(change, edit));
}

const withScope = ({ profile }: Method, scope: Partial<Scope>): Method["profile"] => ({
  ...profile,
  scope: { ...profile.scope, ...scope },
});

/** Lifts the limits on where it works. Its private cases keep their audience, and its private requests are dropped. */
export function widenMethod(knack: Workplace, id: string, owner: Person): Promise<void> {
  return changeAsOwner(knack, id, owner, (method) => ({
    ...method,
    profile: withScope(method, { channels: [], intercomTeams: [] }),
    taughtRouting: method.audience === TEAM ? method.taughtRouting : { examples: [], declines: [] },
    audience: TEAM,
  }));
}

/** Nothing is deleted: its versions, checks and runs stay. */
export function retireMethod(knack: Workplace, id: string, owner: Person): Promise<void> {
  return changeAsOwner(knack, id, owner, (method) => ({ ...method, isRetired: true }));
}

export function reinstateMethod(knack: Workplace, id: string, owner: Person): Promise<void> {
  return changeAsOwner(knack, id, owner, (method) => ({ ...method, isRetired: false }));
}

export function liftClick(knack: Workplace, id: string, owner: Person): Promise<void> {
  return changeAsOwner(knack, id, owner, (method) => ({ ...method, clickFor: undefined }));
}

/** For every write of the current version but its notes. */
export async function requireClick(knack: Workplace, id: string, owner: Person): Promise<void> {
  const clickFor = [...new Set(writesBeyondNotes((await loadEdition(knack.store, id)).version.recipe, knack.tools))];
  if (clickFor.length === 0) throw new KnackError("refused", `${id} writes nothing but notes.`);
  await changeAsOwner(knack, id, owner, (method) => ({ ...method, clickFor }));
}

/** The other method names its inputs in its own way, so they are read from the request again where that is kept. */
async function inputsFor({ store }: Workplace, into: Edition, { runId, fixture }: StoredFixture): Promise<JsonObject> {
  const run = runId ? await store.runs.get(runId) : undefined;
  const task = run && (await store.tasks.get(run.taskId));
  const shared = Object.entries(fixture.inputs).filter(([name]) => Object.hasOwn(into.version.recipe.inputs, name));
  return { ...(task && withoutNulls(inputsIn(task, into))), ...Object.fromEntries(shared) };
}

const amountsIn = (sums: Sums): string =>
  Object.values(sums)
    .filter((amount) => amount !== 0)
    .sort((a, b) => a - b)
    .join();

/** Resolves to the case as the other method would hold it, to "met" if it gives the amounts under other keys, or to "unmet". */
async function moveCase(
  knack: Workplace,
  into: Edition,
  { check, fixture }: SuiteEntry,
): Promise<SuiteEntry | "met" | "unmet"> {
  if (!fixture || check.definition.kind !== "case") return "met";
  const { profile } = into.method;
  const { recipe } = into.version;
  const { calls: _calls, assert: _assert, ...expect } = check.definition.expect;
  const id = idFor("chk", profile.id, check.id);
  const records = {
    ...fixture.fixture,
    inputs: await inputsFor(knack, into, fixture),
    reads: [...fixture.fixture.reads],
  };
  const stored = { id, runId: fixture.runId, fixture: records };
  const replayed = await replayEdition(knack, into, stored);
  const definition = { ...check.definition, expect, fixtureId: id };
  if (evaluateCase(expect, replayed).outcome === "pass")
    return { check: { ...check, id, methodId: profile.id, definition }, fixture: stored };

  const { report } = replayed.evidence;
  const hasOwnKeys = Object.keys(expect.figures ?? {}).some((key) => !Object.hasOwn(recipe.figures, key));
  const isSame =
    report && replayed.status === "answered" && amountsIn(sumsByKey(report)) === amountsIn(expect.figures ?? {});
  return hasOwnKeys && isSame && !expect.findings ? "met" : "unmet";
}

const isEverywhere = ({ channels, intercomTeams }: Scope): boolean => channels.length + intercomTeams.length === 0;

/** An empty list can mean "all", and adding to such a list would narrow it. */
function placesOfBoth(kept: Scope, other: Scope): Partial<Scope> {
  if (isEverywhere(kept)) return {};
  const isAllOfSlack = kept.channels.length === 0 && kept.userGroups.length > 0;
  const isAllOfIntercom = [kept, other].some(
    ({ channels, intercomTeams }) => channels.includes(INTERCOM) && intercomTeams.length === 0,
  );
  return {
    channels: isAllOfSlack ? [] : [...new Set([...kept.channels, ...other.channels])],
    intercomTeams: isAllOfIntercom ? [] : [...new Set([...kept.intercomTeams, ...other.intercomTeams])],
  };
}

/** Retires one method, and hands its requests, channels and cases to another, which must give the same figures. */
export async function mergeMethods(knack: Workplace, fromId: string, intoId: string, owner: Person): Promise<void> {
  const { store } = knack;
  const [from, into] = [await requireMethod(store, fromId), await loadEdition(store, intoId)];
  for (const id of [fromId, intoId]) await requireOwner(knack, id, owner);
  const refusal = (why: string): KnackError =>
    new KnackError("refused", `I did not merge ${fromId} into ${intoId}: ${why}`);
  if (fromId === intoId) throw refusal("they are one method.");
  if (from.isRetired || into.method.isRetired) throw refusal(`${from.isRetired ? fromId : intoId} is retired.`);
  if (!mayShow(into.method.audience, from.audience)) throw refusal(`${intoId} is private. Open it to the team first.`);
  if (isEverywhere(from.profile.scope) && !isEverywhere(into.method.profile.scope))
    throw refusal(`${fromId} works everywhere, and ${intoId} does not. Widen its scope first.`);

  const moved: Awaited<ReturnType<typeof moveCase>>[] = [];
  for (const entry of await withFixtures(store, await activeChecks(store, fromId)))
    moved.push(await moveCase(knack, into, entry));
  const unmet = moved.filter((outcome) => outcome === "unmet").length;
  if (unmet > 0) throw refusal(`it fails ${plural(unmet, "case")} of ${fromId}.`);

  const { examples } = (mayShow(from.audience, into.method.audience) ? routingProfile(from) : from.profile).routing;
  await changeLibrary(knack, intoId, owner, async (change) => {
    await changeMethod(
      change,
      (method) => {
        if (method.currentId !== into.version.id) throw refusal("it changed while I was checking. Try again.");
        const { taughtRouting: taught, profile } = method;
        const taughtRouting = { ...taught, examples: [...new Set([...taught.examples, ...examples])] };
        return {
          ...method,
          profile: withScope(method, placesOfBoth(profile.scope, from.profile.scope)),
          taughtRouting,
        };
      },
      into.method.audience,
    );
    await addChecks(
      change,
      moved.filter((outcome) => typeof outcome !== "string"),
    );
    await changeMethod({ ...change, methodId: fromId }, (method) => ({ ...method, isRetired: true }));
  });
  await queueFollowUps(store, fromId);
}
