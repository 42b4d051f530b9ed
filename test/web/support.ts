import { request } from "node:http";
import { text } from "node:stream/consumers";
import { CONSOLE_ADDRESS, signInLink } from "../../src/inbox/passes.ts";
import { proposeFolder } from "../../src/manage/folders.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { FIRST_ATTEMPT, MAYA } from "../support/team.ts";

export const METHOD = "billing-support";
export const FIGURES = "seats=240 proration=120 discounts=120";

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&" };
const decode = (markup) => markup.replaceAll(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);
const textOf = (markup) => decode(markup.replaceAll(/<[^>]*>/g, " ").replaceAll(/\s+/g, " "));

function formsIn(markup) {
  return Array.from(
    markup.matchAll(/<form method="post" action="([^"]*)">([^]*?)<\/form\s*>/g),
    ([, action, inner]) => {
      const hidden = inner.matchAll(/type="hidden" name="([^"]*)" value="([^"]*)"/g);
      return {
        action,
        text: textOf(inner).trim(),
        fields: Object.fromEntries(hidden.map(([, name, value]) => [name, decode(value)])),
      };
    },
  );
}

/** As much of a browser as the console needs: cookies, redirects and forms. It only ever connects to `address`. */
export function browserAt(address, usualHeaders = {}) {
  const cookies = new Map();

  async function send(path, { fields, headers } = {}) {
    const { pathname, search } = new URL(path, address);
    const cookie = Array.from(cookies, ([name, value]) => `${name}=${value}`).join("; ");
    const all = { cookie, "content-type": "application/x-www-form-urlencoded", ...usualHeaders, ...headers };
    const response = await new Promise((resolve, reject) =>
      request(new URL(pathname + search, address), { method: fields ? "POST" : "GET", headers: all }, resolve)
        .on("error", reject)
        .end(fields && String(new URLSearchParams(fields))),
    );
    const markup = await text(response);
    for (const line of response.headers["set-cookie"] ?? []) {
      cookies.set(...line.split(";")[0].split("="));
      browser.lastCookie = line;
    }
    if (response.headers.location) return send(response.headers.location);
    return (browser.page = {
      status: response.statusCode,
      headers: response.headers,
      markup,
      text: textOf(markup),
      forms: formsIn(markup),
    });
  }

  const browser = {
    cookies,
    send,
    get: (path) => send(path),
    /** Sends the last form of the current page that has this text, or that passes this test. */
    press(label, typed = {}, headers = {}) {
      const form = browser.page.forms.findLast((one) =>
        typeof label === "string" ? one.text.includes(label) : label(one),
      );
      if (!form) throw new Error(`There is no "${label}" on this page: ${browser.page.text}`);
      return send(form.action, { fields: { ...form.fields, ...typed }, headers });
    },
  };
  return browser;
}

export const addressOf = (team) => team.knack.store.marks.get(CONSOLE_ADDRESS);
export const linkFor = async (team, user) => signInLink(team.knack, await team.app.members.person(user));

export async function signIn(team, user, headers) {
  const browser = browserAt(await addressOf(team), headers);
  await browser.get(await linkFor(team, user));
  await browser.press("Continue");
  return browser;
}

export function setScope(team, scope) {
  return team.knack.store.methods.update(METHOD, ({ profile, ...method }) => ({
    ...method,
    profile: { ...profile, scope: { ...profile.scope, ...scope } },
  }));
}

/** Maya edits a script of a method that asks for approval. Resolves to the waiting verdict. */
export async function proposeEdit(team, reason = "A clearer script.") {
  await team.knack.store.methods.update(METHOD, (method) => ({
    ...method,
    profile: { ...method.profile, approval: true },
  }));
  const dir = await team.copyFolder(`${FIRST_ATTEMPT}/${METHOD}`, (files) => (files["pick.js"] += "// Clearer.\n"));
  return proposeFolder(
    team.knack,
    await loadFolder(dir, team.knack.tools),
    await team.app.members.person(MAYA),
    reason,
  );
}
