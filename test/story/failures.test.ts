import { join } from "node:path";
import { expect, it } from "vitest";
import { AS_PAIRS, IN_WORDS } from "../support/revisions.ts";
import { ACME, FIRST_ATTEMPT, HARBOR, JUNIPER, startTeam } from "../support/team.ts";

async function withScript(team, change) {
  const dir = await team.copyFolder(
    join(FIRST_ATTEMPT, "billing-support"),
    (files) => (files["explain.js"] = change(files["explain.js"])),
  );
  await team.restart({ KNACK_METHODS_DIR: dir, KNACK_WORKSPACE: "with-script" });
}

it("names the service that failed, writes no note, learns nothing, and tries again on a click", async () => {
  await using team = await startTeam();
  team.stripe.mishap = () => ({ reply: { status: 500, body: "Bad gateway" } });
  const thread = await team.ask(ACME);
  expect(thread.lastReply()).toMatch(/Stripe.*No note was written/s);
  expect([team.notes(), await team.knack.store.observations.list()]).toEqual([[], []]);

  team.stripe.mishap = () => undefined;
  await thread.click("Try again");
  expect(await thread.figures()).toEqual({ seats: 48_000 });
  expect(team.notes()).toHaveLength(1);
});

it("still answers when the note cannot be written, and says so", async () => {
  await using team = await startTeam();
  team.intercom.mishap = ({ method, url }) =>
    method === "POST" && url.pathname.endsWith("/notes") ? { reply: { status: 403, body: {} } } : undefined;
  const thread = await team.ask(ACME);
  expect(thread.replies()[0].text).toContain("I could not add the internal note");

  team.intercom.mishap = () => undefined;
  await thread.click("Add note");
  expect(team.notes()).toHaveLength(1);
});

it("says that it cannot find an unknown customer, and writes no note", async () => {
  await using team = await startTeam();
  const thread = await team.ask("Why did Globex's invoice jump? Leave a note.");
  expect(thread.lastReply()).toContain("I could not find that customer");
  expect(team.notes()).toEqual([]);

  await thread.reply("Juniper Labs");
  expect(await thread.figures()).toEqual({ seats: 36_000 });
});

it("declines work that no method does, and says that it needs a model", async () => {
  await using team = await startTeam();
  expect((await team.ask("Refund Acme's invoice")).lastReply()).toMatch(/None of my methods.*needs a model/);
  expect(team.stripe.requests).toEqual([]);
});

it("says so when the model's reply is malformed, and writes no note", async () => {
  await using team = await startTeam({
    replies: { route: () => "{not json", read_reply: () => ({ kind: 7 }), revise_method: () => "Sure!" },
  });
  expect((await team.ask("Dana seems puzzled, sort it out and leave a note")).lastReply()).toMatch(
    /model.*No note was written/s,
  );
  expect(team.notes()).toEqual([]);

  const thread = await team.ask("Why did Acme's invoice go up?");
  await thread.reply(IN_WORDS);
  expect(thread.lastReply()).toMatch(/could not read that correction.*model/);
  await thread.reply(AS_PAIRS);
  expect(thread.text()).toContain("The model's reply could not be used");
  expect([team.notes(), await team.version()]).toEqual([[], 2]);
});

it("routes with one model call when the words alone are not enough", async () => {
  const route = [{ methodId: "billing-support", inputs: [{ name: "customer", value: "Juniper Labs" }] }];
  await using team = await startTeam({ replies: { route } });
  const thread = await team.ask("Priya over at Juniper Labs is grumbling about money again");

  expect(await thread.figures()).toEqual({ seats: 36_000 });
  expect((await thread.run()).cost.modelCalls).toBe(1);
});

it.each([
  ["loops", "for (;;);", /time|longer|ran/],
  ["exhausts memory", "const hoard = new Map(); for (let i = 0; ; i++) hoard.set(i, [i]);", /memory|time|longer/],
  ["reaches for the host", "process.env.STRIPE_API_KEY;", /process is not defined/],
])("fails the step of a script that %s, and goes on", async (_what, code, cause) => {
  await using team = await startTeam();
  await withScript(team, (text) =>
    text.replace("const { currency }", `if (name === "Harbor") { ${code} }\n  const { currency }`),
  );

  const failed = (await team.ask(HARBOR)).lastReply();
  expect(failed).toContain('Step "explain" failed');
  expect(failed).toMatch(cause);
  expect(team.notes()).toEqual([]);
  expect(await (await team.ask(JUNIPER)).figures()).toEqual({ seats: 36_000 });
});

it("marks an answer that breaks an invariant as unconfirmed, and writes no note", async () => {
  await using team = await startTeam();
  await withScript(team, (text) => text.replace("unexplained: change - amount", "unexplained: 0"));
  const thread = await team.ask(HARBOR);

  expect(thread.lastReply()).toMatch(
    /^I could not confirm these figures.*parts come to \$0\.00, but the total is \+\$225\.00/s,
  );
  expect(thread.replies()[0].buttons).toEqual(["Correct this", "How did you get that?"]);
  expect(team.notes()).toEqual([]);
});
