import { html, raw } from "hono/html";
import { hashOf } from "../base/json.ts";
import type { Action, Block, Place } from "../base/task.ts";
import type { HomeContext } from "../inbox/home.ts";
import type { Visibility } from "../library/scope.ts";
import { changedFiles } from "../method/files.ts";
import type { Recipe } from "../method/recipe.ts";
import { toHtml } from "../method/render.ts";

/** Markup. Whatever is put into an `html` template is escaped, unless it is markup itself. */
export type Html = ReturnType<typeof html>;

export interface Site extends HomeContext {
  /** The console's path behind a proxy, or "". Every link starts with it. */
  base: string;
  /** Whether it is reached over HTTPS. */
  isSecure: boolean;
  /** The address of a thread or conversation in its own service, if that can be told. */
  urlOf(place: Place): Promise<string | undefined>;
}

/** One request by someone who is signed in. */
export interface Visit extends Site {
  visibility: Visibility;
  /** The page's own path and query, without `base`. */
  path: string;
  /** Every form carries it. */
  csrfToken: string;
}

export interface Page {
  title: string;
  body: Html;
  /** While something is under way, the address that the browser goes on to after a second. */
  next?: string | undefined;
}

export interface Tab {
  path: string;
  label: string;
}

export interface Env {
  Variables: { visit: Visit };
}

type Tone = "good" | "bad" | "warn" | "plain";
export type Badge = [label: string, tone: Tone];

export const badge = ([label, tone]: Badge): Html => html`<span class="badge ${tone}">${label}</span>`;
export const empty = (text: string): Html => html`<p class="empty">${text}</p>`;
export const code = (text: string): Html => html`<pre>${text}</pre>`;
export const bullets = (items: string[]): Html =>
  html`<ul>
    ${items.map((item) => html`<li>${item}</li>`)}
  </ul>`;
export const blocksHtml = (blocks: Block[]): Html => html`<div class="message">${raw(toHtml(blocks))}</div>`;

export function link({ base }: Visit, path: string, label: Html | string): Html {
  return html`<a href="${base}${path}">${label}</a>`;
}

export function section(id: string, heading: string, hint: string, body: Html | Html[]): Html {
  return html`<section id="${id}">
    <h2>${heading}</h2>
    ${hint && html`<p class="hint">${hint}</p>`}${body}
  </section>`;
}

export function fold(summary: Html | string, body: Html | Html[], isOpen: boolean = false): Html {
  return html`<details ${isOpen && "open"}>
    <summary>${summary}</summary>
    ${body}
  </details>`;
}

export function table(headings: string[], rows: (Html | Html[] | string | number)[][]): Html {
  // A narrow screen stacks the cells of a row, each under its `data-label`.
  return html`<div class="card flush">
    <table>
      <thead>
        <tr>
          ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (cells) =>
            html`<tr>
              ${cells.map((cell, at) => html`<td data-label="${at > 0 && headings[at]}">${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

export function postForm({ base, csrfToken }: Visit, path: string, fields: Record<string, string>, body: Html): Html {
  const hidden = Object.entries({ ...fields, csrf: csrfToken }).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`,
  );
  return html`<form method="post" action="${base}${path}">${hidden}${body}</form>`;
}

export function select(label: string, name: string, options: [string, string][], chosen: string = ""): Html {
  return html`<label
    >${label}<select name="${name}">
      ${options.map(([value, text]) => html`<option value="${value}" ${value === chosen && "selected"}>${text}</option>`)}
    </select></label
  >`;
}

/** A button that opens a question, with the form that answers it. The browser does that itself, with no script. */
export function askFirst(key: unknown, label: string, form: (cancel: Html) => Html): Html {
  const id = `ask-${hashOf(key).slice(0, 10)}`;
  const cancel = html`<button type="button" popovertarget="${id}">Cancel</button>`;
  return html`<button type="button" popovertarget="${id}">${label}…</button>
    <div id="${id}" class="ask" popover role="dialog" aria-label="${label}">${form(cancel)}</div>`;
}

/** What is asked before an action that takes something away, or that the console cannot take back. */
const WARNINGS: Record<string, string> = {
  undo: "New answers will come from the earlier version, and the check behind this change is set aside.",
  retire: "Knack will stop using this method, for everyone.",
  "retire-check": "Later changes will no longer have to pass this check.",
  withdraw: "Knack will stop following this lesson. Later lessons stay.",
  decline: "This change will not be used. Only a new proposal can bring it back.",
  dismiss: "This correction will not bind.",
  widen: "Everyone on the team will be able to use and read this method. That cannot be taken back.",
  "lift-click": "Its writes will be sent with nobody looking at them first.",
  "memory-accept": "Memory is changed as shown. That cannot be taken back here.",
};

/** The form of an action. It comes back to `anchor` on this page. `fields` ask for what the action needs besides. */
export function actionButton(visit: Visit, action: Action, anchor: string, fields?: Html): Html {
  const { name, target, label, style } = action;
  const back = anchor ? `${visit.path}#${anchor}` : visit.path;
  const form = (body: Html): Html => postForm(visit, "/act", { name, target, back }, body);
  const warning = WARNINGS[name];
  if (!warning && !fields) return form(html`<button class="${style}">${label}</button>`);
  return askFirst([name, target, anchor], label, (cancel) =>
    form(
      html`<h3>${label}${!fields && "?"}</h3>
        ${fields ?? html`<p>${warning}</p>`}
        <div class="buttons">${cancel}<button class="${fields ? "primary" : "danger"}">${label}</button></div>`,
    ),
  );
}

export function buttons(visit: Visit, actions: Action[], anchor: string = ""): Html {
  const forms = actions.map((action) => actionButton(visit, action, anchor));
  return html`${forms.length > 0 && html`<div class="buttons">${forms}</div>`}`;
}

/** One page of a list, and the links to its neighbours, which keep this `query`. */
export function pager<T>(
  visit: Visit,
  items: T[],
  { number, size }: { number: number; size: number },
  query: Record<string, string>,
): { shown: T[]; links: Html } {
  const last = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(number, last);
  const to = (other: number, label: string): Html =>
    link(visit, `${visit.path.split("?")[0]}?${new URLSearchParams({ ...query, page: String(other) })}`, label);
  const links = html`<nav class="pages" aria-label="Pages">
    <span>${page > 1 && to(page - 1, "← Previous")}</span>
    <span class="hint">Page ${page} of ${last}</span>
    <span>${page < last && to(page + 1, "Next →")}</span>
  </nav>`;
  return { shown: items.slice((page - 1) * size, page * size), links: last > 1 ? links : html`` };
}

export function dayOf({ visibility }: Visit, iso: string): string {
  return new Date(iso).toLocaleDateString("en-GB", {
    dateStyle: "medium",
    timeZone: visibility.person.timeZone ?? "UTC",
  });
}

/** In the reader's own time zone. */
export function moment({ visibility }: Visit, iso: string): Html {
  const timeZone = visibility.person.timeZone ?? "UTC";
  const text = new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone });
  return html`<time datetime="${iso}" title="${timeZone}">${text}</time>`;
}

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "gap" };

