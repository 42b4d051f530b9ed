// On the first attempt's method, v2 is the shortcut and v3 the correction.
import { join } from "node:path";
import { expect, it } from "vitest";
import { proposeFolder } from "../../src/manage/folders.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { knack } from "../cli/knack.ts";
import { AS_PAIRS, GIVES_UP, GOOD, RIGHT } from "../support/revisions.ts";
import { ACME, FIRST_ATTEMPT, HARBOR, JUNIPER, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";
import { METHOD, signIn } from "../web/support.ts";

const RIVAL = "seats=240 proration=120 credits=120";
const ALWAYS_GOOD = { replies: { revise_method: () => GOOD } };

const checkFrom = async (team, origin) => (await team.knack.store.checks.list()).find((one) => one.origin === origin);
const shown = async (team) => (await knack(team.env, "methods", "show", METHOD, "--json")).json();
const pageFor = async (team, path, user = OLIVE) => (await (await signIn(team, user)).get(path)).text;
const lastDm = (team, user = OLIVE) => team.slack.dms(user).at(-1);

async function taught(team) {
  const thread = await team.ask(ACME);
  await thread.reply(AS_PAIRS, SAM);
  expect(await team.version()).toBe(3);
  return thread;
}

async function propose(team, user, edit) {
  const dir = await team.copyFolder(join(FIRST_ATTEMPT, METHOD), edit);
  const [folder, person] = [await loadFolder(dir, team.knack.tools), await team.app.members.person(user)];
  return proposeFolder(team.knack, folder, person, "An edit.").finally(team.settle);
}
const withLine = (line) => (files) => (files["method.yaml"] += `\n${line}\n`);

it("binds a shortcut's check again when it is retired and brought back", async () => {
  await using team = await startTeam();
  await team.ask(ACME);
  const { id } = await checkFrom(team, "shortcut");
  await team.press(OLIVE, "retire-check", id);
  expect(await team.press(OLIVE, "restore-check", id)).toBe("The check is back.");
  expect((await shown(team)).checks).toContainEqual(expect.objectContaining({ id, state: "active", isOpen: false }));
  expect(await propose(team, SAM)).toMatchObject({ state: "rejected", reasons: ["It breaks 1 confirmed case."] });
});

it("learns an undone shortcut again when its check is brought back", async () => {
  await using team = await startTeam();
  await (await team.ask(ACME)).click("Undo");
  await team.press(OLIVE, "restore-check", (await checkFrom(team, "shortcut")).id);
  expect(await team.version()).toBe(2);
});

it("does all that the first promotion did when a check is brought back, and tells of the next Undo", async () => {
  await using team = await startTeam(ALWAYS_GOOD);
  const first = await taught(team);
  await first.click("Undo");
  const second = await team.ask(ACME);
  expect(second.lastReply()).toContain("4 new seats");
  const wrong = await second.run();

  await team.press(OLIVE, "restore-check", (await checkFrom(team, "correction")).id);
  expect(first.lastReply()).toContain("Learned: billing-support v3");
  expect(second.replies()[0].text).toContain("v3 shows that this answer was wrong");
  expect(second.replies()[0].buttons).not.toContain("Draft for customer");
  await team.clickInDm(OLIVE, `Correct ${wrong.id}`);
  expect(await second.figures()).toEqual(RIGHT);
  expect(team.notes().at(-1)).toContain(`Correction: this replaces Knack&#39;s earlier note (${wrong.id})`);

  await first.click("Undo");
  expect(first.text().match(/Maya undid billing-support v3/g)).toHaveLength(2);
  expect(await team.version()).toBe(2);
});

it("asks the owner before a remainder brings back what they rolled back", async () => {
  await using team = await startTeam(ALWAYS_GOOD);
  await taught(team);
  await team.press(OLIVE, "undo", (await team.edition()).version.id);
  await team.ask(HARBOR);
  expect(await team.version()).toBe(2);
  expect(lastDm(team).text).toMatch(/It brings back what v3 did, which Olive.* rolled back/);
  await team.clickInDm(OLIVE, "Approve");
  expect(await team.version()).toBe(3);
});

it("shows a confirmed case as open once a rollback leaves it failing", async () => {
  await using team = await startTeam(ALWAYS_GOOD);
  const thread = await taught(team);
  await (await team.ask(HARBOR)).click("Looks right");
  await thread.click("Undo");
  const { id } = await checkFrom(team, "confirmation");
  expect((await shown(team)).checks).toContainEqual(expect.objectContaining({ id, isOpen: true }));
  expect((await team.ask(JUNIPER)).replies()[0].text).toContain("open correction");
});

it("holds the second of two rival corrections that come at the same moment", async () => {
  await using team = await startTeam();
  const runs = [await (await team.ask(ACME)).run(), await (await team.ask(ACME)).run()];
  const correct = async ({ id, place, audience }, user, text) => {
    const from = await team.app.members.person(user);
    return () => team.app.inbox.hear({ key: id, from, place, audience, text, isAddressed: true });
  };
  const both = [await correct(runs[0], MAYA, AS_PAIRS), await correct(runs[1], SAM, RIVAL)];
  await Promise.all(both.map((send) => send()));
  await team.settle();
  const corrections = (await team.knack.store.observations.list()).filter(({ kind }) => kind === "correction");
  expect(corrections.map(({ state }) => state).sort()).toEqual(["held", "open"]);
  const asked = team.slack.dms(OLIVE).find(({ buttons }) => buttons.includes("Agree"));
  expect(asked.text).toContain("It contradicts the case");
});

it("says that a waiting edit is out of date once another is approved", async () => {
  await using team = await startTeam();
  await propose(team, OLIVE, withLine("approval: true"));
  const edit = (comment) => (files) => {
    withLine("approval: true")(files);
    files["pick.js"] += `// ${comment}\n`;
  };
  const [a, b] = [await propose(team, SAM, edit("A")), await propose(team, SAM, edit("B"))];
  const dmFor = ({ id }) => team.slack.dms(OLIVE).find(({ text }) => text.includes(id));
  await team.slack.click(OLIVE, dmFor(a), "Approve");
  await team.settle();

  expect(dmFor(a)).toMatchObject({ buttons: [], text: expect.stringMatching(/Approved by Olive.* on 2026-/) });
  const why = "Another change came first (billing-support v3)";
  expect(dmFor(b)).toMatchObject({ buttons: [], text: expect.stringContaining(`Out of date. ${why}`) });
  expect(await pageFor(team, `/candidates/${b.id}`)).toContain(why);
  expect((await knack(team.env, "waiting", "--json")).json()).toEqual([]);
});

it("says who declined a fix that passes", async () => {
  await using team = await startTeam(ALWAYS_GOOD);
  await propose(team, OLIVE, withLine("approval: true"));
  const thread = await team.ask(ACME);
  const { id } = await thread.run();
  await thread.reply(AS_PAIRS, SAM);
  await team.clickInDm(OLIVE, "Decline");
  const page = await pageFor(team, `/runs/${id}`);
  expect(page).toContain("Its revision was declined by Olive");
  expect(page).not.toContain("No revision passes it yet");
});

it("gives an answer that a later version proves wrong the same standing everywhere", async () => {
  await using team = await startTeam(ALWAYS_GOOD);
  const earlier = await team.ask(ACME);
  const { id } = await earlier.run();
  await taught(team);
  const warning = "billing-support v3 shows that this answer was wrong";
  expect(earlier.replies()[0].text).toContain(warning);
  expect(await pageFor(team, `/runs/${id}`)).toMatch(new RegExp(`Shown wrong.*${warning}`));
  expect(await pageFor(team, "/runs")).toContain("Shown wrong");
  expect((await knack(team.env, "runs", "list")).stdout).toMatch(new RegExp(`${id}.*Shown wrong`));
  const json = (await knack(team.env, "runs", "show", id, "--json")).json();
  expect(json).toMatchObject({ standing: "disputed", trust: { kind: "wrong" } });
});

it("offers no draft while the method has an open correction, on earlier answers too", async () => {
  await using team = await startTeam({ replies: { revise_method: [GIVES_UP] } });
  const earlier = await team.ask(JUNIPER);
  const hasDraft = (thread) => thread.replies()[0].buttons.includes("Draft for customer");
  expect(hasDraft(earlier)).toBe(true);
  const corrected = await team.ask(ACME);
  await corrected.reply(AS_PAIRS);
  expect([hasDraft(earlier), hasDraft(await team.ask(JUNIPER))]).toEqual([false, false]);
  await corrected.click("Withdraw");
  expect(hasDraft(earlier)).toBe(true);
});

it("shows, records and rolls back a change to routing and to the need for approval", async () => {
  await using team = await startTeam();
  await propose(team, OLIVE, withLine("approval: true"));
  const { profile } = (await team.edition()).method;
  const [moved] = profile.routing.declines;
  const routing = { examples: [...profile.routing.examples, moved], declines: profile.routing.declines.slice(1) };
  const folder = await loadFolder(join(FIRST_ATTEMPT, METHOD), team.knack.tools);
  const edited = { ...folder, profile: { ...folder.profile, routing } };
  const { id } = await proposeFolder(team.knack, edited, await team.app.members.person(SAM), "Tidier.");
  await team.settle();
  const changes = [
    "It removes the need for an owner's approval of every change.",
    `It adds “${moved}” to the requests that the method takes.`,
    `It takes “${moved}” out of the requests that the method declines.`,
  ];
  const asked = [lastDm(team).text, await pageFor(team, `/candidates/${id}`)];
  await team.clickInDm(OLIVE, "Approve");
  const { stdout: history } = await knack(team.env, "methods", "history", METHOD);
  for (const text of [...asked, history]) for (const change of changes) expect(text).toContain(change);

  await knack(team.env, "methods", "rollback", METHOD);
  expect((await team.edition()).method.profile).toEqual(profile);
});

it("leaves a change of scope to an owner, who can reverse it from the history", async () => {
  await using team = await startTeam();
  await propose(team, OLIVE, withLine("approval: true\nscope: { channels: [C0SUPPORT] }"));
  expect(await team.press(OLIVE, "undo", (await team.edition()).version.id)).toContain("The scope stays as it is");
  expect((await team.ask(JUNIPER, { channel: "C0GENERAL" })).lastReply()).toContain("not open to you here");

  const lines = (await knack(team.env, "methods", "history", METHOD, "--json")).json();
  const { id } = lines.find(({ event }) => event === "method-changed");
  expect(await team.press(SAM, "restore-scope", id)).toContain("Only an owner");
  expect(await team.press(OLIVE, "restore-scope", id)).toBe("The earlier scope is back.");
  expect((await team.ask(JUNIPER, { channel: "C0GENERAL" })).text()).toContain("Juniper");
  expect(await team.press(OLIVE, "restore-scope", id)).toContain("out of date");
});

it("asks the author of a contradicted correction in a DM to share it before any owner is asked", async () => {
  await using team = await startTeam();
  const dm = await team.dm(ACME, SAM);
  await dm.reply("seats=777");
  expect(dm.replies().at(-1).buttons).toEqual(["Share with the owners", "Withdraw"]);
  expect(team.slack.dms(OLIVE)).toEqual([]);
  const home = await team.slack.openHome(OLIVE);
  expect(home.text).toContain("its author has been asked to share it");
  expect(home.buttons).not.toContain("Agree");

  await dm.click("Share with the owners");
  expect(lastDm(team)).toMatchObject({
    buttons: ["Agree", "Dismiss"],
    text: expect.stringMatching(/777.*speaks against/s),
  });
  expect(dm.replies().at(-1)).toMatchObject({ buttons: ["Withdraw"], text: expect.stringContaining("Shared by Sam") });
});

it("shows one history in Slack, the console and the terminal, and calls an undone version undone", async () => {
  await using team = await startTeam(ALWAYS_GOOD);
  const thread = await taught(team);
  const { verdictId } = (await team.edition()).version;
  await thread.click("Undo");
  expect(thread.replies().find(({ text }) => text.includes("Learned: billing-support v3"))).toMatchObject({
    buttons: [],
    text: expect.stringMatching(/Undone by Maya.* on 2026-11-05 \d\d:\d\d UTC/),
  });

  await team.slack.openHome(OLIVE);
  await team.slack.click(OLIVE, "home", "History");
  await team.settle();
  const views = [
    team.slack.home(OLIVE).text,
    await pageFor(team, `/methods/${METHOD}`),
    (await knack(team.env, "methods", "history", METHOD)).stdout,
  ];
  for (const view of views) expect(view).toMatch(/Maya[^.]* rolled back v3.*Knack promoted.*Sam[^.]* raised a lesson/s);
  const candidate = await pageFor(team, `/candidates/${verdictId}`);
  expect(candidate).toMatch(/Undone.*rolled back v3/);
  expect(candidate).not.toContain("Promoted");
});
