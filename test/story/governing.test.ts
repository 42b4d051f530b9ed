import { join } from "node:path";
import { expect, it } from "vitest";
import { AS_PAIRS, GOOD, RIGHT } from "../support/revisions.ts";
import { ACME, FIRST_ATTEMPT, HARBOR, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";

/** Restarts on a fresh store, with these lines added to the first attempt's method.yaml. */
async function withProfile(team, lines) {
  const dir = await team.copyFolder(
    join(FIRST_ATTEMPT, "billing-support"),
    (files) => (files["method.yaml"] += `\n${lines}\n`),
  );
  await team.restart({ KNACK_METHODS_DIR: dir, KNACK_WORKSPACE: "with-profile" });
}

it("lets nobody outside the scope use the method, correct it or confirm it", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  team.slack.data.userGroups.find(({ id }) => id === "S0BILLING").users = [MAYA];
  await withProfile(team, "scope: { userGroups: [S0BILLING] }");

  expect((await team.ask(ACME, { user: SAM })).lastReply()).toContain("not open to you here");
  expect(team.stripe.requests).toEqual([]);

  const thread = await team.ask(ACME, { user: MAYA });
  await thread.reply(AS_PAIRS, SAM);
  expect(thread.lastReply()).toContain("not open to you here");
  await thread.click("Looks right", SAM);
  expect(team.lastEphemeral(SAM)).toContain("not open to you here");
  await thread.click("Undo", SAM);
  expect(await team.version()).toBe(2);
  expect((await thread.run()).standing).toBe("unreviewed");
  expect(team.model.asked).toEqual([]);
});

it("works only in the channels that the settings name", async () => {
  await using team = await startTeam({ env: { KNACK_CHANNELS: "C0SUPPORT" } });

  expect((await team.ask(ACME, { channel: "C0GENERAL" })).lastReply()).toContain("not open to you here");
  expect((await team.ask(ACME)).text()).toContain("4 new seats");
});

it("asks the owners by DM when the method wants approval, and promotes only on an owner's click", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  await withProfile(team, "approval: true\nscope: { owners: [sam@team.example] }");
  const thread = await team.ask(ACME);
  expect(thread.lastReply()).toContain("waits for an owner's approval");
  expect(team.slack.dms(OLIVE)).toEqual([]);
  expect(team.slack.dms(SAM).at(-1).text).toMatch(/needs an owner's approval.*\+\s+when:/s);
  await team.clickInDm(SAM, "Decline");
  expect(await team.version()).toBe(1);

  await thread.reply(AS_PAIRS);
  const [waiting] = await team.knack.store.verdicts.list({ state: "waiting" });
  const byMaya = { key: "k", from: (await thread.run()).asker, place: (await thread.run()).place, audience: "team" };
  expect((await team.app.inbox.press({ ...byMaya, name: "approve", target: waiting.id })).blocks[0].text).toContain(
    "Only an owner",
  );
  await team.clickInDm(SAM, "Approve");

  expect(await team.version()).toBe(2);
  expect(thread.lastReply()).toMatch(/^Corrected answer.*already/s);
  expect(await thread.figures()).toEqual(RIGHT);
});

it("restores the parent on Undo, and does not learn the undone lesson again until an owner brings it back", async () => {
  await using team = await startTeam();
  const thread = await team.ask(ACME);
  await thread.click("Undo", SAM);
  expect(thread.lastReply()).toContain("billing-support v1 is the default again");

  await team.ask(HARBOR);
  expect(await team.version()).toBe(1);
  expect(team.searches()).toBe(2);

  const check = (await team.knack.store.checks.list()).find(({ state }) => state === "suspended");
  const press = async (user) => {
    const from = await team.app.directory.person(user);
    const place = { surface: "slack", channel: user, thread: null };
    await team.app.inbox.press({
      key: user,
      from,
      place,
      audience: `person:${user}`,
      name: "restore-check",
      target: check.id,
    });
    await team.settle();
  };
  await press(SAM);
  expect(await team.version()).toBe(1);
  await press(OLIVE);
  expect(await team.version()).toBe(2);
});

it("undoes only the current version", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  const thread = await team.ask(ACME);
  await thread.reply(AS_PAIRS);
  expect(thread.replies()[1]).toMatchObject({ buttons: [], text: expect.stringContaining("Only the current version") });
  const { parentId } = (await team.edition()).version;
  expect(await team.press(MAYA, "undo", parentId)).toContain("Only the current version can be undone");

  await thread.click("Undo");
  expect(await team.version()).toBe(2);
  expect(await (await team.ask(ACME)).figures()).toEqual({ seats: 48_000 });
});

it("offers a note that was not asked for, and adds it once", async () => {
  await using team = await startTeam();
  const thread = await team.ask("Why did Acme's invoice go up?");
  expect(team.notes()).toEqual([]);

  const answer = thread.replies()[0];
  await Promise.all([team.slack.click(MAYA, answer, "Add note"), team.slack.click(SAM, answer, "Add note")]);
  await team.settle();
  expect(team.notes()).toHaveLength(1);
  expect(thread.replies()[0].text).toContain("I added the internal note");
});

it("writes nothing without a click when KNACK_WRITES=ask", async () => {
  await using team = await startTeam({ env: { KNACK_WRITES: "ask" }, replies: { revise_method: [GOOD] } });
  const thread = await team.ask(ACME);
  expect(thread.text()).toContain("Waiting for a click");
  await thread.click("Add note");
  await thread.reply(AS_PAIRS);
  expect(team.notes()).toHaveLength(1);

  await thread.click("Add note");
  expect(team.notes().at(-1)).toContain("Correction");
});

it("keeps what was said in a DM out of a channel's lesson and its proposer's request", async () => {
  await using team = await startTeam({ replies: { revise_method: () => GOOD } });
  await (await team.dm("Why did Juniper Labs' invoice go up?", SAM)).click("Looks right");
  const acme = await team.ask(ACME);
  await acme.reply(AS_PAIRS);
  // The revision also rewords the answer in the DM. Whoever decides is told so, and is not shown it.
  const asked = team.slack.dms(MAYA).at(-1).text;
  expect(asked).toContain("asked in private are not shown");
  await team.clickInDm(MAYA, "Approve");

  expect(await team.version()).toBe(3);
  expect(acme.text() + asked).not.toMatch(/\$360|Juniper/);
  expect(team.model.askedFor("revise_method")[0].text).not.toMatch(/Juniper|36000/);
});
