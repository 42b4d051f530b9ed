import { type Loopback, startLoopback } from "../loopback.ts";
import { createApi } from "./api.ts";
import { type Clicks, createClicks, createTalk, type Talk } from "./people.ts";
import { createTransport, type Transport } from "./transport.ts";
import { createScreen, type Screen, type SlackData, type StoredMessage, Workspace } from "./workspace.ts";

export { type At, demoSlackData, type SlackData } from "./workspace.ts";

const KEYS = { botToken: "xoxb-stand-in", appToken: "xapp-stand-in", signingSecret: "stand-in-secret" };

export interface SlackStandIn extends Loopback, Transport, Talk, Clicks, Screen, Readonly<typeof KEYS> {
  apiUrl: string;
  data: SlackData;
  messages: StoredMessage[];
  workspace: Workspace;
}

/** Slack on 127.0.0.1: the Web API and signed events, with the people who use it. */
export async function startSlack(data: SlackData): Promise<SlackStandIn> {
  const workspace = new Workspace(data);
  const api = createApi(workspace);
  const loopback = await startLoopback(({ url, headers, body }) => {
    const method = url.pathname.replace("/api/", "");
    const isConnecting = method === "apps.connections.open";
    if (headers.authorization !== `Bearer ${isConnecting ? KEYS.appToken : KEYS.botToken}`)
      return { body: { ok: false, error: "invalid_auth" } };
    if (isConnecting) return { body: { ok: true, url: `ws://${url.host}/socket` } };
    const scopes = data.scopes && { "x-oauth-scopes": data.scopes.join(",") };
    return { headers: scopes, body: api(method, Object.fromEntries(new URLSearchParams(body))) };
  });
  // The same object, since the server reads `latencyMs` and `mishap` from it, and people call its `deliver`.
  const standIn = Object.assign(loopback, createTransport(KEYS.signingSecret));
  return Object.assign(standIn, {
    ...createTalk(workspace, standIn),
    ...createClicks(workspace, standIn),
    ...createScreen(workspace),
    ...KEYS,
    apiUrl: `${loopback.url}/api/`,
    data,
    messages: workspace.messages,
    workspace,
  });
}
