// What must be true after every move. These compare the stored records before and after it, and read the surfaces.
// None of them asks the state machine what should have happened.
import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { evaluateCase, replayEdition } from "../../../src/check/replay.ts";
import { runAsJson } from "../../../src/work/standing.ts";
import { OLIVE } from "../../support/team.ts";
import { METHOD, signIn } from "../../web/support.ts";

export async function snapshotOf({ knack: { store } }) {
  const method = await store.methods.require(METHOD);
  const lineage = [await store.versions.require(method.currentId)];
  while (lineage.at(-1).parentId) lineage.push(await store.versions.require(lineage.at(-1).parentId));
  const [lessons, checks, verdicts, history] = await Promise.all(
    [store.observations, store.checks, store.verdicts, store.history].map((table) => table.list()),
  );
  return { method, lineage, lessons, checks, verdicts, history };
}

/** The records whose state differs, each with the state that it `was` in. */
function changed(before, after) {
  const states = new Map(before.map(({ id, state }) => [id, state]));
  return after.map((record) => ({ ...record, was: states.get(record.id) })).filter(({ was, state }) => was !== state);
}

export async function failingChecksAreOpen({ team, outcomes }, { method, lineage: [version], checks }) {
  const failing = [];
  for (const { id, state, definition } of checks) {
    if (state !== "active" || definition.kind !== "case") continue;
    const key = `${version.hash} ${id}`;
    if (!outcomes.has(key)) {
      const records = await team.knack.store.fixtures.require(definition.fixtureId);
      const replayed = await replayEdition(team.knack, { method, version }, records);
      outcomes.set(key, evaluateCase(definition.expect, replayed).outcome);
    }
    if (outcomes.get(key) !== "pass") failing.push(id);
  }
  expect(method.openChecks.toSorted(), "the open checks are those that fail").toEqual(failing.sort());
}

const TAKES_A_VERSION_BACK = ["undo", "roll back", "withdraw"];
const reconciles = ({ lineage: [version] }) => JSON.stringify(version.recipe).includes("isProration");

function mayStopBinding(move, check, lesson) {
  if (move.kind.startsWith("correct")) return move.by === check.author.id;
  if (move.kind === "confirm") return move.by === check.author.id;
  if (move.kind === "withdraw") return move.target === lesson?.id;
  if (move.kind === "retire") return move.by === OLIVE && move.target === check.id;
  // An owner who sides with rival figures overrules a teammate's.
  if (move.kind === "agree" || move.kind === "bring back") return move.by === OLIVE;
  return TAKES_A_VERSION_BACK.includes(move.kind) && check.origin === "correction";
}

export function decisionsStand(world, before, move, after) {
  const byOwner = (...kinds) => move.by === OLIVE && kinds.includes(move.kind);
  const reversed = [];
  for (const check of changed(before.checks, after.checks)) {
    const lesson = after.lessons.find(({ checkId }) => checkId === check.id);
    const isBack = check.state === "active" && ["retired", "suspended"].includes(check.was);
    if (isBack && !(byOwner("bring back") && move.target === check.id)) reversed.push(`${check.id} binds again`);
    if (check.was === "active" && check.author && !mayStopBinding(move, check, lesson))
      reversed.push(`${check.id} no longer binds`);
  }
  for (const { id, was, state, checkId } of changed(before.lessons, after.lessons)) {
    const isRevived = ["withdrawn", "dismissed", "undone"].includes(was) && state !== "withdrawn";
    if (isRevived && !(byOwner("bring back") && move.target === checkId)) reversed.push(`${id} is ${state} again`);
    if (was === "held" && state !== "withdrawn" && !byOwner("agree", "dismiss")) reversed.push(`${id} is not held`);
  }
  for (const { id, was } of changed(before.verdicts, after.verdicts))
    if (was === "declined" || was === "promoted") reversed.push(`${id} is no longer ${was}`);
  if (move.kind.endsWith("without the right") && after.history.length > before.history.length)
    reversed.push(`${move.by} decided on ${move.target}`);

  const [was, now] = [before, after].map(({ lineage }) => lineage.map(({ id }) => id));
  const isTakenBack = TAKES_A_VERSION_BACK.includes(move.kind);
  if (!now.includes(was[0]) && !isTakenBack) reversed.push(`${was[0]} is gone`);
  if (!was.includes(now[0]) && before.method.profile.approval && !isTakenBack && !byOwner("approve", "propose"))
    reversed.push(`${now[0]} had no approval`);
  if (!isDeepStrictEqual(before.method.profile.scope, after.method.profile.scope) && !byOwner("approve", "propose"))
    reversed.push("the scope has changed");

  const isAskedFor = move.kind.startsWith("correct") || byOwner("approve", "agree", "bring back");
  if (world.isFixRolledBack && reconciles(after) && !isAskedFor) reversed.push("the fix is back");
  world.isFixRolledBack = !reconciles(after) && (world.isFixRolledBack || reconciles(before));
  expect(reversed, "decisions that nobody with the right has reversed").toEqual([]);
}

