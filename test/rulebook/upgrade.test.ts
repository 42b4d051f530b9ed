import { expect, it } from "vitest";
import { KnackError } from "../../src/base/errors.ts";
import {
  caseFor,
  folderWith,
  INGRID,
  KWAME,
  LUCIA,
  LUMPED,
  MATEO,
  NOOR,
  openShop,
  readingParcel,
  RIGHT,
} from "../gate/shop.ts";
import { writtenRule } from "../support/revisions.ts";
import { MAYA, OLIVE } from "../support/team.ts";
import { HELLO, openRulebook, remarking, ruleFor, THANKS } from "./support.ts";

const scriptOf = ({ recipe }) => recipe.scripts["split.js"];
const withScript = (folder, script) => ({ ...folder, recipe: { ...folder.recipe, scripts: { "split.js": script } } });
const edited = (folder, find, replace) => withScript(folder, scriptOf(folder).replace(find, replace));

/** The same method in other files, so that nothing merges with it. */
function rewritten(folder) {
  const steps = folder.recipe.steps.map((step) => (step.script ? { ...step, script: "parts.js" } : step));
  const scripts = { "parts.js": scriptOf(folder).replace(" paid.", " has paid.") };
  return { ...folder, recipe: { ...folder.recipe, steps, scripts } };
}

async function openThanking() {
  const shop = await openRulebook();
  const thread = await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  return Object.assign(shop, {
    thread,
    ownersDms: () =>
      shop.slack
        .dms(OLIVE)
        .map(({ text }) => text)
        .join("\n"),
  });
}

it("merges a release with a correction and a rule, twice over, with no model and no decision", async () => {
  const shipped = edited(remarking(), 'part("postage")', 'part("goods", "postage")');
  const shop = await openRulebook(shipped);
  shop.expectRevisions(remarking());
  await (await shop.askAbout(INGRID)).reply("goods=41 postage=7");
  await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  const asked = shop.model.asked.length;

  const commented = withScript(shipped, `// Splits an order.\n${scriptOf(shipped)}`);
  expect(await shop.release(commented)).toEqual([]);
  expect(shop.ownersDm()).toBeUndefined();
  expect(await shop.release(edited(commented, " paid.", " has paid."))).toEqual([]);
  expect(shop.ownersDm()).toMatch(/orders v5 the default, and some answers read differently[^]*has paid/);
  const thread = await shop.askAbout(MATEO);
  expect(thread.lastReply()).toMatch(/has paid[^]*Say thanks/);
  expect(await thread.figures()).toEqual({ goods: 6100, postage: 1300 });
  expect([shop.model.asked.length, await shop.decisions()]).toEqual([asked, 0]);
});

