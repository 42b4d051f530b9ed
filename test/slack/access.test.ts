import { describe, expect, it, vi } from "vitest";
import { notice } from "../../src/base/task.ts";
import { ANSWER, placeOf, refusal, startDesk, startWorkspace } from "./desk.ts";

const PATIENTLY = { timeout: 30_000, interval: 10 };
const FIRST = { marker: "m", isResend: false };
const byId = (all, id) => all.find((each) => each.id === id);

describe("who may ask", () => {
  it.each([
    ["a guest", { is_restricted: true }],
    ["a single-channel guest", { is_ultra_restricted: true }],
    ["a stranger", { is_stranger: true }],
    ["an outsider who is not marked as a stranger", { team_id: "T0PARTNER" }],
    ["a bot user", { is_bot: true }],
    ["someone who has left", { deleted: true }],
  ])("turns away %s", async (_who, marks) => {
    const { team, queue, inbox } = await startDesk();
    Object.assign(byId(team.data.users, "U0SAM"), marks);
    await team.mention("U0SAM", "C0SUPPORT", "check Acme");
    await team.dm("U0SAM", "check Acme");
    await queue.idle();
    expect(inbox.heard).toEqual([]);
    expect(team.ephemerals("U0SAM").map(({ text }) => text)).toEqual(
      Array(2).fill("I work only for full members of this workspace."),
    );
  });

  it("goes by user_team, and not by source_team or the envelope's team", async () => {
    const { team, queue, inbox } = await startDesk();
    await team.say({ user: "U0SAM", channel: "C0SUPPORT", text: "@Knack a", extra: { user_team: "T0PARTNER" } });
    await team.say({ user: "U0MAYA", channel: "C0SUPPORT", text: "@Knack b", extra: { source_team: "T0PARTNER" } });
    await team.mention("U0OUTSIDER", "C0SUPPORT", "c");
    await queue.idle();
    expect(inbox.heard.map(({ text }) => text)).toEqual(["b"]);
  });

  it("lets a guest neither correct nor click, and stays quiet at their remarks", async () => {
    const { team, queue, inbox, calls } = await startDesk();
    const asked = await team.mention("U0MAYA", "C0SUPPORT", "check Acme");
    await team.reply("U0GUEST", asked, "seats=0");
    await queue.idle();
    expect(team.ephemerals("U0GUEST")).toEqual([]);
    await team.click("U0GUEST", asked, "Looks right");
    await team.click("U0GUEST", asked, "Correct this");
    await vi.waitFor(() => expect(team.ephemerals("U0GUEST")).toHaveLength(2), PATIENTLY);
    expect([inbox.heard.length, inbox.pressed, calls("views.open")]).toEqual([1, [], []]);
  });
});

describe("who can read", () => {
  it.each([
    ["C0GENERAL", "team"],
    ["C0PRIVATE", "channel:C0PRIVATE"],
    ["C0GROUPDM", "channel:C0GROUPDM"],
    ["D0MAYA", "person:U0MAYA"],
  ])("gives a message and a click in %s the audience %s", async (channel, audience) => {
    const { team, queue, inbox } = await startDesk();
    const asked = await team.mention("U0MAYA", channel, "check Acme");
    await queue.idle();
    await team.click("U0MAYA", asked, "Looks right");
    await queue.idle();
    expect([...inbox.heard, ...inbox.pressed]).toMatchObject([{ audience }, { audience }]);
  });

  it.each(["is_ext_shared", "is_pending_ext_shared"])("refuses a member in a channel that is %s", async (mark) => {
    const { team, queue, inbox } = await startDesk();
    byId(team.data.channels, "C0GENERAL")[mark] = true;
    const asked = await team.mention("U0MAYA", "C0GENERAL", "check Acme");
    await queue.idle();
    expect([inbox.heard, team.replies(asked)]).toEqual([[], []]);
    expect(team.ephemerals("U0MAYA")[0].text).toContain("shared with another organisation");
  });

  it("believes the event over a look-up from before the channel was shared", async () => {
    const { team, queue, inbox } = await startDesk();
    await team.mention("U0MAYA", "C0GENERAL", "before");
    await queue.idle();
    byId(team.data.channels, "C0GENERAL").is_ext_shared = true;
    await team.mention("U0MAYA", "C0GENERAL", "after");
    await queue.idle();
    expect(inbox.heard.map(({ text }) => text)).toEqual(["before"]);
  });

  it("posts nothing to a shared channel", async () => {
    const { surface, calls } = await startWorkspace();
    const place = placeOf({ channel: "C0SHARED", thread: null });
    await expect(surface.send(place, ANSWER, FIRST)).rejects.toMatchObject({ isTransient: false });
    expect(calls("chat.postMessage")).toEqual([]);
  });

  it("does not answer where it cannot see who reads, and names the remedy", async () => {
    const { team, queue, inbox, upset } = await startDesk();
    upset("conversations.info", refusal("missing_scope"));
    await team.mention("U0MAYA", "C0SUPPORT", "check Acme");
    await queue.idle();
    expect(inbox.heard).toEqual([]);
    expect(team.ephemerals("U0MAYA")[0].text).toContain("scopes in manifest.yml");
  });
});

