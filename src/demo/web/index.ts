// The demo on the web: two workspaces behind one port, each with its own app and console.
//
// A recorded reply fits only the very request that it was made for, so the story has a workspace to itself. The shipped
// methods, which a visitor may ask and teach as they like, are in the other.
import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { listenForConsole, type ServedConsole } from "../../app/server.ts";
import type { Route } from "../../base/http.ts";
import { CONSOLE_ADDRESS } from "../../inbox/passes.ts";
import { createConsole } from "../../web/console.ts";
import { CHANNEL, stepsFor } from "../script.ts";
import type { Demo } from "../stage.ts";
import { withOwnLinks } from "./records.ts";
import { demoRoutes } from "./routes.ts";
import { CHAT_STYLE } from "./style.ts";
import { OPEN_BASE, type Tour } from "./tour.ts";
import { cornerHtml } from "./welcome.ts";

const MOST_FORMS_REMEMBERED = 200;

interface Served {
  demo: Demo;
  handle: Route["handle"];
}

/** Its `url` lets anyone on this machine in: the workspaces are made up, and go when the demo stops. */
export async function serveWebDemo(first: Demo, { isPlayed = false } = {}): Promise<ServedConsole> {
  const secret = randomUUID();
  // One request at a time, so that none meets a workspace that is being replaced, and a double click comes second.
  const inTurn = pLimit(1);
  const handle: Route["handle"] = async (request, response) => {
    const isOpen = `${request.url}/`.startsWith(`${OPEN_BASE}/`);
    if (isOpen) await open;
    await inTurn(async () => (await (isOpen ? open : story)).handle(request, response));
  };
  const listening = await listenForConsole(first.app, handle);

  const tour: Tour = {
    user: "U0MAYA",
    played: isPlayed ? stepsFor(first).length : 0,
    hasStrayed: false,
    problems: {},
    answered: new LRUCache({ max: MOST_FORMS_REMEMBERED }),
    async restartStory() {
      const old = story;
      story = Promise.resolve(await serve(await first.again(), ""));
      await dispose(old);
      return (await story).demo;
    },
    restartOpen() {
      open = startOpen(open);
    },
  };

  async function serve(demo: Demo, base: string): Promise<Served> {
    const { app } = demo;
    await app.knack.store.marks.put(CONSOLE_ADDRESS, listening.url + base);
    const urlOf: Parameters<typeof createConsole>[0]["urlOf"] = async ({ channel, thread }) =>
      `${base}/chat?pane=${channel === CHANNEL ? "channel" : "dm"}#m${thread?.replace(".", "-") ?? ""}`;
    return {
      demo,
      handle: createConsole({ ...app, urlOf }, app.inbox, {
        base,
        tabs: [{ path: "/chat", label: "Chat" }],
        style: CHAT_STYLE,
        identify: async () => ({ person: await app.members.person(tour.user), secret }),
        corner: cornerHtml,
        finish: (markup) => withOwnLinks(markup, base, listening.url),
        routes: (show) => demoRoutes(demo, tour, show),
      }),
    };
  }

  async function dispose(served: Promise<Served> | undefined): Promise<void> {
    await (await served?.catch(() => undefined))?.demo[Symbol.asyncDispose]();
  }

  /** Installing every method takes some seconds, which pass while the visitor reads the first page. */
  function startOpen(old?: Promise<Served>): Promise<Served> {
    const starting = dispose(old).then(async () => serve(await first.withShippedMethods(), OPEN_BASE));
    // Whoever asks for that workspace gets the failure.
    starting.catch(() => {});
    return starting;
  }

  let story = serve(first, "");
  let open = startOpen();
  return {
    url: `${listening.url}/demo`,
    async [Symbol.asyncDispose](): Promise<void> {
      await listening.close();
      await inTurn(() => Promise.all([dispose(story), dispose(open)]));
    },
  };
}
