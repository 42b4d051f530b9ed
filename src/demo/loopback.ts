import { createServer, type IncomingHttpHeaders, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";

export interface SeenRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface StandInReply {
  status?: number;
  headers?: Record<string, string>;
  /** Text is sent as it is, and anything else as JSON. */
  body: unknown;
}

/** `{ reply }` answers in place of the service. "lose-reply" does the work and then drops the connection. */
export type Mishap = { reply: StandInReply } | "lose-reply" | "hang";

/** A service's stand-in on 127.0.0.1. */
export interface Loopback {
  url: string;
  server: Server;
  requests: SeenRequest[];
  latencyMs: number;
  /** Set this to make chosen requests go wrong. */
  mishap: (request: SeenRequest) => Mishap | undefined;
  close(): Promise<void>;
}

export async function startLoopback(
  respond: (request: SeenRequest) => StandInReply | Promise<StandInReply>,
): Promise<Loopback> {
  const server = createServer(async (incoming, response) => {
    try {
      const url = new URL(incoming.url ?? "/", loopback.url);
      const request = { method: incoming.method ?? "GET", url, headers: incoming.headers, body: await text(incoming) };
      loopback.requests.push(request);
      const mishap = loopback.mishap(request);
      if (mishap === "hang") return;
      if (loopback.latencyMs > 0) await sleep(loopback.latencyMs);
      const { status = 200, headers, body } = typeof mishap === "object" ? mishap.reply : await respond(request);
      if (mishap === "lose-reply") return void response.destroy();
      const type = typeof body === "string" ? "text/html" : "application/json";
      response
        .writeHead(status, { "content-type": type, ...headers })
        .end(typeof body === "string" ? body : JSON.stringify(body));
    } catch (error) {
      response.writeHead(500).end(messageOf(error));
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const loopback: Loopback = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    server,
    requests: [],
    latencyMs: 0,
    mishap: () => undefined,
    async close(): Promise<void> {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return loopback;
}
