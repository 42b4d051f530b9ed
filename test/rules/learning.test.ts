import { expect, it } from "vitest";
import { exportFolder } from "../../src/manage/export.ts";
import { parseFolder } from "../../src/method/folder.ts";
import { caseFor, folderWith, INGRID, KWAME, LUCIA, LUMPED, MATEO, RIGHT } from "../gate/shop.ts";
import { reading, writtenRule } from "../support/revisions.ts";
import { MAYA, OLIVE, SAM } from "../support/team.ts";
import { FREE, openSchool, ORDER, SAID, saying, SAYS_FREE } from "./support.ts";

const WORDS = "always tell me when they paid no postage";
const withCases = (...buyers) => ({ ...folderWith(RIGHT), checks: buyers.map((buyer) => caseFor(buyer)) });
const rulesOf = async ({ knack }) => knack.store.checks.list({ kind: "rule" });

it("learns a remark under a condition with no decision, and checks it from then on with no model", async () => {
  const shop = await openSchool(withCases(KWAME));
  const thread = await shop.teach(LUCIA, WORDS, FREE, [saying('facts: ["Postage was free."]'), saying(SAYS_FREE)]);
  expect(thread.text()).toMatch(/Learned: orders v2[^]*Checks passed[^]*Say so when postage is free/);
  expect(thread.lastReply()).toContain("Postage was free.");
  expect(await shop.decisions()).toBe(0);

  const asked = shop.model.asked.length;
  expect(await shop.answerFor(KWAME)).not.toContain("free");
  expect((await (await shop.askAbout(LUCIA)).run()).rules).toMatchObject([{ outcome: "held" }]);
  expect(shop.model.asked).toHaveLength(asked);
  expect((await shop.propose(withCases(KWAME))).state).toBe("rejected");
});

it("shows the writer neither the method's code nor the customer, and the proposer the rule", async () => {
  const shop = await openSchool();
  await shop.teach(INGRID, "say thanks", writtenRule("Say thanks.", { holds: `/thanks/.test(${SAID})` }));
  const [{ text }] = shop.model.askedFor("write_rule");
  expect(text).toMatch(/say thanks[^]*4100/);
  expect(text).not.toMatch(/Ingrid|Solberg|ord_Ax1001|fjordpost|function split/);
  expect(shop.model.askedFor("revise_method")[0].text).toContain("/thanks/.test");
});

it("shows the proposer once the lines that both of a rule's scripts start with", async () => {
  const shop = await openSchool();
  const start = "const sharedHelper = 1;\n";
  await shop.teach(LUCIA, WORDS, { ...FREE, applies: start + FREE.applies, holds: start + FREE.holds });
  const [{ text }] = shop.model.askedFor("revise_method");
  expect(text.match(/sharedHelper/g)).toHaveLength(1);
  expect(text).toMatch(/postage === 0[^]*\/free\/i\.test/);
});

it.each([
  ["crashes on another answer", { applies: `${ORDER}.postage === 0 || ${ORDER}.none.x` }, "TypeError"],
  ["knows the customer by name", { applies: `${ORDER}.buyer === "${LUCIA}"` }, "only knows this customer"],
  ["knows the customer by amount", { applies: `${ORDER}.goods === 2900` }, "all money multiplied"],
  ["cannot fail", { holds: "true" }, "holds finds no problem"],
])("sends back a rule that %s", async (_what, fault, feedback) => {
  const shop = await openSchool(withCases(KWAME));
  await shop.teach(LUCIA, WORDS, [writtenRule("Bad.", { holds: "false", ...fault }), FREE], [saying(SAYS_FREE)]);
  expect(shop.model.askedFor("write_rule")[1].messages.at(-1).content).toContain(feedback);
  expect(await rulesOf(shop)).toMatchObject([{ state: "active", definition: { title: FREE.sentence } }]);
});

it("gives up after three rules that do not work, and says so", async () => {
  const shop = await openSchool();
  const broken = writtenRule("Bad.", { holds: "oops" });
  const thread = await shop.teach(LUCIA, WORDS, [broken, broken, broken, FREE]);
  expect(thread.lastReply()).toContain("I tried 3 times to write a check for it");
  expect(await rulesOf(shop)).toEqual([]);
});

