import { DAY_MS } from "../base/clock.ts";
import { hashOf, type Leaf, leavesOf } from "../base/json.ts";
import { mayShow, type Message, notice } from "../base/task.ts";
import { isField } from "../check/identities.ts";
import { evaluateCase, replay, type Replayed } from "../check/replay.ts";
import { tellOwners } from "../learn/tell.ts";
import { applyToCheck, changeLibrary } from "../library/change.ts";
import { editionOf } from "../library/methods.ts";
import { activeChecks, expectationsIn, invariantsAmong, withFixtures } from "../library/suite.ts";
import type { Toolbox } from "../method/tool.ts";
import type { Method, StoredCheck } from "../store/library-records.ts";
import { routingProfile } from "../work/route.ts";
import { createLookAlikes } from "../work/routing/look-alikes.ts";
import { similarity } from "../work/routing/router.ts";
import type { Workplace } from "../work/workplace.ts";

const KEPT_OF_A_KIND = 3;
const UNUSED_DAYS = 60;
const OVERLAP = 0.5;

/** A number counts by its sign, and a text only where it looks like a status. */
function stateOf(leaf: Leaf, isCustomers: boolean): Leaf {
  if (typeof leaf === "number") return Math.sign(leaf);
  return typeof leaf !== "string" || (!isCustomers && /^[a-z_]{1,30}$/.test(leaf)) ? leaf : "text";
}

/** All of a case but its names and amounts: the steps, the figures' signs, and the fields and states in its records. */
function kindOf({ trace, evidence: { report, calls, writes } }: Replayed, tools: Toolbox): string {
  const fields = calls.flatMap(({ tool, result }) =>
    [...leavesOf(result)].map(([path, leaf]) => {
      const isOwn = isField(tools, tool, "ids", path) || isField(tools, tool, "personal", path);
      const state = stateOf(leaf, isOwn);
      // A list counts as one item or several.
      return [tool, ...path.map((key) => (typeof key === "number" ? Math.min(key, 1) : key)), state].join();
    }),
  );
  const figures = report?.figures.map(({ key, amount, currency }) => [key, Math.sign(amount), currency].join()) ?? [];
  const findings = (report?.findings ?? []).map(({ key, value }) => [key, typeof value === "boolean" && value].join());
  const features = [
    ...trace.map(({ step }) => step),
    ...writes.map(({ tool }) => tool),
    ...fields,
    ...figures,
    ...findings,
  ];
  return hashOf([[...new Set(features)].sort(), Math.sign(report?.unexplained ?? 0), report?.openQuestions.length]);
}

/** Retires confirmed cases beyond the first few of each kind. No other check is ever pruned. Resolves to how many. */
async function pruneCases(knack: Workplace, method: Method): Promise<number> {
  const { store } = knack;
  const checks = await activeChecks(store, method.profile.id);
  const confirmed = checks.filter(({ origin }) => origin === "confirmation");
  if (confirmed.length <= KEPT_OF_A_KIND) return 0;
  const { version } = await editionOf(store, method);
  const context = { ...knack, invariants: invariantsAmong(checks) };
  const counts = new Map<string, number>();
  const spare: StoredCheck[] = [];
  for (const { check, fixture } of await withFixtures(store, confirmed)) {
    const replayed = fixture && (await replay(context, version.recipe, fixture.fixture));
    if (!replayed || evaluateCase(expectationsIn(check), replayed).outcome !== "pass") continue;
    const kind = kindOf(replayed, knack.tools);
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    if (count > KEPT_OF_A_KIND) spare.push(check);
  }
  return changeLibrary(knack, method.profile.id, null, async (change) => {
    const why = [`${KEPT_OF_A_KIND} other confirmed cases are of the same kind.`];
    let pruned = 0;
    for (const check of spare) {
      // An owner who brings one back has a reason, so each is pruned once.
      if (await change.tables.marks.add(`pruned:${check.id}`, true))
        pruned += Number(await applyToCheck(change, check, "check-retired", { why }));
    }
    return pruned;
  });
}

/** Sent messages expire, so a mark keeps an offer from being made twice. */
async function offer(knack: Workplace, methodIds: string[], cause: string, message: Message): Promise<void> {
  if (await knack.store.marks.get(`offered:${cause}`)) return;
  for (const methodId of methodIds) await tellOwners(knack, methodId, cause, () => message);
  await knack.store.marks.put(`offered:${cause}`, true);
}

async function offerToRetire(knack: Workplace, { profile: { id }, currentId }: Method): Promise<void> {
  const [run] = await knack.store.runs.list({ method_id: id }, { limit: 1, newestFirst: true });
  const { createdAt } = await knack.store.versions.require(currentId);
  const lastUsed = Math.max(Date.parse(createdAt), run ? Date.parse(run.startedAt) : 0);
  const days = Math.floor((knack.clock().getTime() - lastUsed) / DAY_MS);
  if (days < UNUSED_DAYS) return;
  const text = `Nobody has used ${id} for ${days} days. Retiring it deletes nothing, and it can be brought back.`;
  await offer(knack, [id], `unused:${id}:${lastUsed}`, notice(text, [{ name: "retire", target: id, label: "Retire" }]));
}

async function offerToMerge(knack: Workplace, older: Method, newer: Method): Promise<void> {
  const neverMeet = !mayShow(older.audience, newer.audience) && !mayShow(newer.audience, older.audience);
  if (neverMeet || similarity(routingProfile(older), routingProfile(newer)) < OVERLAP) return;
  const [a, b] = [older.profile.id, newer.profile.id];
  const text = `${a} and ${b} take much the same requests. I can merge them: the one that stays has to give the figures of the other's cases, and the other is retired.`;
  const actions = [
    { name: "merge", target: `${b}:${a}`, label: `Keep ${a}` },
    { name: "merge", target: `${a}:${b}`, label: `Keep ${b}` },
  ];
  // One cause for both, so that someone who owns both gets one message.
  await offer(knack, [a, b], `overlap:${a}:${b}`, notice(text, actions));
}

/** The daily round. It retires no method itself. */
export async function keepUp(knack: Workplace): Promise<void> {
  const methods = (await knack.store.methods.list()).filter(({ isRetired }) => !isRetired);
  const earlier = createLookAlikes<Method>();
  for (const method of methods) {
    const pruned = await pruneCases(knack, method);
    if (pruned > 0) knack.log.info({ method: method.profile.id, pruned }, "cases pruned");
    await offerToRetire(knack, method);
    for (const older of earlier.add(method, routingProfile(method))) {
      await offerToMerge(knack, older, method);
      await knack.store.database.bursts.giveWay();
    }
    await knack.store.database.bursts.giveWay();
  }
}
