import { html } from "hono/html";
import { postForm } from "./parts.ts";
import type { Html, Page, Tab, Visit } from "./visit.ts";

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
