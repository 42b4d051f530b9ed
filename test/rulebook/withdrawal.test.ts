import { expect, it } from "vitest";
import { mergeText } from "../../src/improve/merge.ts";
import { folderWith, INGRID, KWAME, LUCIA, LUMPED, MATEO, RIGHT } from "../gate/shop.ts";
import { ORDER, SAID } from "../rules/support.ts";
import { writtenRule } from "../support/revisions.ts";
import { MAYA, OLIVE, SAM } from "../support/team.ts";
import { HELLO, openRulebook, remarking, ruleFor, THANKS } from "./support.ts";

/** Maya teaches thanks, and then Sam hello, with this revision. */
async function twoLessons(second = remarking(THANKS, HELLO)) {
  const shop = await openRulebook();
  const first = await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  await shop.teach(MATEO, "always say hello", ruleFor("hello"), [second], { user: SAM });
  expect(await shop.answerFor(LUCIA)).toMatch(/thanks[^]*hello/);
  return { shop, first };
}
const ENTANGLED = remarking('for (const word of ["thanks", "hello"]) facts.push(`Say ${word}.`);');

it.each([
  ["the next line", remarking(THANKS, HELLO)],
  ["the same line", remarking(`${THANKS} ${HELLO}`)],
])("takes a lesson out with no model and no decision, and keeps a later one on %s", async (_where, second) => {
  const { shop, first } = await twoLessons(second);
  const asked = shop.model.asked.length;
  expect(await shop.press(SAM, "withdraw", (await shop.entry("thanks")).id)).toContain("Only Maya or an owner");
  await first.click("Withdraw");

  const answer = await shop.answerFor(LUCIA);
  expect([/thanks/.test(answer), /hello/.test(answer), /does not follow/.test(answer)]).toEqual([false, true, false]);
  expect(first.text()).toContain("The lesson is out of orders v4, and the other lessons stand.");
  expect(first.lastReply()).not.toContain("thanks");
  expect([shop.model.asked.length, await shop.decisions()]).toEqual([asked, 0]);
  expect(await shop.entries()).toMatchObject([{ isChecked: true }, { status: "Withdrawn", isChecked: false }]);
});

it("asks the model where later changes overlap it, and sends back a revision that still follows it", async () => {
  const { shop } = await twoLessons(ENTANGLED);
  shop.expectRevisions(remarking(THANKS, HELLO), remarking(), remarking(HELLO));
  await shop.press(OLIVE, "withdraw", (await shop.entry("thanks")).id);
  const feedback = shop.model.askedFor("revise_method").at(-1).text;
  expect(feedback).toMatch(/has been withdrawn[^]*still follows the withdrawn lesson[^]*does not follow a lesson/);
  expect(await shop.answerFor(LUCIA)).not.toContain("thanks");
  expect(await shop.answerFor(LUCIA)).toContain("hello");
});

it("says so when nothing can take it out, and lets an owner try again", async () => {
  const { shop, first } = await twoLessons(ENTANGLED);
  await first.click("Withdraw");
  expect(first.lastReply()).toContain("A withdrawn lesson is still part of orders v3");
  expect((await shop.entry("thanks")).status).toBe("Withdrawn, but still part of the method");

  shop.expectRevisions(remarking(HELLO));
  await shop.clickInDm(OLIVE, "Try again");
  expect((await shop.entry("thanks")).status).toBe("Withdrawn");
  expect(await shop.answerFor(LUCIA)).not.toContain("thanks");
});

it("keeps a correction's figures where a later confirmed answer needs them", async () => {
  const shop = await openRulebook(folderWith(LUMPED));
  shop.expectRevisions(folderWith(RIGHT));
  const corrected = await shop.askAbout(INGRID);
  await corrected.reply("goods=41 postage=7");
  await shop.confirm(MATEO);
  const thanking = folderWith(RIGHT.replace("unexplained };", 'unexplained, facts: ["Say thanks."] };'));
  await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [thanking]);
  await corrected.click("Withdraw");
  expect(corrected.lastReply()).toMatch(/still part of orders v3.*other checks fail. It breaks 1 confirmed case/);
  expect(await (await shop.askAbout(KWAME)).figures()).toEqual({ goods: 8300, postage: 900 });
});