describe("the directory", () => {
  it("knows members with their groups and time zone, and asks Slack once", async () => {
    const { directory, calls } = await startWorkspace();
    const [sam] = await Promise.all([directory.person("U0SAM"), directory.person("U0SAM")]);
    expect(sam).toMatchObject({ name: "Sam", timeZone: "Europe/London", userGroups: ["S0BILLING"], isAdmin: false });
    expect(await directory.findByEmail(" Sam@Team.example")).toEqual(sam);
    expect([calls("users.info").length, calls("usergroups.list").length]).toEqual([1, 1]);
  });

  it("knows no guest and nobody who is missing", async () => {
    const { directory } = await startWorkspace();
    expect(await directory.findByEmail("gus@agency.example")).toBeUndefined();
    expect(await directory.findByEmail("nobody@team.example")).toBeUndefined();
    expect(await directory.person("U0NOBODY")).toBeUndefined();
  });

  it("counts a member whose home is a sister workspace on Enterprise Grid", async () => {
    const { team, directory } = await startWorkspace();
    Object.assign(byId(team.data.users, "U0SAM"), { team_id: "T0SISTER", enterprise_user: { teams: ["T0TEAM"] } });
    expect(await directory.person("U0SAM")).toMatchObject({ id: "U0SAM" });
  });

  it("finds admins on every page, and works without user groups", async () => {
    const { team, directory, upset } = await startWorkspace();
    upset("usergroups.list", refusal("paid_only"));
    const user = (id, marks) => ({ id, team_id: "T0TEAM", real_name: id, profile: {}, ...marks });
    team.data.users.push(...Array.from({ length: 600 }, (_, n) => user(`U${n}`)));
    team.data.users.push(user("U0LAST", { is_admin: true }), user("U0GONE", { is_admin: true, deleted: true }));
    expect(await directory.admins()).toMatchObject([{ id: "U0OLIVE", userGroups: [] }, { id: "U0LAST" }]);
  });
});

describe("buttons and the form", () => {
  async function answered() {
    const desk = await startDesk();
    const asked = await desk.team.mention("U0MAYA", "C0SUPPORT", "check Acme");
    await desk.queue.idle();
    return { ...desk, asked };
  }

  it("shows a press's reply to the presser alone, with buttons that work", async () => {
    const { team, queue, inbox, asked } = await answered();
    const press = vi
      .spyOn(inbox, "press")
      .mockResolvedValueOnce(notice("Sure?", [{ name: "a:b", target: "", label: "Yes" }]));
    await team.click("U0SAM", asked, "Looks right");
    await queue.idle();
    await team.click("U0SAM", asked, "Yes");
    await queue.idle();
    expect(team.ephemerals("U0SAM")).toMatchObject([{ text: "Sure?", thread: asked.ts }]);
    expect(team.replies(asked)).toHaveLength(1);
    expect(press.mock.lastCall[0]).toMatchObject({ name: "a:b", target: "", place: { thread: asked.ts } });
  });

  it("takes an owner's click in a DM, and replies where it can be seen", async () => {
    const { team, queue, inbox, surface, calls } = await startDesk();
    const press = vi.spyOn(inbox, "press").mockResolvedValue(notice("Approved."));
    await surface.send(placeOf({ channel: "U0OLIVE", thread: null }), ANSWER, FIRST);
    await team.click("U0OLIVE", team.dms("U0OLIVE")[0], "Looks right");
    await queue.idle();
    expect(press.mock.lastCall[0]).toMatchObject({ audience: "person:U0OLIVE" });
    expect(calls("chat.postEphemeral").map(({ channel, thread_ts }) => [channel, thread_ts])).toEqual([
      ["D0OLIVE", undefined],
    ]);
  });

  it("says why the form did not open", async () => {
    const { team, asked, upset } = await answered();
    upset("views.open", refusal("expired_trigger_id"));
    await team.click("U0OLIVE", asked, "Correct this");
    await team.click("U0SAM", asked, "Correct this");
    await vi.waitFor(() => {
      expect(team.ephemerals("U0OLIVE")).toMatchObject([{ text: "Only the billing group can correct this." }]);
      expect(team.ephemerals("U0SAM")[0].text).toContain("click again");
    }, PATIENTLY);
  });

  it("keeps the form open when it cannot be stored", async () => {
    const { team, queue, inbox, asked } = await answered();
    await team.click("U0SAM", asked, "Correct this");
    vi.spyOn(queue, "add").mockRejectedValueOnce(new Error("disk full"));
    expect(Object.values(await team.submit("U0SAM", { seats: "240" }))).toEqual([expect.stringContaining("try again")]);
    expect(await team.submit("U0SAM", {})).toEqual({});
    await queue.idle();
    expect(inbox.submitted).toMatchObject([{ values: { seats: "240" } }]);
  });
});
