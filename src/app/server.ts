import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { KnackError, messageOf } from "../base/errors.ts";
import { ANY_PATH, MOST_BODY_BYTES, type Route } from "../base/http.ts";
import { causeOf, type Log } from "../base/log.ts";
import { CONSOLE_ADDRESS } from "../inbox/passes.ts";
import type { Bursts } from "../store/bursts.ts";
import { createConsole } from "../web/console.ts";
import type { App } from "./app.ts";
import { urlOfPlace } from "./services.ts";

export interface Listening {
  url: string;
  close(): Promise<void>;
}

/** The first turns are slow, so this is generous. It still leaves time to answer within Slack's 3 s. */
const LONGEST_ACCEPTING_MS = 750;

/**
 * Node accepts one connection in each turn of the event loop, and requests on the open ones make the turns long, so
 * the last of a hundred would wait a second. Returns a wait that ends with the first turn that brings no new one.
 */
function letConnectionsInFirst(server: Server): () => Promise<void> | undefined {
  let accepted = 0;
  let accepting: Promise<void> | undefined;
  async function untilNoneWaits(): Promise<void> {
    const deadline = performance.now() + LONGEST_ACCEPTING_MS;
    for (let seen = -1; seen !== accepted && performance.now() < deadline;) {
      seen = accepted;
      await nextTurn();
    }
    accepting = undefined;
  }
  server.on("connection", () => {
    accepting ??= untilNoneWaits();
    accepted++;
  });
  return () => accepting;
}

async function dispatch(routes: Route[], request: IncomingMessage, response: ServerResponse): Promise<void> {
  const route = routes.find(({ path }) => path === ANY_PATH || path === request.url?.split("?")[0]);
  if (!route) response.writeHead(404).end("Not found\n");
  else if (!route.methods.includes(request.method ?? ""))
    response.writeHead(405, { allow: route.methods.join(", ") }).end();
  else if (Number(request.headers["content-length"]) > MOST_BODY_BYTES)
    response.writeHead(413, { connection: "close" }).end(`A body may hold ${MOST_BODY_BYTES} bytes at most.\n`);
  else await route.handle(request, response);
}

async function close(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  // A request that is cut off was not acknowledged, so its sender tries again.
  const timer = setTimeout(() => server.closeAllConnections(), 2000);
  await closed;
  clearTimeout(timer);
}

export async function listen(
  routes: Route[],
  { host, port }: { host: string; port: number },
  log: Log,
  bursts?: Bursts,
): Promise<Listening> {
  const server = createServer();
  const untilAccepted = letConnectionsInFirst(server);
  server.on("request", async (request, response) => {
    const accepting = untilAccepted();
    // A request that waits counts towards a burst, so that replays pause and the turns get short.
    if (accepting) await (bursts?.countEvent(() => accepting) ?? accepting);
    await dispatch(routes, request, response).catch((error: unknown) => {
      log.error({ cause: causeOf(error) }, "a request failed");
      if (response.headersSent) response.destroy();
      else response.writeHead(500).end();
    });
  });
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new KnackError("refused", `Cannot listen on ${host}:${port}: ${messageOf(error)}. Set HOST or PORT.`, {
      cause: error,
    });
  });
  const address = server.address() as AddressInfo;
  return { url: `http://${host.includes(":") ? `[${host}]` : host}:${address.port}`, close: () => close(server) };
}

export interface ServedConsole extends AsyncDisposable {
  url: string;
}

export async function listenForConsole({ settings, knack }: App, handle: Route["handle"]): Promise<Listening> {
  const route = { path: ANY_PATH, methods: ["GET", "HEAD", "POST"], handle };
  const listening = await listen([route], settings.console, knack.log).catch((error: Error) => {
    const remedy = "Set KNACK_CONSOLE_PORT or KNACK_CONSOLE_HOST.";
    throw new KnackError("refused", `The console cannot listen: ${messageOf(error.cause)}. ${remedy}`, {
      cause: error,
    });
  });
  return { ...listening, url: listening.url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, "//127.0.0.1:") };
}

/** Opens the console's own port, and notes its address in the store for whichever process gives out a link. */
export async function serveConsole(app: App): Promise<ServedConsole> {
  const { store } = app.knack;
  const handle = createConsole({ ...app, urlOf: (place) => urlOfPlace(app.services, place) }, app.inbox);
  const listening = await listenForConsole(app, handle);
  const { url } = listening;
  await store.marks.put(CONSOLE_ADDRESS, url).catch(async (error: unknown) => {
    // Left open, the port would keep the process from ever ending.
    await listening.close();
    throw error;
  });
  return {
    url,
    async [Symbol.asyncDispose](): Promise<void> {
      await listening.close();
      // A store that is out of reach must not hold up the stop. The next start writes the address anew.
      await store.marks.update(CONSOLE_ADDRESS, (noted) => (noted === url ? null : undefined)).catch(() => {});
    },
  };
}
