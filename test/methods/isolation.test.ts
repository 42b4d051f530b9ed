import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { recipeFiles, writeFiles } from "../../src/method/files.ts";
import { reading, writtenRule } from "../support/revisions.ts";
import { MAYA, startTeam } from "../support/team.ts";

const LESSON = "Always put the sources first, as auditors read those.";

/** No shipped method has a model step, so this one shows what such a step is sent. */
const GREETER = `
id: greeter
title: Greeting
description: Makes up a friendly greeting for the team.
routing: { examples: [Make up a friendly greeting for the team] }
guidance: Keep it short.
steps:
  - { id: words, prompt: Greet the team., result: { summary: text } }
report: steps.words
`;

it("a lesson in one method changes nothing in another, prompts included", async () => {
  const methods = await mkdtemp(join(tmpdir(), "knack-methods-"));
  onTestFinished(() => rm(methods, { recursive: true }));
  for (const id of ["failed-payment", "account-brief"])
    await cp(`methods/${id}`, join(methods, id), { recursive: true });
  await writeFiles(join(methods, "greeter"), { "method.yaml": GREETER });

  // The revision also changes the sources, which account-brief gets from the same tool.
  async function revise() {
    const { recipe } = (await team.edition("failed-payment")).version;
    const scripts = {
      ...recipe.scripts,
      "explain.js": recipe.scripts["explain.js"].replace(
        "...who.sources",
        "...who.sources.map((source) => ({ ...source, label: `${source.label} (audit)` }))",
      ),
    };
    const files = Object.entries(recipeFiles({ ...recipe, scripts, guidance: LESSON, layout: ["sources"] }));
    return {
      outcome: "revised",
      files: files.map(([path, content]) => ({ path, content })),
      cites: [],
      explanation: "Sources come first.",
    };
  }
  await using team = await startTeam({
    methods,
    replies: {
      method_step: () => ({ summary: "Good morning." }),
      read_reply: ({ text }) =>
        text.includes(LESSON) ? reading("way_of_working", { lesson: LESSON }) : reading("not_for_me"),
      write_rule: () => writtenRule(LESSON),
      revise_method: revise,
    },
  });

  async function useTheOthers() {
    const asked = team.model.asked.length;
    const brief = await team.ask("Brief me on Harbor before my call");
    await brief.reply("Good to know before we talk");
    await team.ask("Make up a friendly greeting for the team");
    const { version, method } = await team.edition("account-brief");
    return {
      version,
      profile: method.profile,
      checks: await team.knack.store.checks.list({ method_id: "account-brief" }),
      report: (await brief.run()).report,
      prompts: team.model.asked.slice(asked).map(({ purpose, text }) => ({ purpose, text })),
    };
  }

  const before = await useTheOthers();
  expect(before.prompts.map(({ purpose }) => purpose)).toEqual(expect.arrayContaining(["read_reply", "method_step"]));

  await (await team.ask("Why did Harbor's payment fail?")).reply(LESSON);
  await team.clickInDm(MAYA, "Approve");
  expect((await team.edition("failed-payment")).version.recipe.guidance).toBe(LESSON);
  expect((await team.ask("Why did Acme's payment fail?")).lastReply()).toContain("Stripe customer (audit)");

  expect(await useTheOthers()).toEqual(before);
});
