import { type Context, Hono, type MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { html } from "hono/html";
import type { CookieOptions } from "hono/utils/cookie";
import { z } from "zod";
import { isSameSecret } from "../base/http.ts";
import { hashOf } from "../base/json.ts";
import type { Person } from "../base/task.ts";
import type { HomeContext } from "../inbox/home.ts";
import { issuePass, LINK_MINUTES, type Pass, readPass, SESSION_HOURS, spendPass } from "../inbox/passes.ts";
import { OPERATOR, visibilityOf } from "../library/scope.ts";
import { type Env, frame, plainPage } from "./parts.ts";

const COOKIE = "knack_session";
const HOW_TO = html`In Slack, open Knack's Home tab and choose <b>Sign in to the console</b>. On the server, run
  <code>knack console</code>.`;
const Field = z.string().catch("");

/** The console's public path, and whether it is reached over HTTPS. */
export interface Site extends HomeContext {
  base: string;
  isSecure: boolean;
}

export function cookieOptions({ base, isSecure }: Site): CookieOptions {
  return { path: base || "/", httpOnly: true, sameSite: "Lax", secure: isSecure };
}

export async function fieldOf(c: Context, name: string): Promise<string> {
  return Field.parse((await c.req.parseBody())[name]);
}

export async function startSession(c: Context, site: Site, person: Person): Promise<void> {
  await spendPass(site.knack, "session", getCookie(c, COOKIE) ?? "");
  const token = await issuePass(site.knack, "session", person);
  setCookie(c, COOKIE, token, { ...cookieOptions(site), maxAge: SESSION_HOURS * 3600 });
}

export async function endSession(c: Context, site: Site): Promise<void> {
  await spendPass(site.knack, "session", getCookie(c, COOKIE) ?? "");
  deleteCookie(c, COOKIE, cookieOptions(site));
}

async function holderOf({ members }: Site, pass: Pass | undefined): Promise<Person | undefined> {
  if (!pass) return undefined;
  return pass.id === OPERATOR.id ? { ...OPERATOR, isAdmin: pass.isAdmin } : members.person(pass.id);
}

/** Opening a link spends nothing, so a preview or a scanner cannot use it up. The button on its page does. */
export function signInRoutes(site: Site): Hono {
  const { knack, base } = site;
  const spent = plainPage(
    "This link no longer works",
    html`A link works once, within ${LINK_MINUTES} minutes. ${HOW_TO}`,
  );
  return new Hono()
    .get("/sign-in", async (c) => {
      const token = c.req.query("token") ?? "";
      const person = await holderOf(site, await readPass(knack, "link", token));
      if (!person) return c.html(frame(base, spent), 401);
      const form = html`<form method="post" action="${base}/sign-in">
        <input type="hidden" name="token" value="${token}" /><button class="primary">Continue</button>
      </form>`;
      return c.html(frame(base, plainPage("Sign in", html`You are signing in as <b>${person.name}</b>.`, form)));
    })
    .post("/sign-in", async (c) => {
      const token = await fieldOf(c, "token");
      const person = await holderOf(site, await readPass(knack, "link", token));
      if (!person || !(await spendPass(knack, "link", token))) return c.html(frame(base, spent), 401);
      await startSession(c, site, person);
      return c.redirect(`${base}/`, 303);
    });
}

/** The person and their scopes are looked up for every request, so whoever leaves the workspace loses the console too. */
export function requireSession(site: Site): MiddlewareHandler<Env> {
  const { knack, members, base } = site;
  return async (c, next) => {
    const token = getCookie(c, COOKIE) ?? "";
    const person = await holderOf(site, await readPass(knack, "session", token));
    if (!person) return c.html(frame(base, plainPage("Sign in", HOW_TO)), 401);
    const csrfToken = hashOf(["csrf", token]);
    if (!["GET", "HEAD"].includes(c.req.method) && !isSameSecret(await fieldOf(c, "csrf"), csrfToken))
      return c.html(frame(base, plainPage("That form is out of date", "Go back, reload the page and try again.")), 403);
    c.set("visit", { ...site, visibility: await visibilityOf(knack, members, person), path: c.req.path, csrfToken });
    return next();
  };
}
