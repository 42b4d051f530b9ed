import { randomUUID } from "node:crypto";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { html } from "hono/html";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { KnackError } from "../base/errors.ts";
import type { Route } from "../base/http.ts";
import { causeOf } from "../base/log.ts";
import { shorten, stripControls } from "../base/text.ts";
import type { HomeContext } from "../inbox/home.ts";
import type { Inbox } from "../inbox/types.ts";
import { alone, decide } from "../memory/index.ts";
import { toText } from "../method/render.ts";
import { candidatePage } from "./pages/candidate.ts";
import { checksPage } from "./pages/checks.ts";
import { learningPage } from "./pages/learning.ts";
import { methodPage } from "./pages/method.ts";
import { methodsPage } from "./pages/methods.ts";
import { rulebookPage } from "./pages/rulebook.ts";
import { runPage } from "./pages/run.ts";
import { runsPage } from "./pages/runs.ts";
import { frame, menuFor, plainPage, type Env, type Html, type Page, type Site, type Tab, type Visit } from "./parts.ts";
import { cookieOptions, endSession, fieldOf, type Identify, OwnPath, requireSession, signInRoutes } from "./session.ts";
import { ICON, STYLE } from "./style.ts";

export type Show = (c: Context<Env>, page: Page | undefined) => Promise<Response>;

/** What the demo adds to the console. It says itself who is there, so nobody signs in. */
export interface Extension {
  base: string;
  tabs: Tab[];
  style: string;
  identify: Identify;
  /** At the end of the menu. */
  corner(visit: Visit): Html;
  /** Has the last word on each page's markup. */
  finish(markup: string): string;
  /** Behind the console's guards, and before its pages. */
  routes(show: Show): Hono<Env>;
}

const RECEIPT = "knack_receipt";
const MOST_RECEIPT_CHARS = 400;
const MOST_FORM_BYTES = 64 * 1024;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const OWNER_ACTIONS = [
  "approve",
  "decline",
  "narrow",
  "withdraw",
  "narrow-lesson",
  "give-lesson",
  "agree",
  "dismiss",
  "undo",
  "retire-check",
  "restore-check",
  "restore-scope",
  "widen",
  "lift-click",
  "retire",
  "reinstate",
];
const HEADERS = {
  "content-security-policy":
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};
const NOT_FOUND = plainPage("Nothing here", "This page does not exist, or it is not open to you.");
const PageNumber = z.coerce.number().int().min(1).catch(1);

/** Another site can point its own name at this port, or post a form to it. Neither gets in. */
function guard(publicUrl: URL | undefined): MiddlewareHandler {
  return async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const own = URL.parse(`http://${c.req.header("host")}`);
    if (!own || !(LOOPBACK.test(own.hostname) || own.hostname === publicUrl?.hostname))
      return c.text("The console does not answer to this name. Set KNACK_CONSOLE_URL to its address.\n", 421);
    const origin = c.req.header("origin") ?? own.origin;
    if (c.req.method === "POST" && origin !== own.origin && origin !== publicUrl?.origin)
      return c.text("This form came from another site. Behind a proxy, set KNACK_CONSOLE_URL.\n", 403);
    return next();
  };
}

/** Resolves to a receipt. The inbox decides who may do what, as it does for a button in Slack. */
async function act(
  { visibility: { person }, memory }: Visit,
  inbox: Inbox,
  name: string,
  target: string,
): Promise<string> {
  const viewer = alone(person);
  if (name === "memory-accept" || name === "memory-decline")
    return decide(memory, viewer, target, name === "memory-accept" ? "accept" : "decline").catch((error: unknown) => {
      if (error instanceof KnackError) return error.message;
      throw error;
    });
  if (!OWNER_ACTIONS.includes(name)) return "The console has no such button.";
  const place = { surface: "slack" as const, channel: person.id, thread: null };
  const reply = await inbox.press({ key: randomUUID(), from: person, place, audience: viewer.audience, name, target });
  return reply ? toText(reply.blocks) : "Done.";
}

/** The actions that need more than their button names take it from these fields of the form. */
const MORE_FIELDS: Record<string, string> = { "narrow-lesson": "words", "give-lesson": "methodId" };

async function targetOf(c: Context, name: string): Promise<string> {
  const [id, field] = [await fieldOf(c, "target"), Object.hasOwn(MORE_FIELDS, name) && MORE_FIELDS[name]];
  return field ? JSON.stringify({ id, [field]: await fieldOf(c, field) }) : id;
}

