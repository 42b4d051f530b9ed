import { html, raw } from "hono/html";
import type { Action, Block } from "../base/message.ts";
import { changedFiles } from "../method/files.ts";
import type { Recipe } from "../method/recipe.ts";
import { toHtml } from "../method/render.ts";
import type { Html, Visit } from "./visit.ts";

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
