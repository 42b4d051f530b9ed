import { expect, it } from "vitest";
import { submit } from "../../src/check/gate.ts";
import { candidateFrom } from "../../src/manage/folders.ts";
import { scriptProblems } from "../../src/sandbox/loading.ts";
import { folderWith, openShop, RIGHT } from "./shop.ts";

const SHARING = { "rate.js": "export const rate = 2;", "spare.js": 'import { rate } from "./rate.js";' };

function withScripts(scripts) {
  const folder = folderWith(RIGHT);
  return { ...folder, recipe: { ...folder.recipe, scripts: { ...folder.recipe.scripts, ...SHARING, ...scripts } } };
}

async function approvedEdit({ knack }, folder) {
  const method = await knack.store.methods.get("orders");
  return submit(knack, candidateFrom(folder, method, { kind: "edit", author: "Sam", reason: "An edit." }), "U0OWNER");
}

it.each([
  ["does not parse", { "spare.js": "\nconst = 1;" }, /^spare\.js:2: SyntaxError/],
  ["is unchanged, but has lost what it imports", { "rate.js": "export const other = 2;" }, /spare\.js.*'rate'/],
])("rejects even an owner's edit when a script that no case reaches %s", async (_, scripts, problem) => {
  const shop = await openShop(withScripts({}));
  const { state, reasons, rows } = await approvedEdit(shop, withScripts(scripts));
  expect([state, reasons]).toEqual(["rejected", ["One of its scripts does not load."]]);
  expect(rows[0].problems).toEqual([expect.stringMatching(problem)]);
  expect(await shop.current()).toBe(1);
});

it("rejects a new invariant whose script does not load, with no case to run it on", async () => {
  const shop = await openShop(withScripts({}));
  const check = {
    kind: "invariant",
    name: "r",
    title: "R",
    expect: {},
    script: "r.js",
    scripts: { "r.js": "let let;" },
  };
  const { state, rows } = await approvedEdit(shop, { ...withScripts({}), checks: [check] });
  expect([state, rows[0].problems]).toEqual(["rejected", [expect.stringMatching(/^checks\/r\.js:1: SyntaxError/)]]);
});

it("loads only the scripts that differ from the parent's", async () => {
  const { sandbox } = (await openShop(folderWith(RIGHT))).knack;
  const parent = withScripts({ "old.js": "let let;" }).recipe;
  const edited = withScripts({ "old.js": "let let;", "new.js": "let let;" });
  expect(await scriptProblems(sandbox, edited, parent)).toEqual([expect.stringMatching(/^new\.js:1/)]);
});