it("lets an owner narrow a rule with one decision, and withdraws the narrowing with its lesson", async () => {
  const { shop, first } = await twoLessons();
  const { id } = await shop.entry("always say thanks");
  const target = JSON.stringify({ id, words: "only when they paid postage" });
  expect(await shop.press(MAYA, "narrow-lesson", target)).toContain("Only an owner");

  const exception = { applies: `${ORDER}.postage === 0`, holds: `!/thanks/.test(${SAID})`, isFollowed: true };
  shop.model.replies.write_rule = () => writtenRule("No thanks for free postage.", exception);
  shop.expectRevisions(remarking(`if (order.postage) ${THANKS}`, HELLO));
  await shop.slack.openHome(OLIVE);
  await shop.clickAtHome(OLIVE, "All lessons");
  await shop.slack.click(OLIVE, "home", "Narrow", id);
  await shop.slack.submit(OLIVE, { "Where should it apply?": "only when they paid postage" });
  await shop.settle();
  expect(first.text()).toMatch(/Olive.* narrowed this lesson[^]*Learned: orders v4[^]*It is an exception/);
  expect(await shop.answerFor(LUCIA)).not.toMatch(/thanks|does not follow/);
  expect([/thanks/.test(await shop.answerFor(INGRID)), await shop.decisions()]).toEqual([true, 0]);

  await shop.press(MAYA, "withdraw", id);
  expect(await shop.lessons()).toEqual(["withdrawn", "learned", "withdrawn"]);
  expect(await shop.answerFor(INGRID)).not.toContain("thanks");
});

it("gives a lesson to another method, which learns it by a rule and a gate of its own", async () => {
  const shop = await openRulebook();
  const routing = { examples: ["Audit the parcel", "Audit the parcel of this buyer"], declines: [] };
  const other = remarking();
  await shop.propose(
    { ...other, profile: { ...other.profile, id: "parcels", routing } },
    await shop.app.members.person(OLIVE),
  );
  const taught = await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  const target = JSON.stringify({ id: (await shop.entry("thanks")).id, methodId: "parcels" });
  expect(await shop.press(OLIVE, "give-lesson", target)).toContain("parcels has no answer to learn on yet");

  const audit = await shop.ask(`Audit the parcel of ${MATEO}`, { user: SAM });
  shop.model.replies.write_rule = () => ruleFor("thanks");
  shop.expectRevisions(remarking(HELLO), remarking(THANKS));
  expect(await shop.press(MAYA, "give-lesson", target)).toContain("Only an owner");
  await shop.press(OLIVE, "give-lesson", target);
  expect(taught.lastReply()).toContain("Learned: parcels v2");
  expect(audit.replies()).toHaveLength(1);
  expect((await shop.ask(`Audit the parcel of ${LUCIA}`)).lastReply()).toContain("Say thanks.");
  expect(await shop.entries()).toContainEqual(
    expect.objectContaining({ methodId: "parcels", teacher: "Maya", isChecked: true }),
  );
  expect(await shop.press(OLIVE, "give-lesson", target)).toContain("has that lesson already");
});

it.each([
  ["changes apart", "a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"],
  ["changes that touch", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  ["two changes to one line", "a b\n", "A b\n", "a B\n", undefined],
  ["two insertions at one place", "a\nb\n", "a\nx\nb\n", "a\ny\nb\n", undefined],
  ["an insertion within a deletion", "a\nb\nc\n", "a\nx\nb\nc\n", "c\n", undefined],
])("merges lines: %s", (_what, base, ours, theirs, merged) => {
  expect(mergeText({ base, ours, theirs })).toBe(merged);
});