/** The next page shows it, once. */
export function leaveReceipt(c: Context<Env>, receipt: string): void {
  setCookie(c, RECEIPT, shorten(receipt, MOST_RECEIPT_CHARS), { ...cookieOptions(c.var.visit), maxAge: 60 });
}

function pageRoutes(site: Site, inbox: Inbox, show: Show): Hono<Env> {
  const pageOf = (c: Context): number => PageNumber.parse(c.req.query("page"));
  return new Hono<Env>()
    .get("/", async (c) => show(c, await rulebookPage(c.var.visit, c.req.query("method"), pageOf(c))))
    .get("/methods", async (c) => show(c, await methodsPage(c.var.visit)))
    .get("/methods/:id", async (c) => show(c, await methodPage(c.var.visit, c.req.param("id"))))
    .get("/methods/:id/checks", async (c) =>
      show(c, await checksPage(c.var.visit, c.req.param("id"), c.req.query("words") ?? "", pageOf(c))),
    )
    .get("/candidates/:id", async (c) => show(c, await candidatePage(c.var.visit, c.req.param("id"))))
    .get("/runs", async (c) => show(c, await runsPage(c.var.visit, c.req.query())))
    .get("/runs/:id", async (c) => show(c, await runPage(c.var.visit, c.req.param("id"))))
    .get("/learning", async (c) => show(c, await learningPage(c.var.visit)))
    .post("/act", async (c) => {
      const name = await fieldOf(c, "name");
      leaveReceipt(c, await act(c.var.visit, inbox, name, await targetOf(c, name)));
      return c.redirect(site.base + OwnPath.parse(await fieldOf(c, "back")), 303);
    })
    .post("/sign-out", async (c) => {
      await endSession(c, site);
      return c.redirect(`${site.base}/`, 303);
    })
    .all("*", (c) => show(c, undefined));
}

export function createConsole(
  context: HomeContext & Pick<Site, "urlOf">,
  inbox: Inbox,
  extension?: Extension,
): Route["handle"] {
  const { knack, memory, members, urlOf } = context;
  const publicUrl = knack.policy.consoleUrl === undefined ? undefined : new URL(knack.policy.consoleUrl);
  const base = extension?.base ?? publicUrl?.pathname.replace(/\/$/, "") ?? "";
  const site: Site = { knack, memory, members, urlOf, base, isSecure: publicUrl?.protocol === "https:" };

  const show: Show = async (c, found) => {
    const page = found ?? NOT_FOUND;
    const receipt = getCookie(c, RECEIPT) && deleteCookie(c, RECEIPT, cookieOptions(site));
    const body = html`${receipt && html`<p class="notice receipt" role="status">${receipt}</p>`}${page.body}`;
    const menu = menuFor(c.var.visit, extension?.tabs ?? [], extension?.corner(c.var.visit));
    const markup = stripControls(String(await frame(base, { ...page, body }, menu)));
    return c.html(extension?.finish(markup) ?? markup, found ? 200 : 404);
  };
  // A proxy may pass the prefix on, or take it off.
  const getPath = (request: Request): string => {
    const { pathname } = new URL(request.url);
    return `${pathname}/`.startsWith(`${base}/`) ? pathname.slice(base.length) || "/" : pathname;
  };
  const app = new Hono<Env>({ getPath })
    .use(guard(publicUrl), bodyLimit({ maxSize: MOST_FORM_BYTES }))
    .get("/style.css", (c) =>
      c.body(STYLE + (extension?.style ?? ""), 200, { "content-type": "text/css; charset=utf-8" }),
    )
    .get("/icon.svg", (c) => c.body(ICON, 200, { "content-type": "image/svg+xml" }))
    .route("/", extension ? new Hono() : signInRoutes(site))
    .use(requireSession(site, extension?.identify))
    .route("/", extension?.routes(show) ?? new Hono<Env>())
    .route("/", pageRoutes(site, inbox, show))
    .onError((error, c) => {
      if (error instanceof HTTPException) return error.getResponse();
      knack.log.error({ cause: causeOf(error) }, "a console page failed");
      const cause =
        error instanceof KnackError && error.fault === "service" ? error.message : "The cause is in Knack's log.";
      return c.html(frame(base, plainPage("Something went wrong", `${cause} Please try again.`)), 500);
    });
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
