import { expect, it } from "vitest";
import { INGRID, KWAME, LUCIA } from "../gate/shop.ts";
import { openRulebook, remarking, ruleFor, THANKS } from "../rulebook/support.ts";
import { ORDER, SAID } from "../rules/support.ts";
import { writtenRule } from "../support/revisions.ts";
import { OLIVE, SAM } from "../support/team.ts";
import { signIn } from "./support.ts";

it("shows a lesson with its proof, and lets an owner narrow it, give it on and withdraw it", async () => {
  const shop = await openRulebook();
  const other = remarking();
  const routing = { examples: ["Audit the parcel of this buyer"], declines: [] };
  await shop.propose(
    { ...other, profile: { ...other.profile, id: "parcels", routing } },
    await shop.app.members.person(OLIVE),
  );
  await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  const [sam, olive] = [await signIn(shop, SAM), await signIn(shop, OLIVE)];
  expect(sam.page.text).toMatch(
    /Maya.*Learned Checked always say thanks.*Applied to 1 answer, and held on 1.*Before and after/,
  );
  expect(sam.page.markup).toContain("<ins>Say thanks.</ins>");
  expect(sam.page.forms.map(({ text }) => text)).toEqual(["Sign out"]);

  expect((await olive.press("Give to another", { methodId: "parcels" })).text).toContain(
    "parcels has no answer to learn on",
  );
  expect(await shop.answerFor(LUCIA)).toContain("thanks");
  const exception = { applies: `${ORDER}.postage === 0`, holds: `!/thanks/.test(${SAID})`, isFollowed: true };
  shop.model.replies.write_rule = () => writtenRule("No thanks for free postage.", exception);
  shop.expectRevisions(remarking(`if (order.postage) ${THANKS}`));
  await olive.press("Where should it apply", { words: "only when they paid postage" });
  await shop.settle();
  expect([await shop.answerFor(LUCIA), await shop.answerFor(INGRID)].map((text) => text.includes("thanks"))).toEqual([
    false,
    true,
  ]);

  expect((await olive.get("/")).text).toContain("only when they paid postage");
  await olive.press("Withdraw");
  await shop.settle();
  expect((await olive.get("/")).text).toContain("0 in force");
  expect(await shop.answerFor(INGRID)).not.toContain("thanks");
});

it("puts two lessons that cannot both stand to their decider, in both teachers' words", async () => {
  const shop = await openRulebook();
  await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  const never = writtenRule("Never say thanks.", { holds: `!/thanks/.test(${SAID})`, contradicts: [1] });
  await shop.teach(LUCIA, "stop saying thanks", never, [remarking()], { user: SAM });
  const olive = await signIn(shop, OLIVE);
  expect(olive.page.text).toMatch(/Waiting for you.*New Sam.*stop saying thanks.*Earlier Maya.*always say thanks/);
  await olive.press("Keep the new one");
  await shop.settle();
  expect(await shop.answerFor(INGRID)).not.toContain("thanks");
});
