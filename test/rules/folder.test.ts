import { expect, it } from "vitest";
import { audit } from "../../src/check/audit.ts";
import { entryFor } from "../../src/library/suite.ts";
import { folderFiles } from "../../src/method/files.ts";
import { parseFolder } from "../../src/method/folder.ts";
import { scriptProblems } from "../../src/sandbox/loading.ts";
import { draftMessage } from "../../src/work/draft.ts";
import { ruleCounts } from "../../src/work/live-rules.ts";
import { caseFor, folderWith, INGRID, KWAME, LUCIA, openShop, RIGHT } from "../gate/shop.ts";
import { ruleScript as script } from "../support/revisions.ts";
import { FREE_POSTAGE, ruleOf, SAID, saying, SAYS_FREE } from "./support.ts";

const RULE = ruleOf(FREE_POSTAGE);
const ruleRows = ({ rows }) => rows.filter(({ aspect }) => aspect === "rule").map(({ title, after }) => [title, after]);

it("writes a rule into a folder and reads the same rule back", () => {
  const checks = [{ ...RULE, teacher: "Maya", fixture: caseFor(LUCIA).fixture }];
  const files = folderFiles({ ...folderWith(RIGHT), checks });
  expect(files["checks/free.holds.js"]).toBe(RULE.holds);
  expect(parseFolder(files).checks).toEqual(checks);
  delete files["checks/free.applies.js"];
  expect(() => parseFolder(files)).toThrow(/free.yaml:\d+: applies: there is no file checks\/free.applies.js/);
});

it("checks a folder's rule on its cases, and passes none that applies to no case", async () => {
  const { knack } = await openShop(folderWith(RIGHT));
  const check = async ({ recipe }, buyer) => {
    const suite = [RULE, caseFor(buyer)].map((one) => entryFor("orders", one, "2026-11-05"));
    return ruleRows({ rows: await audit(knack, recipe, suite, []) });
  };
  expect(await check(saying(SAYS_FREE), LUCIA)).toEqual([["Say so when postage is free. (on 1 replay)", "pass"]]);
  expect(await check(folderWith(RIGHT), LUCIA)).toEqual([[expect.stringContaining("ord_Cx1003"), "fail"]]);
  expect(await check(saying(SAYS_FREE), KWAME)).toEqual([[expect.stringContaining("not checked"), "skipped"]]);
  const broken = { ...folderWith(RIGHT), checks: [{ ...RULE, holds: "export default (" }] };
  expect(await scriptProblems(knack.sandbox, broken)).toEqual([expect.stringContaining("checks/free.holds.js:1")]);
});

it("rejects an edit that breaks a rule, or that makes it stop applying", async () => {
  const thanks = ruleOf({
    name: "thanks",
    title: "Thank whoever paid.",
    parts: ["facts"],
    applies: script("/paid/.test(answer.summary)"),
    holds: script(`/thank/i.test(${SAID})`),
  });
  const checks = [thanks, caseFor(INGRID)];
  const shop = await openShop({ ...saying('facts: ["Thank them."]'), checks });
  for (const edit of [folderWith(RIGHT), saying('summary: "Settled."')]) {
    const verdict = await shop.propose({ ...edit, checks });
    expect(verdict.state).toBe("rejected");
    expect(ruleRows(verdict)).toEqual([["Thank whoever paid. (on: The order ord_Ax1001)", "fail"]]);
  }
});

it("says when a live answer breaks a rule, keeps its status and its note, and counts", async () => {
  const shop = await openShop({ ...folderWith(RIGHT), checks: [{ ...RULE, teacher: "Maya" }, caseFor(KWAME)] });
  expect((await shop.askAbout(KWAME)).text()).not.toContain("lesson");
  const thread = await shop.ask(`Break down the order for ${LUCIA} and leave a note`);
  expect(thread.text()).toContain("This answer does not follow Maya's lesson: Say so when postage is free.");
  expect((await thread.run()).status).toBe("answered");
  expect(shop.callsOf("shop.orders.note")).toBe(1);
  expect(Object.values(await ruleCounts(shop.knack.store, "orders"))).toEqual([{ applied: 1, held: 0 }]);
  const draft = await draftMessage(shop.knack, await thread.run());
  expect(draft.blocks[0].text).toContain("does not follow Maya's lesson");
});

it.each([
  ["is broken", "answer.writes.length === 0", "This answer does not follow"],
  ["cannot run", "answer.oops.length === 0", "I could not check this answer against"],
])("holds back the write when its guard %s", async (_what, holds, warning) => {
  const guard = { ...RULE, guardsWrite: true, holds: script(holds) };
  const shop = await openShop({ ...folderWith(RIGHT), checks: [guard, caseFor(KWAME)] });
  const thread = await shop.ask(`Break down the order for ${LUCIA} and leave a note`);
  expect(thread.text()).toContain(`I have held back the write, so nothing was changed. ${warning}`);
  expect(thread.replies()[0].buttons).not.toContain("Add note");
  expect(shop.callsOf("shop.orders.note")).toBe(0);
  await shop.ask(`Break down the order for ${KWAME} and leave a note`);
  expect(shop.callsOf("shop.orders.note")).toBe(1);
});