it("learns again what does not merge, while the old version answers, and tells the owner", async () => {
  const shop = await openThanking();
  const tooMuch = rewritten(remarking(THANKS));
  tooMuch.recipe.scripts["parts.js"] = tooMuch.recipe.scripts["parts.js"].replace("has paid", "owes us");
  shop.expectRevisions(tooMuch, rewritten(remarking(THANKS)));
  const [revise, meanwhile] = [shop.model.replies.revise_method, []];
  shop.model.replies.revise_method = async () => (meanwhile.push(await shop.current()), revise());

  expect((await shop.release(rewritten(remarking()))).join()).toContain("is being taught the lessons");
  expect(meanwhile).toEqual([2, 2]);
  expect(await shop.answerFor(LUCIA)).toMatch(/has paid[^]*Say thanks[^]*orders v3/);
  expect(shop.ownersDm()).toMatch(/I learned them again[^]*Maya's lesson "always say thanks"/);
  expect([await shop.decisions(), await shop.app.install()]).toEqual([0, []]);
  expect(await shop.entries()).toMatchObject([{ state: "learned", isChecked: true }]);
});

it("keeps the changes that merge, and names to the owner the guidance and the lesson that it would lose", async () => {
  const shop = await openThanking();
  const warm = edited(remarking(THANKS), " paid.", " kindly paid.");
  const guided = await shop.teach(MATEO, "be warmer", writtenRule("Be warmer."), [warm]);
  await shop.clickInDm(MAYA, "Approve");
  const greeting = edited(warm, "  const figures", `  const hello = "Say hello.";\n  const figures`);
  const used = edited(greeting, "unexplained, facts }", "unexplained, facts, openQuestions: [hello] }");
  await shop.teach(LUCIA, "zebra, say hello", ruleFor("hello", { parts: ["openQuestions"] }), [used], { inDm: true });
  expect(await shop.current()).toBe(4);

  await shop.release(edited(remarking(), " paid.", " has paid."));
  expect(shop.ownersDm()).toContain(`It would lose Maya's lesson "be warmer", which does not merge and has no check`);
  expect(shop.ownersDm()).toMatch(/It would lose a lesson that was given in private .*I could not learn it again/);
  expect(shop.ownersDms()).not.toMatch(/zebra|"always say thanks"/);
  expect(await shop.current()).toBe(4);

  await shop.approve();
  expect(await shop.answerFor(INGRID)).toMatch(/has paid[^]*Say thanks/);
  expect(await shop.lessons()).toEqual(["learned", "undone", "undone"]);
  expect(guided.lastReply()).toContain("Answers no longer follow it");
  await shop.clickInDm(OLIVE, "Undo");
  expect(await shop.lessons()).toEqual(["learned", "learned", "learned"]);
});

it("names an edit and a case to the owner where there is no model", async () => {
  const shop = await openShop(folderWith(LUMPED));
  await shop.propose(folderWith(RIGHT), await shop.app.members.person(OLIVE));
  await shop.confirm(INGRID);
  const [problem] = await shop.release(rewritten(folderWith(LUMPED)));
  expect(problem).toMatch(/lose Maya's case "Confirmed.*needs a model.*lose Olive's edit "An edit."/);
  expect(await shop.current()).toBe(2);
});

it("takes one approval for new tools, fetches old cases' reads, and names the case that cannot", async () => {
  const shop = await openRulebook({ ...remarking(), checks: [caseFor(MATEO)] });
  await shop.teach(KWAME, "always say thanks", ruleFor("thanks"), [remarking(THANKS)]);
  for (const buyer of [INGRID, MATEO]) await shop.confirm(buyer);
  const parcels = shop.knack.tools.get("shop.parcels.get");
  const { run } = parcels;
  parcels.run = (args, context) =>
    args.order === "ord_Ax1001" ? Promise.reject(new KnackError("refused", "No such parcel.")) : run(args, context);
  const release = rewritten(readingParcel(remarking()));
  const script = release.recipe.scripts["parts.js"].replace("unexplained };", 'unexplained, facts: ["Say thanks."] };');
  shop.expectRevisions({ recipe: { ...release.recipe, scripts: { "parts.js": script } } });

  const { fixture, ...shipped } = caseFor(NOOR);
  const read = { tool: "shop.parcels.get", args: { order: "ord_Ex1005" }, result: { id: "par_Ex1005", postage: 1700 } };
  await shop.release({
    ...release,
    checks: [{ ...shipped, fixture: { ...fixture, reads: [...fixture.reads, read] } }],
  });
  expect(shop.ownersDm()).toMatch(
    /new tools: shop.parcels.get[^]*I will teach it Maya's lesson[^]*retires 1 check that only the earlier release/,
  );
  expect(shop.callsOf("shop.parcels.get")).toBe(0);
  await shop.approve();
  const told = shop.slack
    .dms(OLIVE)
    .map(({ text }) => text)
    .join("\n");
  expect(told).toMatch(/learned them again[^]*say thanks[^]*could not fetch[^]*Confirmed: goods \+?\$41/);
  expect(await shop.answerFor(LUCIA)).toMatch(/has paid[^]*Say thanks/);
  expect(await shop.decisions()).toBe(1);
  expect(Object.values(await shop.checks())).toEqual(["retired", "active", "retired", "active", "active"]);
});

it("merges a waiting release anew when a lesson overtakes it, and brings no withdrawn lesson back", async () => {
  const shop = await openThanking();
  const asking = (folder) => ({
    ...folder,
    profile: { ...folder.profile, scope: { ...folder.profile.scope, owners: [OLIVE] } },
  });
  await shop.release(asking(edited(remarking(), " paid.", " has paid.")));
  await shop.teach(MATEO, "always say hello", ruleFor("hello"), [remarking(THANKS, HELLO)]);
  await shop.thread.click("Withdraw");
  await shop.approve();
  const answer = await shop.answerFor(LUCIA);
  expect(answer).toMatch(/has paid[^]*Say hello/);
  expect(answer).not.toContain("thanks");
});

it("falls back on the release itself where the merged lines fail its own checks", async () => {
  const shop = await openThanking();
  const release = edited(remarking(), "  const part", "  const unused = 0;\n  const part");
  const frozen = edited(release, "const facts = [];", "const facts = Object.freeze([]);");
  const shipped = { ...frozen, checks: [caseFor(INGRID)] };
  shop.expectRevisions(edited(frozen, "Object.freeze([])", '["Say thanks."]'));
  await shop.release(shipped);
  expect([await shop.current(), await shop.decisions()]).toEqual([3, 0]);
  expect(shop.ownersDm()).toContain("I learned them again");
});
