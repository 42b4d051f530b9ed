import { afterAll, beforeAll, expect, it } from "vitest";
import { shippedPath } from "../../src/base/resources.ts";
import { proposeFolder } from "../../src/manage/folders.ts";
import { folderFiles, writeFiles } from "../../src/method/files.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { tempFiles } from "../new-work/support.ts";
import { OLIVE, startTeam } from "../support/team.ts";
import { BEYOND_THE_CASES, SEEN_ON_A_CASE } from "./false-edits.ts";
import { OWNER, TEAMMATE } from "./shop.ts";

const CASES = ["seats-and-proration", "tax-and-shipping", "zero-decimal-currency"];

let team, folder, dir;
beforeAll(async () => {
  const shipped = await loadFolder(shippedPath("methods", "billing-support"));
  // Some of these edits also break an invariant on words, which is left out so that the comparison has to find them.
  const isKept = ({ kind, name }) => (kind === "case" ? CASES.includes(name) : name !== "words-match-records");
  folder = { ...shipped, checks: shipped.checks.filter(isKept) };
  dir = await tempFiles({});
  await writeFiles(dir.dir, folderFiles(folder));
  team = await startTeam({ methods: dir.dir });
});
afterAll(async () => {
  await team[Symbol.asyncDispose]();
  await dir[Symbol.asyncDispose]();
});

async function propose(edit, by = TEAMMATE) {
  const verdict = await proposeFolder(team.knack, { ...folder, recipe: edit(folder.recipe) }, by, "An edit.");
  await team.settle();
  return verdict;
}
const ownersDm = () => team.slack.dms(OLIVE).at(-1).text;

it.each(SEEN_ON_A_CASE)("shows an owner the answers that change with %s", async (_, edit, words) => {
  const { state, differences } = await propose(edit);
  expect([state, await team.version()]).toEqual(["waiting", 1]);
  expect(ownersDm()).toContain(`${differences.count} of 3 replayed answers change`);
  expect(/^After$([^]*?)^(?:Northwind|--- |\+\+\+ |@@)/m.exec(ownersDm())[1]).toMatch(words);
});

it.each(BEYOND_THE_CASES)("tells an owner that no replay reaches %s", async (_, edit, condition) => {
  const { state, differences } = await propose(edit);
  expect([state, differences, await team.version()]).toEqual(["waiting", undefined, 1]);
  expect(ownersDm()).toContain(`${condition} is never true`);
});

it("promotes an owner's own edit, whatever it changes", async () => {
  expect((await propose(SEEN_ON_A_CASE[0][1], OWNER)).state).toBe("promoted");
});
