import { describe, expect, it } from "vitest";
import { openApp } from "../../src/app/app.ts";
import { DEMO_NOW } from "../../src/demo/stage.ts";
import { sendDigests } from "../../src/manage/digest.ts";
import { GOOD } from "../support/revisions.ts";
import { ACME, HARBOR, MAYA, OLIVE, SAM, startTeam } from "../support/team.ts";
import { FIGURES, METHOD, proposeEdit, setScope } from "../web/support.ts";

const TITLE = "Explain an invoice change";
const DAY = 86_400_000;

async function click(team, user, label) {
  await team.slack.click(user, "home", label);
  await team.settle();
  return team.slack.home(user);
}

async function openScope(team, user) {
  await team.slack.openHome(user);
  await team.slack.click(user, "home", "Change scope");
  return team.slack.form(user);
}

async function submit(team, user, typed) {
  const problems = await team.slack.submit(user, typed);
  await team.settle();
  return problems;
}

describe("App Home", () => {
  it("shows a teammate their methods, the lessons and their own memories, and a guest nothing", async () => {
    await using team = await startTeam({ socket: true, replies: { revise_method: [GOOD] } });
    await (await team.dm(ACME)).reply(FIGURES);
    await team.dm("remember that I prefer tables");
    const [maya, sam, guest] = await Array.fromAsync([MAYA, SAM, "U0GUEST"], team.slack.openHome);
    expect(maya.text).toMatch(new RegExp(`${TITLE}[^]*“${FIGURES}”[^]*v3 · Maya[^]*Maya prefers tables`));
    expect(maya.buttons).toEqual([
      "Sign in to the console",
      "Checks",
      "History",
      "All lessons",
      "Send me a weekly digest",
    ]);
    expect(sam.text).toMatch(/A lesson that was given in private.\s+billing-support v3 · A teammate/);
    expect(sam.text).not.toContain("Maya");
    expect((await click(team, SAM, "Checks")).text).not.toContain("$240");
    expect(guest).toEqual({ text: "I work only for full members of this workspace.", buttons: [] });

    await setScope(team, { userGroups: ["S0BILLING"] });
    expect((await team.slack.openHome(MAYA)).text).not.toContain(METHOD);
    expect((await click(team, MAYA, "Sign in to the console")).text).toMatch(/Open the console \(http.*token=/);
    expect((await team.slack.openHome(MAYA)).text).not.toContain("token=");
  });

  it("lets an owner approve, roll back, and retire a check and bring it back", async () => {
    await using team = await startTeam();
    await proposeEdit(team);
    expect((await team.slack.openHome(MAYA)).text).not.toContain("Waiting for you");
    expect((await team.slack.openHome(OLIVE)).text).toMatch(/Waiting for you[^]*Maya: A clearer script/);
    await click(team, OLIVE, "Approve");
    expect((await team.slack.openHome(OLIVE)).text).not.toContain("Waiting for you");
    expect((await click(team, OLIVE, "Roll back to v1")).text).toMatch(/^Olive undid/);
    expect(await team.version()).toBe(1);

    await click(team, OLIVE, "Checks");
    expect((await click(team, OLIVE, "Retire")).text).toMatch(/^The check is retired[^]*· retired/);
    await click(team, OLIVE, "Bring back");
    expect(await team.knack.store.checks.list()).toMatchObject([{ state: "active" }]);

    await setScope(team, { owners: [SAM] });
    expect((await click(team, OLIVE, "Retire")).text).toContain("Only an owner");
  });

  it("stays within Slack's limits with many methods and checks", async () => {
    await using team = await startTeam({ methods: "shipped" });
    const { store } = team.knack;
    const method = await store.methods.get(METHOD);
    const [verdict] = await store.verdicts.list();
    const long = "<&>".repeat(2000);
    for (let index = 0; index < 15; index++) {
      const id = `copy-${index}`;
      await store.methods.put(id, { ...method, profile: { ...method.profile, id, title: long, description: long } });
      const candidate = { ...verdict.candidate, checks: null, reason: long };
      await store.verdicts.put(id, { ...verdict, id, candidate, reasons: [long], state: "waiting" });
    }
    expect((await team.slack.openHome(OLIVE)).text).toMatch(/9 more will follow[^]*Up to 10 of \d+ methods/);
    expect((await click(team, OLIVE, "Next")).buttons).toContain("Previous");
    await click(team, OLIVE, "Previous");
    await team.slack.click(OLIVE, "home", "Checks", JSON.stringify({ methodId: METHOD, from: 0 }));
    await team.settle();
    expect((await click(team, OLIVE, "Next")).text).toMatch(/Up to 40 of \d+ checks/);
  });
});

describe("the scope form", () => {
  it("marks each slip beside its field, and then changes who may use the method", async () => {
    await using team = await startTeam();
    await openScope(team, OLIVE);
    const slips = { channels: "C0SHARED", userGroups: "@nobody", intercomTeams: "support", owners: "U0GUEST" };
    expect(Object.keys(await submit(team, OLIVE, slips))).toEqual([
      "Channels",
      "User groups",
      "Intercom teams",
      "Owners",
    ]);
    await submit(team, OLIVE, {
      channels: "C0SUPPORT",
      userGroups: "@Billing",
      intercomTeams: "All",
      owners: `${OLIVE}, ${SAM}`,
    });
    expect(team.slack.home(OLIVE).text).toContain(
      "now for @billing in #support and in Intercom, and owned by Olive, Sam",
    );
    expect(team.slack.dms(SAM).at(-1).text).toContain("Olive changed the scope");
    expect((await team.ask(HARBOR)).text()).not.toContain("$225");
    expect((await team.ask(HARBOR, { user: SAM })).text()).toContain("$225");
    expect((await openScope(team, SAM)).fields).toMatchObject({
      Channels: "C0SUPPORT",
      "User groups": "@billing",
      "Intercom teams": "all",
    });
  });

  it("lets neither an older form nor a waiting edit bring an old scope back", async () => {
    await using team = await startTeam({ env: { KNACK_OWNERS: `${OLIVE},${SAM}` } });
    const verdict = await proposeEdit(team);
    for (const owner of [OLIVE, SAM]) await openScope(team, owner);
    await submit(team, OLIVE, { channels: "C0PRIVATE" });
    await submit(team, SAM, { channels: "C0GENERAL" });
    expect(team.slack.home(SAM).text).toContain("Someone changed the scope");
    expect(team.slack.home(SAM).text + team.slack.dms(SAM).at(-1).text).not.toContain("finance");
    expect((await team.knack.store.verdicts.get(verdict.id)).state).toBe("stale");
    expect((await team.edition()).method.profile.scope.channels).toEqual(["C0PRIVATE"]);
  });
});

describe("typed requests", () => {
  it("says what Knack can do in this place, and leaves a request for help with a task alone", async () => {
    await using team = await startTeam();
    await setScope(team, { channels: ["C0SUPPORT"] });
    for (const text of ["help", "Hi, what can you do?", ""]) expect((await team.ask(text)).text()).toContain(TITLE);
    expect((await team.ask("help", { channel: "C0GENERAL" })).text()).not.toContain(TITLE);
    expect((await team.ask("Help me explain why Harbor's invoice changed")).text()).toContain("$225");
  });

  it("shows an answer's steps and sources, with or without a mention, to those in its scope", async () => {
    await using team = await startTeam();
    const thread = await team.ask(ACME, { user: SAM });
    for (const text of ["how did you get that?", "@Knack Show your work"]) {
      await thread.reply(text);
      expect(thread.lastReply()).toMatch(/Search Stripe by the first word[^]*Sources/);
    }
    expect(thread.replies().filter(({ text }) => text.includes("What I did"))).toHaveLength(2);
    await setScope(team, { userGroups: ["S0BILLING"] });
    await thread.reply("How did you get that?", MAYA);
    expect(thread.lastReply()).toContain("not open to you");
    expect(await thread.runs()).toHaveLength(1);
  });
});

it("sends the digest once a week to those who want it, across restarts and processes", async () => {
  let now = Date.parse(DEMO_NOW);
  const clock = () => new Date(now);
  await using team = await startTeam({ clock, replies: { revise_method: [GOOD] } });
  const digests = (channel) => team.slack.seenBy(MAYA, channel).filter(({ text }) => text.includes("What I learned"));
  for (const user of [MAYA, SAM]) {
    await team.slack.openHome(user);
    expect((await click(team, user, "Send me a weekly digest")).buttons).toContain("Stop the weekly digest");
  }
  await team.dm("digest off", SAM);
  await team.ask("turn on the weekly digest");
  await (await team.dm(ACME)).reply(FIGURES);
  await sendDigests(team.knack, team.app.members);
  expect(digests("D0MAYA")).toEqual([]);

  now += 4 * DAY;
  await using other = await openApp(team.app.settings, { clock });
  await Promise.all([team.app, other].map(({ knack, members }) => sendDigests(knack, members)));
  await team.restart();
  await team.settle();
  now += 7 * DAY;
  await sendDigests(team.knack, team.app.members);
  expect(["D0MAYA", "D0SAM", "C0SUPPORT"].map((channel) => digests(channel).length)).toEqual([1, 0, 1]);
  expect(JSON.stringify(digests("D0MAYA"))).toContain(FIGURES);
  expect(JSON.stringify(digests("C0SUPPORT"))).not.toContain(FIGURES);
});
