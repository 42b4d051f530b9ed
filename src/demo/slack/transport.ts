import { createHmac } from "node:crypto";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";

export type Payload = { type: string } & Record<string, unknown>;

/** Takes payloads to the app, as signed requests. */
export interface Transport {
  sendEventsTo(url: string): void;
  /** Resolves to the acknowledgement's body, and rejects if none comes. */
  deliver(payload: Payload, retryNumber?: number): Promise<unknown>;
}

// Slack allows 3 s. This only has to catch a hang, however busy the machine is.
export const ACK_WAIT_MS = 30_000;

export function createTransport(signingSecret: string): Transport {
  let url = "";

  async function deliver(payload: Payload, retryNumber: number = 0): Promise<unknown> {
    if (url === "") throw new Error("The Slack stand-in has no URL to send events to.");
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

  return { sendEventsTo: (eventsUrl) => void (url = eventsUrl), deliver };
}
