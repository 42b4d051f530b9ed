import { expect, it } from "vitest";
import { resumeDelayed } from "../../src/learn/delay.ts";
import { LEARN } from "../../src/learn/follow-up.ts";
import { handleLearning } from "../../src/learn/learn.ts";
import { folderWith, INGRID, KWAME, LUCIA, LUMPED, RIGHT } from "../gate/shop.ts";
import { ORDER } from "../rules/support.ts";
import { reading, writtenRule } from "../support/revisions.ts";
import { rawReply } from "../support/scripted-model.ts";
import { openRulebook, remarking, ruleFor, THANKS } from "./support.ts";

/** The long pause that it asks for stops the client's own retries. */
const DOWN = () => rawReply({ status: 503, headers: { "retry-after": "3600" }, body: "Unavailable" });
const lesson = (words) => () => reading("way_of_working", { lesson: words });

async function resume(shop) {
  await resumeDelayed(shop.knack);
  await shop.settle();
}

it.each([
  ["stops", 'if (!order.postage) return { stop: "The order has no postage." };'],
  ["crashes", "order.postage || order.parcel.id;"],
])("takes a reply to a run that %s as a lesson, and answers the request", async (_how, line) => {
  const shop = await openRulebook(remarking(line));
  const rule = writtenRule("Answer when postage is free.", {
    applies: `${ORDER}.postage === 0`,
    holds: 'answer.status.state === "answered"',
    parts: ["status"],
  });
  const thread = await shop.teach(LUCIA, "just count postage as zero when that happens", rule, [remarking()]);
  expect((await thread.runs()).map(({ status }) => status)).toEqual(["failed", "answered"]);
  expect(thread.lastReply()).toContain("Lucia Ferraro paid.");
  expect(await shop.entries()).toMatchObject([{ state: "learned", isChecked: true }]);
});

it("lets a teammate say in their own words which method should have taken a declined task", async () => {
  const shop = await openRulebook();
  const thread = await shop.ask(`What's the damage for ${KWAME}?`);
  expect((await thread.run()).method).toBeNull();
  shop.model.replies.read_reply = () => reading("wrong_method", { methodId: "orders" });
  await thread.reply("that's just the goods and postage thing you do");
  expect(await thread.figures()).toEqual({ goods: 8300, postage: 900 });
});

it("reads a form's comment as a reply, with no figures and beside them", async () => {
  const shop = await openRulebook();
  Object.assign(shop.model.replies, { read_reply: lesson("Say thanks."), write_rule: () => ruleFor("thanks") });
  shop.expectRevisions(remarking(THANKS));
  await (await shop.askAbout(KWAME)).correctByForm({ goods: "", postage: "", comment: "always say thanks" });
  expect(await shop.answerFor(LUCIA)).toContain("Say thanks.");

  const lumping = await openRulebook(folderWith(LUMPED));
  Object.assign(lumping.model.replies, { read_reply: lesson("Say thanks."), write_rule: () => ruleFor("thanks") });
  lumping.expectRevisions(folderWith(RIGHT), remarking(THANKS));
  const thread = await lumping.askAbout(INGRID);
  await thread.correctByForm({ goods: "41", postage: "7", comment: "and always say thanks" });
  expect(thread.lastReply()).toMatch(/\$7\.00[^]*Say thanks/);
});

it("keeps a reply that the model is down for, and reads it when the model is back", async () => {
  const shop = await openRulebook();
  Object.assign(shop.model.replies, { read_reply: DOWN, write_rule: () => ruleFor("thanks") });
  shop.expectRevisions(remarking(THANKS));
  const thread = await shop.askAbout(KWAME);
  await thread.reply("@Knack always say thanks");
  await resume(shop);
  expect(thread.replies().slice(1)).toMatchObject([{ text: expect.stringContaining("I have kept it") }]);

  shop.model.replies.read_reply = lesson("Say thanks.");
  await shop.restart();
  await resume(shop);
  expect(await shop.answerFor(LUCIA)).toContain("Say thanks.");
});

it("delays a correction through an outage that outlasts the queue's retries, and then learns it", async () => {
  const shop = await openRulebook(folderWith(LUMPED));
  const thread = await shop.askAbout(INGRID);
  const { queue } = shop.knack.store;
  const [handle, handlers] = [queue.handle, new Map()];
  // The last attempt comes after 21 s of pauses, so the test makes each attempt the last.
  queue.handle = (kind, handler) => handlers.set(kind.name, handler);
  handleLearning(shop.knack);
  handle(LEARN, (id) => handlers.get(LEARN.name)(id, { number: 5, isLast: true }));

  shop.model.replies.revise_method = DOWN;
  await thread.reply("goods=41 postage=7");
  await resume(shop);
  expect(thread.text().match(/I cannot learn this yet/g)).toHaveLength(1);
  expect(thread.lastReply()).toContain("These figures are Maya's");
  expect(await shop.lessons()).toEqual(["learning"]);

  shop.expectRevisions(folderWith(RIGHT));
  await resume(shop);
  expect([await shop.lessons(), await shop.current()]).toEqual([["learned"], 2]);
  expect(await shop.answerFor(KWAME)).not.toContain("open correction");
  expect(await shop.knack.store.marks.get("delayed-jobs")).toEqual({});
});