function patchHtml(patch: string): Html {
  const lines = patch.trimEnd().split("\n").slice(2);
  return html`<div class="diff">
    ${lines.map((line) => html`<code class="${LINE_KINDS[line.charAt(0)]}">${line}</code>`)}
  </div>`;
}

export function diffHtml(before: Recipe | undefined, after: Recipe, isOpen: boolean): Html {
  const files = changedFiles(before, after).map(({ path, patch }) =>
    fold(`Changes to ${path}`, patchHtml(patch), isOpen),
  );
  return files.length > 0 ? html`${files}` : empty("The steps and scripts stay as they are.");
}

const TABS: Tab[] = [
  { path: "/", label: "Rulebook" },
  { path: "/methods", label: "Methods" },
  { path: "/runs", label: "Runs" },
  { path: "/learning", label: "Learning" },
];

export function frame(base: string, { title, body, next }: Page, menu?: Html): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        ${next && html`<meta http-equiv="refresh" content="1; url=${next}" />`}
        <title>${title} · Knack</title>
        <link rel="icon" href="${base}/icon.svg" />
        <link rel="stylesheet" href="${base}/style.css" />
      </head>
      <body>
        <a class="skip" href="#main">Skip to the page</a>
        <header class="top">
          <a class="brand" href="${base}/"><img src="${base}/icon.svg" alt="" />Knack</a>${menu}
        </header>
        <main id="main">${body}</main>
      </body>
    </html>`;
}

/** `corner` stands in place of the reader's name and the button that signs them out. */
export function menuFor(visit: Visit, moreTabs: Tab[], corner?: Html): Html {
  const tabs = [...moreTabs, ...TABS];
  const here = visit.path.replace(/^\/candidates/, "/methods");
  const current = tabs.find(({ path }) => path !== "/" && here.startsWith(path)) ?? (/^\/(\?|$)/.test(here) && TABS[0]);
  const links = tabs.map(
    (tab) =>
      html`<a href="${visit.base}${tab.path}" aria-current="${tab === current ? "page" : "false"}">${tab.label}</a>`,
  );
  const signOut = html`<span class="hint">${visit.visibility.person.name}</span>
    ${postForm(visit, "/sign-out", {}, html`<button>Sign out</button>`)}`;
  return html`<nav aria-label="Console">${links}</nav>
    <div class="corner">${corner ?? signOut}</div>`;
}

/** A page with one thing to say. */
export function plainPage(title: string, text: Html | string, more?: Html): Page {
  return {
    title,
    body: html`<div class="card alone">
      <h1>${title}</h1>
      <p>${text}</p>
      ${more}
    </div>`,
  };
}
