import { type Loopback, startLoopback } from "../loopback.ts";
import { createApi } from "./api.ts";
import { type Clicks, createClicks } from "./clicks.ts";
import { type Courier, createCourier } from "./courier.ts";
import type { SlackData } from "./data.ts";
import { createScreen, type Screen } from "./screen.ts";
import { createTalk, type Talk } from "./talk.ts";
import { type StoredMessage, Workspace } from "./workspace.ts";

export { demoSlackData, type SlackData } from "./data.ts";
export type { At, Shown } from "./screen.ts";

const KEYS = { botToken: "xoxb-stand-in", appToken: "xapp-stand-in", signingSecret: "stand-in-secret" };

export interface SlackStandIn extends Loopback, Courier, Talk, Clicks, Screen, Readonly<typeof KEYS> {
  apiUrl: string;
  data: SlackData;
  messages: StoredMessage[];
}

/** Slack on 127.0.0.1: the Web API, Socket Mode and signed events, with the people who use it. */
export async function startSlack(data: SlackData): Promise<SlackStandIn> {
  const workspace = new Workspace(data);
  const api = createApi(workspace);
  const loopback = await startLoopback(({ url, headers, body }) => {
    const method = url.pathname.replace("/api/", "");
    const isConnecting = method === "apps.connections.open";
    if (headers.authorization !== `Bearer ${isConnecting ? KEYS.appToken : KEYS.botToken}`)
      return { body: { ok: false, error: "invalid_auth" } };
    if (isConnecting) return { body: { ok: true, url: `ws://${url.host}/socket` } };
    return { body: api(method, Object.fromEntries(new URLSearchParams(body))) };
  });
  const courier = createCourier(loopback.server, KEYS.signingSecret);
  const people = { ...createTalk(workspace, courier), ...createClicks(workspace, courier), ...createScreen(workspace) };
  const closeServer = loopback.close;

  // The same object, since the server reads `latencyMs` and `mishap` from it.
  return Object.assign(loopback, courier, people, {
    ...KEYS,
    apiUrl: `${loopback.url}/api/`,
    data,
    messages: workspace.messages,
    close(): Promise<void> {
      courier.dropSockets();
      return closeServer();
    },
  });
}