it("leaves money alone in the disguise where the lesson states an amount", async () => {
  const shop = await openSchool();
  const rule = writtenRule("Flag orders under $30.", {
    applies: `${ORDER}.total < 3000`,
    holds: `/small/.test(${SAID})`,
    statesAmount: true,
  });
  await shop.teach(LUCIA, "flag orders under $30", rule, [saying('facts: order.total < 3000 ? ["It is small."] : []')]);
  expect(await shop.current()).toBe(2);
});

it("rejects a revision that follows the rule for one customer only", async () => {
  const shop = await openSchool();
  await shop.teach(LUCIA, WORDS, FREE, [saying('facts: order.goods === 2900 ? ["Postage was free."] : []')]);
  expect(shop.model.askedFor("revise_method")[1].text).toContain("as another customer");
  expect(await shop.current()).toBe(1);
});

it("accepts a rule on a case of the suite when the corrected answer is not one that it is about", async () => {
  const shop = await openSchool(withCases(LUCIA));
  await shop.teach(KWAME, WORDS, { ...FREE, isFollowed: true }, [saying(SAYS_FREE)]);
  expect(await shop.answerFor(LUCIA)).toContain("Postage was free.");
});

it("watches live answers with a rule that nothing has failed, and learns from the first that does", async () => {
  const shop = await openSchool();
  const taught = await shop.teach(KWAME, WORDS, { ...FREE, isFollowed: true }, [saying(SAYS_FREE)]);
  expect(taught.lastReply()).toContain("Not checked yet");
  await shop.askAbout(MATEO);
  expect([await shop.lessons(), await shop.current()]).toEqual([["watching"], 1]);

  const live = await shop.askAbout(LUCIA);
  expect(live.replies()[0].text).toContain("This answer does not follow Maya's lesson");
  expect(live.lastReply()).toContain("Postage was free.");
  expect(taught.lastReply()).toContain("Learned: orders v2");
  expect(await rulesOf(shop)).toMatchObject([{ state: "active" }]);
});

it("learns again when a live answer breaks a rule that the stored ones keep", async () => {
  const shop = await openSchool();
  const rule = writtenRule("Say thanks.", { holds: `/thanks/.test(${SAID})` });
  await shop.teach(KWAME, "always say thanks", rule, [saying('facts: order.postage ? ["Say thanks."] : []')]);
  shop.expectRevisions(saying('facts: ["Say thanks."]'));
  const live = await shop.askAbout(LUCIA);
  expect(live.replies()[0].text).toContain("does not follow");
  expect(live.lastReply()).toContain("Say thanks.");
  expect([await shop.current(), await shop.decisions()]).toEqual([3, 0]);
});

it("keeps a lesson that no program can test as guidance, which its teacher approves", async () => {
  const shop = await openSchool();
  const tries = [folderWith(`// Be warm.\n${RIGHT}`), saying('summary: order.buyer + " kindly paid."')];
  const thread = await shop.teach(KWAME, "be warmer", writtenRule("Be warmer."), tries);
  expect(await shop.current()).toBe(1);
  expect(shop.slack.dms(MAYA).at(-1).text).toMatch(/Boateng paid[^]*Boateng kindly paid/);
  await shop.clickInDm(MAYA, "Approve");
  expect(thread.text()).toMatch(/Learned: orders v2[^]*Not checked: no program can test/);
  expect(thread.text()).not.toContain("Checks passed");

  await shop.teach(LUCIA, WORDS, FREE);
  expect(shop.model.askedFor("revise_method").at(-1).text).toContain("- Be warmer.");
});

it("has a lesson that commits the company wait for an owner, who decides once", async () => {
  const shop = await openSchool();
  const rule = writtenRule("Offer a refund.", { holds: `/refund/.test(${SAID})`, commitsCompany: true });
  await shop.teach(KWAME, "say they can have a refund", rule, [saying('summary: "They can have a refund."')]);
  expect(await shop.answerFor(LUCIA)).not.toContain("refund");
  expect(shop.slack.dms(MAYA)).toEqual([]);
  expect(shop.ownersDm()).toContain("offers or promises customers something");
  await shop.approve();
  expect(await shop.answerFor(LUCIA)).toContain("They can have a refund.");
  expect(await shop.decisions()).toBe(1);
});

