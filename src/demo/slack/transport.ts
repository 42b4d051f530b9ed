import { createHmac } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { type IncomingMessage, request, type Server } from "node:http";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { z } from "zod";

export type Payload = { type: string } & Record<string, unknown>;

/** Takes payloads to the app: as signed requests once it has a URL, and over the newest socket until then. */
export interface Transport {
  sendEventsTo(url: string): void;
  /** Resolves to the acknowledgement's body, and rejects if none comes. */
  deliver(payload: Payload, retryNumber?: number): Promise<unknown>;
  /** Asks the app to reconnect, as Slack does every few hours. */
  refreshSockets(): void;
  dropSockets(): void;
}

const Ack = z.object({ envelope_id: z.string(), payload: z.unknown().optional() });
// Slack allows 3 s. This only has to catch a hang, however busy the machine is.
const ACK_WAIT_MS = 30_000;

export function createTransport(server: Server, signingSecret: string): Transport {
  const sockets = new WebSocketServer({ server });
  const acks = new EventEmitter().setMaxListeners(0);
  let eventsUrl: string | undefined;
  let envelopes = 0;

  sockets.on("connection", (socket) => {
    socket.on("message", (data) => {
      const ack = Ack.parse(JSON.parse(String(data)));
      acks.emit(ack.envelope_id, ack.payload);
    });
    socket.send(JSON.stringify({ type: "hello", num_connections: sockets.clients.size }));
  });

  async function overSocket(payload: Payload, retryNumber: number): Promise<unknown> {
    const socket = [...sockets.clients].findLast((client) => client.readyState === client.OPEN);
    if (!socket) throw new Error("No app is connected to the Slack stand-in, and it has no URL to send events to.");
    const id = `envelope-${++envelopes}`;
    const type = payload.type === "event_callback" ? "events_api" : "interactive";
    const acknowledged = once(acks, id, { signal: AbortSignal.timeout(ACK_WAIT_MS) });
    socket.send(JSON.stringify({ envelope_id: id, type, payload, retry_attempt: retryNumber }));
    return (await acknowledged)[0];
  }

  async function overHttp(url: string, payload: Payload, retryNumber: number): Promise<unknown> {
    const isEvent = payload.type === "event_callback" || payload.type === "url_verification";
    const json = JSON.stringify(payload);
    const body = isEvent ? json : new URLSearchParams({ payload: json }).toString();
    const now = String(Math.floor(Date.now() / 1000));
    const headers = {
      "content-type": isEvent ? "application/json" : "application/x-www-form-urlencoded",
      "x-slack-request-timestamp": now,
      "x-slack-signature": `v0=${createHmac("sha256", signingSecret).update(`v0:${now}:${body}`).digest("hex")}`,
      ...(retryNumber > 0 && { "x-slack-retry-num": String(retryNumber), "x-slack-retry-reason": "http_timeout" }),
    };
    // `fetch` would cost the sender more than an event costs the app, and a burst would measure the sender.
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const signal = AbortSignal.timeout(ACK_WAIT_MS);
      request(url, { method: "POST", headers, signal }, resolve).on("error", reject).end(body);
    });
    const reply = await text(response);
    if (response.statusCode !== 200) throw new Error(`The app answered ${response.statusCode}.`);
    return reply === "" ? undefined : JSON.parse(reply);
  }

  return {
    sendEventsTo: (url) => void (eventsUrl = url),
    deliver: (payload, retryNumber = 0) =>
      eventsUrl === undefined ? overSocket(payload, retryNumber) : overHttp(eventsUrl, payload, retryNumber),
    refreshSockets(): void {
      for (const socket of sockets.clients)
        socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    },
    dropSockets(): void {
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
