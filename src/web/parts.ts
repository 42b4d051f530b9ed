import { html, raw } from "hono/html";
import type { Action, Block } from "../base/task.ts";
import type { HomeContext } from "../inbox/home.ts";
import type { Visibility } from "../library/scope.ts";
import { changedFiles } from "../method/files.ts";
import type { Recipe } from "../method/recipe.ts";
import { toHtml } from "../method/render.ts";

/** Markup. Whatever is put into an `html` template is escaped, unless it is markup itself. */
export type Html = ReturnType<typeof html>;

/** One request by someone who is signed in. */
export interface Visit extends HomeContext {
  visibility: Visibility;
  /** The console's path behind a proxy, or "". Every link starts with it. */
  base: string;
  /** The page's own path, without `base`. */
  path: string;
  /** Every form carries it. */
  csrfToken: string;
}

export interface Page {
  title: string;
  body: Html;
  /** Reloads every second, while something is under way. */
  isLive?: boolean;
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
              ${cells.map((cell) => html`<td>${cell}</td>`)}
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

export function buttons(visit: Visit, actions: Action[]): Html {
  const forms = actions.map(({ name, target, label, style }) =>
    postForm(visit, "/act", { name, target, back: visit.path }, html`<button class="${style}">${label}</button>`),
  );
  return html`${forms.length > 0 && html`<div class="buttons">${forms}</div>`}`;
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
  { path: "/", label: "Methods" },
  { path: "/runs", label: "Runs" },
  { path: "/learning", label: "Learning" },
];

export function frame(base: string, { title, body, isLive }: Page, menu?: Html): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        ${isLive && html`<meta http-equiv="refresh" content="1" />`}
        <title>${title} · Knack</title>
        <link rel="icon" href="${base}/icon.svg" />
        <link rel="stylesheet" href="${base}/style.css" />
      </head>
      <body>
        <header class="top">
          <a class="brand" href="${base}/"><img src="${base}/icon.svg" alt="" />Knack</a>${menu}
        </header>
        <main>${body}</main>
      </body>
    </html>`;
}

export function menuFor(visit: Visit, moreTabs: Tab[]): Html {
  const tabs = [...moreTabs, ...TABS];
  const current = tabs.find(({ path }) => path !== "/" && visit.path.startsWith(path)) ?? TABS[0];
  const links = tabs.map(
    (tab) =>
      html`<a href="${visit.base}${tab.path}" aria-current="${tab === current ? "page" : "false"}">${tab.label}</a>`,
  );
  return html`<nav aria-label="Console">${links}</nav>
    <span class="hint">${visit.visibility.person.name}</span>
    ${postForm(visit, "/sign-out", {}, html`<button>Sign out</button>`)}`;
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
