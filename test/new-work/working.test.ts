import { expect, it } from "vitest";
import { stringify } from "yaml";
import { reading, writtenRule } from "../support/revisions.ts";
import { MAYA, OLIVE, SAM } from "../support/team.ts";
import { propose, RECIPE, startWithMethod } from "./folders.ts";
import { GIVING_UP, HARBOR_LATE, LATE, lateScript, revision, startCarrierTeam } from "./support.ts";

const lesson = (fields) => () => reading("way_of_working", fields);
const first = (section) =>
  writtenRule(`Put ${section} first.`, {
    holds: `answer.order[0] === "${section}" ? [] : ["${section} must come first"]`,
    parts: ["order"],
  });
const untestable = () => writtenRule("Be brief.");
const yamlOf = (fields) => ({ "method.yaml": stringify({ ...RECIPE, ...fields }, { aliasDuplicateObjects: false }) });
const QUESTIONING = lateScript().replace("figures: [", 'openQuestions: ["Is the depot shut?"], figures: [');

/** A method whose summary is worded by a model. */
const worded = (prompt = "Word the summary.", guidance = "") => ({
  guidance,
  steps: [
    ...RECIPE.steps,
    { id: "words", prompt, args: { summary: "steps.answer.summary" }, result: { text: "text" } },
  ],
  report: "merge(steps.answer, {summary: steps.words.text})",
});
const wording = ({ text }) => ({ text: text.includes("Be brief") ? "Late." : "There are some late parcels." });

it("learns to list open questions first, and lets no later change undo it", async () => {
  const replies = {
    read_reply: lesson({ lesson: "List open questions first." }),
    write_rule: [first("openQuestions")],
    revise_method: [revision(yamlOf({ layout: ["facts"] })), revision(yamlOf({ layout: ["openQuestions"] }))],
  };
  await using team = await startWithMethod({ script: QUESTIONING }, { replies });
  const thread = await team.ask(LATE);
  await thread.reply("Always list open questions first");
  expect(team.model.askedFor("revise_method")[1].text).toContain("openQuestions must come first");
  expect(thread.text()).toContain("Learned: late-parcels v2");
  expect((await team.ask(HARBOR_LATE)).lastReply()).toMatch(/Is the depot shut[^]*Postage/);
  await expect(propose(team, { script: QUESTIONING })).rejects.toThrow("does not follow a lesson");
});

it("lets only its teacher give up a lesson for its opposite", async () => {
  const script = QUESTIONING.replace("figures: [", 'facts: ["The depot is in Leeds."], figures: [');
  await using team = await startWithMethod({ script }, { replies: {} });
  const teach = async (firstSection, user) => {
    team.model.replies.read_reply = lesson({ lesson: "Put that first." });
    team.model.replies.write_rule = () => first(firstSection);
    team.model.replies.revise_method = () => revision(yamlOf({ layout: [firstSection] }));
    await (await team.ask(LATE, { user })).reply(`Always put ${firstSection} first`);
    return (await team.edition("late-parcels")).version.recipe.layout;
  };
  expect(await teach("openQuestions", MAYA)).toEqual(["openQuestions"]);
  expect(await teach("facts", SAM)).toEqual(["openQuestions"]);
  await team.clickInDm(MAYA, "Keep the new one");
  expect((await team.edition("late-parcels")).version.recipe.layout).toEqual(["facts"]);
});

it("learns to make a look-up that it was told to make", async () => {
  const steps = [{ id: "depots", tool: "carrier.list_depots" }, ...RECIPE.steps];
  const replies = {
    read_reply: lesson({ lesson: "Look at the depots too." }),
    write_rule: [
      writtenRule("Look at the depots.", {
        holds: 'calls.some(({ tool }) => tool === "carrier.list_depots") ? [] : ["the depots were not read"]',
      }),
    ],
    revise_method: [revision(yamlOf({ guidance: "Depots matter." })), revision(yamlOf({ steps }))],
  };
  await using team = await startWithMethod({ scope: { tools: ["carrier.list_depots"] } }, { replies });
  await (await team.ask(LATE)).reply("Always look at the depots too");
  expect((await team.edition("late-parcels")).version.recipe.steps[0].tool).toBe("carrier.list_depots");
});

