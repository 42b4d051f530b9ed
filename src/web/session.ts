import { randomUUID } from "node:crypto";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { html } from "hono/html";
import type { CookieOptions } from "hono/utils/cookie";
import { z } from "zod";
import { isSameSecret } from "../base/http.ts";
import { hashOf } from "../base/json.ts";
import type { Person } from "../base/task.ts";
import { endPass, issuePass, LINK_MINUTES, type Pass, readPass, SESSION_HOURS, useLink } from "../inbox/passes.ts";
import { OPERATOR, visibilityOf } from "../library/scope.ts";
import { type Env, frame, type Page, plainPage, type Site } from "./parts.ts";

const COOKIE = "knack_session";
/** The page that someone asked for before they had signed in. */
const WANTED = "knack_wanted";
const WANTED_FOR_SECONDS = 1800;
const HOW_TO = html`In Slack, open Knack's Home tab and choose <b>Sign in to the console</b>. On the server, run
  <code>knack console</code>.`;
const Field = z.string().catch("");

/** A path of the console itself, with its query and anchor. Anything else gives the front page. */
export const OwnPath = z
  .string()
  .max(2000)
  .regex(/^\/(?!\/)[\w/-]*(?:\?[\w%&=+*.~-]*)?(?:#[\w-]+)?$/)
  .catch("/");

export function cookieOptions({ base, isSecure }: Site): CookieOptions {
  return { path: base || "/", httpOnly: true, sameSite: "Lax", secure: isSecure };
}

export async function fieldOf(c: Context, name: string): Promise<string> {
  return Field.parse((await c.req.parseBody())[name]);
}

async function startSession(c: Context, site: Site, person: Person): Promise<void> {
  await endPass(site.knack, "session", getCookie(c, COOKIE) ?? "");
  const token = await issuePass(site.knack, "session", person);
  setCookie(c, COOKIE, token, { ...cookieOptions(site), maxAge: SESSION_HOURS * 3600 });
}

export async function endSession(c: Context, site: Site): Promise<void> {
  await endPass(site.knack, "session", getCookie(c, COOKIE) ?? "");
  deleteCookie(c, COOKIE, cookieOptions(site));
}

async function holderOf({ members }: Site, pass: Pass | undefined): Promise<Person | undefined> {
  if (!pass) return undefined;
  return pass.id === OPERATOR.id ? { ...OPERATOR, isAdmin: pass.isAdmin } : members.person(pass.id);
}

async function signedIn(c: Context, site: Site): Promise<Person | undefined> {
  return holderOf(site, await readPass(site.knack, "session", getCookie(c, COOKIE) ?? ""));
}

/** `present` is whoever is signed in on this browser already. */
function signInPage({ base }: Site, token: string, person: Person, present: Person | undefined): Page {
  const form = (fields: Record<string, string>, label: string): Page["body"] =>
    html`<form method="post" action="${base}/sign-in">
      ${Object.entries({ token, form: randomUUID(), ...fields }).map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`)}
      <button class="${!fields.replaces && "primary"}">${label}</button>
    </form>`;
  if (!present || present.id === person.id)
    return plainPage("Sign in", html`You are signing in as <b>${person.name}</b>.`, form({}, "Continue"));
  return plainPage(
    `This link is for ${person.name}`,
    html`You are signed in as <b>${present.name}</b>. Whatever you did after using it would be done in their name.`,
    html`<div class="buttons">
      <a class="button primary" href="${base}/">Stay signed in as ${present.name}</a>
      ${form({ replaces: present.id }, `Sign out, and sign in as ${person.name}`)}
    </div>`,
  );
}

/** Opening a link spends nothing, so a preview or a scanner cannot use it up. The button on its page does. */
export function signInRoutes(site: Site): Hono {
  const { knack, base } = site;
  function refuse(c: Context, present: Person | undefined): Response | Promise<Response> {
    const next = present ? html`You are still <a href="${base}/">signed in as ${present.name}</a>.` : HOW_TO;
    const text = html`A link works once, within ${LINK_MINUTES} minutes. ${next}`;
    return c.html(frame(base, plainPage("This link no longer works", text)), 401);
  }
  return new Hono()
    .get("/sign-in", async (c) => {
      const token = c.req.query("token") ?? "";
      const [pass, present] = [await readPass(knack, "link", token), await signedIn(c, site)];
      const person = !pass?.usedBy && (await holderOf(site, pass));
      return person ? c.html(frame(base, signInPage(site, token, person, present))) : refuse(c, present);
    })
    .post("/sign-in", async (c) => {
      const token = await fieldOf(c, "token");
      const [person, present] = [await holderOf(site, await readPass(knack, "link", token)), await signedIn(c, site)];
      if (person && present && ![person.id, await fieldOf(c, "replaces")].includes(present.id))
        return c.html(frame(base, signInPage(site, token, person, present)));
      if (!person || !(await useLink(knack, token, (await fieldOf(c, "form")) || randomUUID())))
        return refuse(c, present);
      await startSession(c, site, person);
      return c.redirect(base + OwnPath.parse(getCookie(c, WANTED)), 303);
    });
}

/** Who sends a request, and the secret that their forms are tied to. */
export type Identify = (c: Context) => Promise<{ person: Person | undefined; secret: string }>;

/** The person and their scopes are looked up for every request, so whoever leaves the workspace loses the console too. */
export function requireSession(site: Site, identify?: Identify): MiddlewareHandler<Env> {
  const { knack, members, base } = site;
  const bySession: Identify = async (c) => ({ person: await signedIn(c, site), secret: getCookie(c, COOKIE) ?? "" });
  return async (c, next) => {
    const { person, secret } = await (identify ?? bySession)(c);
    const path = c.req.path + new URL(c.req.url).search;
    const isReading = ["GET", "HEAD"].includes(c.req.method);
    if (!person) {
      if (isReading && OwnPath.parse(path) === path)
        setCookie(c, WANTED, path, { ...cookieOptions(site), maxAge: WANTED_FOR_SECONDS });
      return c.html(frame(base, plainPage("Sign in", HOW_TO)), 401);
    }
    if (getCookie(c, WANTED)) deleteCookie(c, WANTED, cookieOptions(site));
    const csrfToken = hashOf(["csrf", secret]);
    if (!isReading && !isSameSecret(await fieldOf(c, "csrf"), csrfToken))
      return c.html(frame(base, plainPage("That form is out of date", "Go back, reload the page and try again.")), 403);
    c.set("visit", { ...site, visibility: await visibilityOf(knack, members, person), path, csrfToken });
    return next();
  };
}
