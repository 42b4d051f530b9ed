import { expect, it } from "vitest";
import { folderWith, KWAME, LUCIA, RIGHT } from "../gate/shop.ts";
import { MAYA, SAM } from "../support/team.ts";
import { writtenRule } from "../support/revisions.ts";
import { openSchool, ORDER, SAID, saying } from "./support.ts";

const THANKS = writtenRule("Say thanks.", { holds: `/thanks/.test(${SAID})` });
const noThanks = (fields) =>
  writtenRule("Do not say thanks for free postage.", {
    applies: `${ORDER}.postage === 0`,
    holds: `!/thanks/.test(${SAID})`,
    contradicts: [1],
    ...fields,
  });
const SOMETIMES = saying('facts: order.postage ? ["Say thanks."] : []');

async function clash(user, rule = noThanks()) {
  const shop = await openSchool();
  await shop.teach(KWAME, "always say thanks", THANKS, [saying('facts: ["Say thanks."]')]);
  const thread = await shop.teach(LUCIA, "no thanks if postage was free", rule, [SOMETIMES], { user });
  return { shop, thread };
}

it("puts two teammates' lessons to the earlier author, in both authors' words", async () => {
  const { shop, thread } = await clash(SAM);
  for (const text of [thread.lastReply(), shop.slack.dms(MAYA).at(-1).text])
    expect(text).toMatch(/Sam: "no thanks if postage was free"[^]*Maya: "always say thanks"/);
  expect(await shop.answerFor(LUCIA)).not.toContain("does not follow");
  expect(await shop.current()).toBe(2);
});

it.each([
  ["Keep the earlier one", ["learned", "declined"], true],
  ["Keep the new one", ["withdrawn", "learned"], false],
  ["Make the new one an exception", ["learned", "learned"], false],
])("settles a conflict with one click: %s", async (label, states, thanksLucia) => {
  const { shop } = await clash(SAM);
  await shop.clickInDm(MAYA, label);
  expect(await shop.lessons()).toEqual(states);
  const answer = await shop.answerFor(LUCIA);
  expect(answer.includes("Say thanks")).toBe(thanksLucia);
  expect(answer).not.toContain("does not follow");
  expect(await shop.decisions()).toBe(1);
  expect((await shop.propose(folderWith(RIGHT))).state === "rejected").toBe(states[0] === "learned");
});

it.each([
  [false, "withdrawn", "It replaces this."],
  [true, "learned", "It is an exception to this"],
])(
  "lets a teammate's own newer lesson prevail unasked, and says so (exception: %s)",
  async (isException, state, told) => {
    const { shop, thread } = await clash(MAYA, noThanks({ isException }));
    expect(thread.text()).toContain(told);
    expect([await shop.lessons(), await shop.decisions()]).toEqual([[state, "learned"], 0]);
  },
);

it("brings a replaced lesson back with Undo", async () => {
  const { shop, thread } = await clash(MAYA);
  await thread.click("Undo");
  expect(await shop.lessons()).toEqual(["learned", "undone"]);
});

it("asks even one's own author about a conflict that only the gate found", async () => {
  const { shop } = await clash(MAYA, noThanks({ contradicts: [] }));
  expect(await shop.lessons()).toEqual(["learned", "waiting"]);
  expect(shop.slack.dms(MAYA).at(-1).buttons).toContain("Keep the earlier one");
});

it("asks nobody about a conflict that a revision shows to be none", async () => {
  const shop = await openSchool();
  await shop.teach(KWAME, "always say thanks", THANKS, [saying('facts: ["Say thanks."]')]);
  const rule = writtenRule("Say hello.", { holds: `/hello/.test(${SAID})`, contradicts: [1] });
  await shop.teach(LUCIA, "say hello", rule, [saying('facts: ["Say thanks.", "Say hello."]')], { user: SAM });
  expect([await shop.lessons(), await shop.decisions()]).toEqual([["learned", "learned"], 0]);
});

it("takes a narrower lesson in the place of its author's waiting one", async () => {
  const { shop, thread } = await clash(SAM);
  const narrower = writtenRule("Keep it short.", { holds: "true", isFollowed: true, contradicts: [2] });
  shop.model.replies.write_rule = () => narrower;
  await thread.reply("ok, only keep the thanks short then");
  expect(thread.lastReply()).toContain('This replaces your earlier lesson: "no thanks if postage was free"');
  expect(await shop.lessons()).toEqual(["learned", "withdrawn", "watching"]);
  expect(shop.slack.dms(MAYA).at(-1).buttons).toEqual([]);
});

it("puts a lesson that cannot stand with a confirmed case to whoever confirmed it", async () => {
  const shop = await openSchool();
  await shop.confirm(LUCIA);
  const guard = writtenRule("Leave no note.", { holds: "answer.writes.length === 0", guardsWrite: true });
  const { recipe, ...folder } = folderWith(RIGHT);
  const silent = { ...folder, recipe: { ...recipe, steps: recipe.steps.slice(0, 2) } };
  await shop.teach(KWAME, "stop leaving notes", guard, [silent], { user: SAM });
  expect(shop.slack.dms(MAYA).at(-1).text).toMatch(/stop leaving notes[^]*Maya: "Confirmed/);
  await shop.clickInDm(MAYA, "Keep the new one");
  expect(await shop.current()).toBe(2);
});