it("makes the case for a message's amounts first, and a rule for its advice after", async () => {
  const shop = await openSchool(folderWith(LUMPED));
  const figures = [
    { key: "goods", amount: "83" },
    { key: "postage", amount: "9" },
  ];
  const lesson = "Give postage a line of its own.";
  shop.model.replies.read_reply = [reading("figures", { figures, lesson })];
  shop.model.replies.write_rule = [
    writtenRule(lesson, { holds: 'answer.figures.some(({ name }) => name === "Postage")', isFollowed: true }),
  ];
  shop.expectRevisions(folderWith(RIGHT));
  const thread = await shop.askAbout(KWAME);
  await thread.reply("goods are 83 and postage 9, always give postage its own line");
  expect(shop.model.asked.map(({ purpose }) => purpose)).toEqual(["read_reply", "revise_method", "write_rule"]);
  expect(thread.lastReply()).toContain("I now check it on every answer.");
  expect([await shop.lessons(), await shop.current()]).toEqual([["learned", "learned"], 2]);

  await thread.reply("withdraw my correction");
  expect(await shop.lessons()).toEqual(["withdrawn", "withdrawn"]);
});

it("holds back a write that a taught guard forbids, even before the guard has been seen to fail", async () => {
  const shop = await openSchool();
  const guard = writtenRule("Leave no note on an order with free postage.", {
    applies: `${ORDER}.postage === 0`,
    holds: "answer.writes.length === 0",
    guardsWrite: true,
    isFollowed: true,
  });
  await shop.teach(KWAME, "never leave notes on free postage orders", guard);
  const live = await shop.ask(`Break down the order for ${LUCIA} and leave a note`);
  expect(live.replies()[0].text).toContain("I have held back the write");
  expect(shop.callsOf("shop.orders.note")).toBe(0);
});

it("exports a rule with its example renamed, and takes the folder back unchanged", async () => {
  const shop = await openSchool();
  await shop.teach(LUCIA, `tell me when postage is free, as for ${LUCIA}`, FREE, [saying(SAYS_FREE)]);
  const { files } = await exportFolder(shop.knack, await shop.edition("orders"));
  expect(JSON.stringify(files)).not.toMatch(/Lucia|ord_Cx1003/);
  const folder = parseFolder(files);
  expect(folder.checks).toMatchObject([{ kind: "rule", teacher: "Maya", holds: FREE.holds, fixture: {} }]);
  expect(await shop.propose(folder)).toMatchObject({ state: "promoted", adds: [], retires: [] });
});

it("binds a rule from a DM everywhere, and shows its words nowhere else", async () => {
  const shop = await openSchool();
  const rule = writtenRule("Zebra: say thanks.", { holds: `/thanks/.test(${SAID}) ? [] : ["zebra"]` });
  const first = saying('facts: order.postage ? ["Say thanks."] : []');
  await shop.teach(KWAME, "zebra, say thanks", rule, [first], { inDm: true });
  const before = shop.model.asked.length;
  const edit = await shop.propose(folderWith(RIGHT));
  expect(edit.state).toBe("rejected");

  const other = writtenRule("Be silent.", { holds: "answer.facts.length === 0" });
  const clash = await shop.teach(MATEO, "no bullets please", other, [folderWith(RIGHT)], { user: SAM });
  expect(clash.text()).toContain("Something that was said in private.");
  expect(shop.slack.dms(MAYA).at(-1).text).toMatch(/no bullets please[^]*zebra, say thanks/);
  const prompts = shop.model.asked.slice(before).map(({ text }) => text);

  const live = await shop.askAbout(LUCIA);
  expect(live.text()).toContain("does not follow a lesson that was given in private");
  const { files, withheld } = await exportFolder(shop.knack, await shop.edition("orders"));
  expect(withheld).toBe(1);
  const elsewhere = [
    prompts,
    clash.text(),
    live.text(),
    files,
    edit.reasons,
    shop.slack.dms(OLIVE),
    shop.slack.dms(SAM),
  ];
  expect(JSON.stringify(elsewhere)).not.toMatch(/zebra/i);
});