it("shows the proposer the look-ups beyond the method's scope once it gives up, and asks an owner for one", async () => {
  const steps = [{ id: "depots", tool: "carrier.list_depots" }, ...RECIPE.steps];
  const holds = 'calls.some(({ tool }) => tool === "carrier.list_depots") ? [] : ["the depots were not read"]';
  const replies = {
    read_reply: lesson({ lesson: "Look at the depots too." }),
    write_rule: [writtenRule("Look at the depots.", { holds })],
    revise_method: [GIVING_UP, revision(yamlOf({ steps }))],
  };
  await using team = await startWithMethod({}, { replies });
  await (await team.ask(LATE)).reply("Always look at the depots too");
  const offered = team.model.askedFor("revise_method").map(({ text }) => text.includes("carrier.list_depots("));
  expect(offered).toEqual([false, true]);
  expect(await team.version("late-parcels")).toBe(1);
  await team.clickInDm(OLIVE, "Approve");
  expect((await team.edition("late-parcels")).version.recipe.steps[0].tool).toBe("carrier.list_depots");
});

it("asks an owner about a change of wording that also changes figures", async () => {
  const replies = {
    read_reply: lesson({ lesson: "Be brief." }),
    write_rule: untestable,
    revise_method: () => revision({ "answer.js": lateScript(["lost"]) }),
  };
  await using team = await startWithMethod({}, { replies });
  await (await team.ask(LATE)).reply("Always be brief");
  expect(await team.version("late-parcels")).toBe(1);
  expect(team.slack.dms(OLIVE).at(-1).text).toContain("it changes figures too");
});

it.each([
  ["prompt", worded("Word the summary. Be brief.")],
  ["guidance", worded(undefined, "Be brief.")],
])("runs a model step again on every case when its %s has changed", async (_what, revised) => {
  const replies = {
    method_step: wording,
    read_reply: lesson({ lesson: "Be brief." }),
    write_rule: untestable,
    revise_method: [revision(yamlOf(revised))],
  };
  await using team = await startWithMethod(worded(), { replies });
  await (await team.ask(HARBOR_LATE)).click("Looks right");
  const thread = await team.ask(LATE);
  await thread.reply("Always be brief");
  const again = team.model.askedFor("method_step").filter(({ text }) => text.includes("Be brief"));
  expect(again.map(({ text }) => /Acme|Harbor/.exec(text)[0]).sort()).toEqual(["Acme", "Harbor"]);
  await team.clickInDm(MAYA, "Approve");
  expect((await thread.run()).report.summary).toBe("Late.");
});

it("promotes no changed prompt whose new reply breaks a case, or that could not be run", async () => {
  const replies = {
    method_step: ({ text }) => ({ text: text.includes("Be brief") ? "" : "There are some." }),
    read_reply: lesson({ lesson: "Be brief." }),
    write_rule: untestable,
    revise_method: [revision(yamlOf(worded(undefined, "Be brief."))), GIVING_UP],
  };
  await using team = await startWithMethod(worded(), { replies });
  const thread = await team.ask(LATE);
  await thread.click("Looks right");
  await thread.reply("Always be brief");
  expect(thread.lastReply()).toContain("Nothing changed");

  await team.restart({ OPENAI_BASE_URL: undefined });
  await expect(propose(team, worded("Word it kindly."))).rejects.toThrow("could not be replayed");
  expect(await team.version("late-parcels")).toBe(1);
});

it("makes a method of the agent loop's answer with the lesson that a teammate gave on it", async () => {
  const replies = {
    read_reply: lesson({ lesson: "Ask about the depot." }),
    write_rule: () =>
      writtenRule("Ask about the depot.", {
        holds: '/depot/.test(answer.openQuestions.join()) ? [] : ["no question about the depot"]',
        parts: ["openQuestions"],
      }),
    revise_method: [revision({ "answer.js": QUESTIONING })],
  };
  await using team = await startCarrierTeam({ replies });
  await (await team.ask(LATE)).reply("Always ask about the depot");
  expect((await team.ask(HARBOR_LATE)).lastReply()).toContain("Is the depot shut?");
});