export function changesAreInHistory(before, move, after) {
  expect(after.history.slice(0, before.history.length), "the history only grows").toEqual(before.history);
  const entries = after.history.slice(before.history.length);
  const subjects = new Set(entries.map(({ subjectId }) => subjectId));
  const has = (...events) => entries.some(({ event }) => events.includes(event));
  const differs = (read) => !isDeepStrictEqual(read(before.method), read(after.method));
  const isOpen = ({ method }, id) => method.openChecks.includes(id);

  const untold = [...changed(before.lessons, after.lessons), ...changed(before.verdicts, after.verdicts)]
    .map(({ id }) => id)
    .filter((id) => !subjects.has(id));
  const reopened = after.checks.filter(({ id }) => isOpen(before, id) !== isOpen(after, id));
  for (const { id } of [...changed(before.checks, after.checks), ...reopened]) {
    const isToldByLesson = after.lessons.some((lesson) => lesson.checkId === id && subjects.has(lesson.id));
    if (!subjects.has(id) && !isToldByLesson) untold.push(id);
  }
  const [[was], [now]] = [before.lineage, after.lineage];
  if (!after.lineage.some(({ id }) => id === was.id) && !subjects.has(was.id)) untold.push(was.id);
  if (!before.lineage.some(({ id }) => id === now.id) && !has("promoted")) untold.push(now.id);
  if (differs(({ profile }) => profile.scope) && !entries.some(({ scope }) => scope)) untold.push("scope");
  if (differs(({ profile }) => [profile.routing, profile.approval]) && !has("method-changed", "rolled-back"))
    untold.push("routing or approval");
  expect(untold, "changes that are not in the history").toEqual([]);

  const named = new Set(entries.flatMap(({ by }) => by?.id ?? []));
  const isDecision = entries.length > 0 && !/^(ask|propose)/.test(move.kind);
  if (isDecision) expect([...named], "who the history names").toEqual([move.by]);
  const unfinished = [
    ...after.history.filter(({ pending }) => pending),
    ...after.lessons.filter(({ state }) => state === "learning"),
    ...after.verdicts.filter(({ state, approvedBy }) => state === "waiting" && approvedBy),
  ];
  expect(unfinished, "work that no job will finish").toEqual([]);
}

/** How each standing reads. Only one with no warning may be drafted for a customer. */
const STANDINGS = {
  superseded: { label: "Superseded", warning: "Superseded: a newer answer", isUsable: false },
  disputed: { label: "Disputed", warning: "Disputed: this answer", isUsable: false },
  wrong: { label: "Shown wrong", warning: "shows that this answer was wrong", isUsable: false },
  attributed: { label: "A teammate's figures", warning: "I have not reproduced them", isUsable: false },
  doubted: { label: "Open correction", warning: "has an open correction", isUsable: true },
  confirmed: { label: "Confirmed", isUsable: true },
  corrected: { label: "Corrected", isUsable: true },
  answered: { label: "Answered", isUsable: true },
};

const warningsIn = (text) =>
  Object.keys(STANDINGS).filter((kind) => STANDINGS[kind].warning && text.includes(STANDINGS[kind].warning));

export async function surfacesAgree({ team, threads, browsers, seen }, { lessons, checks, method }) {
  for (const thread of threads) {
    const runs = await thread.runs();
    for (const run of runs) {
      const { trust, standing } = await runAsJson(team.knack.store, run);
      const { label, warning, isUsable } = STANDINGS[trust.kind];
      const warnings = warning ? [trust.kind] : [];
      const about = `${run.id}, which is ${trust.kind}`;
      const { text, buttons } = thread.replies().find((reply) => reply.text.endsWith(`· ${run.id}`));
      expect(warningsIn(text), `Slack's warning on ${about}`).toEqual(warnings);
      const mayDraft = !warning && run.report.unexplained === 0;
      expect(buttons.includes("Draft for customer"), `Draft on ${about}`).toBe(mayDraft);
      expect(buttons.includes("Looks right"), `Looks right on ${about}`).toBe(isUsable && standing !== "confirmed");

      if (trust.kind === "disputed") {
        const unsettled = ["held", "waiting", "open", "declined"];
        const isAgainst = ({ runId, state }) => runs.some(({ id }) => id === runId) && unsettled.includes(state);
        expect(lessons.some(isAgainst), `a correction stands against ${about}`).toBe(true);
      }
      if (mayDraft && checks.some(({ id, author }) => author && method.openChecks.includes(id))) {
        const isVouchedFor = checks.some(
          ({ state, definition }) => state === "active" && definition.fixtureId === run.id,
        );
        expect(isVouchedFor, `a binding case vouches for ${about}`).toBe(true);
      }

      // The console keeps no copy of a standing, so its pages are read again only when that has changed.
      if (seen.get(run.id) === trust.kind) continue;
      seen.set(run.id, trust.kind);
      browsers[thread.asker] ??= await signIn(team, thread.asker);
      const page = (await browsers[thread.asker].get(`/runs/${run.id}`)).text;
      expect(page, `the page of ${about}`).toContain(` ${label} `);
      expect(warningsIn(page), `the page's warning on ${about}`).toEqual(warnings);
      const rows = (await browsers[thread.asker].get("/runs")).markup.replaceAll("&#39;", "'").split("<tr");
      const row = rows.find((markup) => markup.includes(`/runs/${run.id}`));
      expect(row, `the list's row of ${about}`).toContain(`>${label}<`);
    }
  }
}
