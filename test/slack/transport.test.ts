import { createHmac } from "node:crypto";
import { describe, expect, it, vi } from "vitest";
import { ServiceError } from "../../src/base/errors.ts";
import { connectSlack } from "../../src/tools/slack/index.ts";
import { startDesk, startListener, startWorkspace } from "./desk.ts";

const PATIENTLY = { timeout: 30_000, interval: 10 };

describe.each(["HTTP", "Socket Mode"])("over %s", (transport) => {
  it("answers a mention once, in its thread, however it is delivered or edited", async () => {
    const { team, queue, inbox, listener } = await startDesk(transport);
    const asked = await team.mention("U0MAYA", "C0SUPPORT", "why did Acme's invoice change?");
    await team.redeliver(asked);
    await team.edit(asked, "@Knack why did Acme's November invoice change?");
    await queue.idle();

    expect(listener.isConnected()).toBe(true);
    expect(inbox.heard).toMatchObject([
      {
        text: "why did Acme's invoice change?",
        from: { id: "U0MAYA", name: "Maya", email: "maya@team.example" },
        place: { surface: "slack", channel: "C0SUPPORT", thread: "1793872800.000000" },
        audience: "team",
        isAddressed: true,
      },
    ]);
    expect(team.replies(asked)).toMatchObject([
      { text: "The invoice rose by $480.", buttons: ["Looks right", "Correct this"] },
    ]);
  });

  it("takes a click and a corrected form, and shows a problem beside its field", async () => {
    const { team, queue, inbox } = await startDesk(transport);
    const asked = await team.mention("U0MAYA", "C0SUPPORT", "why?");
    await queue.idle();
    await team.click("U0SAM", asked, "Looks right");
    await team.click("U0SAM", asked, "Correct this");

    expect(await team.form("U0SAM")).toMatchObject({
      text: "The parts must come to +$480.",
      fields: { Seats: "480", Proration: "" },
    });
    expect(await team.submit("U0SAM", { seats: "two" })).toEqual({ Seats: "Type an amount." });
    expect(await team.submit("U0SAM", { seats: "240", comment: "Mind the coupon." })).toEqual({});
    await queue.idle();
    const bySam = { from: { id: "U0SAM" }, place: { channel: "C0SUPPORT", thread: asked.ts }, audience: "team" };
    expect(inbox.pressed).toMatchObject([{ ...bySam, name: "confirm", target: "run_1" }]);
    expect(inbox.submitted).toMatchObject([
      { ...bySam, runId: "run_1", values: { seats: "240", proration: "" }, comment: "Mind the coupon." },
    ]);
  });

  it("acknowledges a burst while Slack's API hangs and no job runs", async () => {
    const { team, queue, inbox } = await startDesk(transport, { isWorking: false });
    const hung = [];
    team.server.on("request", (_request, response) => hung.push(response));
    team.mishap = () => "hang";
    await Promise.all(Array.from({ length: 60 }, (_, n) => team.mention("U0MAYA", "C0SUPPORT", `task ${n}`)));
    team.mishap = () => undefined;
    for (const response of hung) response.destroy();

    await queue.start();
    await queue.idle();
    expect(new Set(inbox.heard.map(({ text }) => text)).size).toBe(60);
    expect(inbox.heard).toHaveLength(60);
  });

  it("does not acknowledge an event that it could not store, and takes Slack's retry", async () => {
    const { team, queue, inbox, logged } = await startDesk(transport);
    vi.spyOn(queue, "add").mockRejectedValueOnce(new ServiceError("disk full", { isTransient: true }));
    let isAcknowledged = false;
    team.dm("U0MAYA", "first").then(
      () => (isAcknowledged = true),
      () => {},
    );
    await vi.waitFor(() => expect(logged.join()).toContain("disk full"), PATIENTLY);
    await team.redeliver(team.dms("U0MAYA")[0]);
    await queue.idle();

    expect(isAcknowledged).toBe(false);
    expect(inbox.heard).toMatchObject([{ text: "first" }]);
  });

  it("lets App Home be added to the app", async () => {
    const { team, listener } = await startDesk(transport);
    listener.app.event("app_home_opened", async ({ event, client }) => {
      const blocks = [{ type: "header", text: { type: "plain_text", text: "Methods" } }];
      await client.views.publish({ user_id: event.user, view: { type: "home", blocks } });
    });
    expect(await team.openHome("U0MAYA")).toEqual({ text: "Methods", buttons: [] });
  });
});

describe("signed requests", () => {
  function post(url, body, secret, ageSeconds = 0) {
    const at = String(Math.floor(Date.now() / 1000) - ageSeconds);
    const signature = `v0=${createHmac("sha256", secret).update(`v0:${at}:${body}`).digest("hex")}`;
    const headers = { "content-type": "application/json", "x-slack-request-timestamp": at };
    return fetch(url, { method: "POST", body, headers: { ...headers, "x-slack-signature": signature } });
  }

  it("answers Slack's URL check", async () => {
    const { team } = await startDesk();
    expect(await team.deliver({ type: "url_verification", challenge: "abc" })).toEqual({ challenge: "abc" });
  });

  it("turns away a wrong signature, a stale one and a broken body", async () => {
    const { team, url, queue, inbox } = await startDesk();
    const event = { type: "message", user: "U0MAYA", channel: "D0MAYA", ts: "1.000001", text: "hello" };
    const body = JSON.stringify({ type: "event_callback", team_id: "T0TEAM", event });

    expect((await post(url, body, "another secret")).status).toBe(401);
    expect((await post(url, body, team.signingSecret, 600)).status).toBe(401);
    expect((await post(url, "{", team.signingSecret)).status).toBe(400);
    await queue.idle();
    expect(inbox.heard).toEqual([]);
    expect((await post(url, body, team.signingSecret)).status).toBe(200);
  });
});

describe("the socket", () => {
  it("goes on after Slack refreshes the connection, and knows when it is down", async () => {
    const { team, queue, inbox, listener, calls } = await startDesk("Socket Mode");
    const before = await new Promise((resolve) => {
      team.server.once("upgrade", () => resolve(calls("apps.connections.open").length));
      team.refreshSockets();
    });
    await team.dm("U0MAYA", "still there?");
    await queue.idle();
    expect([before, inbox.heard.length, listener.route]).toEqual([2, 1, undefined]);

    team.dropSockets();
    await vi.waitFor(() => expect(listener.isConnected()).toBe(false), PATIENTLY);
  });

  it("names the token that Slack refuses", async () => {
    const { team, slack } = await startWorkspace();
    await expect(startListener(slack, { appToken: "xapp-wrong" })).rejects.toThrow("Check SLACK_APP_TOKEN");
    const wrong = connectSlack({ botToken: "xoxb-wrong", apiUrl: team.apiUrl });
    await expect(wrong.identity()).rejects.toThrow("Check SLACK_BOT_TOKEN");
  });
});
