// The first page, and the parts of it that the chat repeats.
import { randomUUID } from "node:crypto";
import { html } from "hono/html";
import { askFirst, fold, type Html, type Page, postForm, section, type Visit } from "../../web/parts.ts";
import { stepsFor } from "../script.ts";
import type { Demo } from "../stage.ts";
import { CUSTOMERS, THINGS_TO_TRY } from "./suggestions.ts";
import { OPEN_BASE, type Tour } from "./tour.ts";

/** A form of the chat in the workspace at `base`. Its random `form` field tells a double click from a second try. */
export function chatForm(
  visit: Visit,
  action: string,
  fields: Record<string, string>,
  body: Html,
  base = visit.base,
): Html {
  return postForm({ ...visit, base }, `/chat/${action}`, { ...fields, form: randomUUID() }, body);
}

export function cornerHtml(visit: Visit): Html {
  const side = (base: string, label: string): Html =>
    html`<a href="${base}/chat" aria-current="${String(visit.base === base)}">${label}</a>`;
  const question = (cancel: Html): Html =>
    html`<h3>Start over?</h3>
      <p>Every message, note and lesson of this demo goes, in the story and outside it.</p>
      <div class="buttons">${cancel}<button class="danger">Start over</button></div>`;
  return html`<span class="switch" role="group" aria-label="Workspace"
      >${side("", "Story")}${side(OPEN_BASE, "Try anything")}</span
    >
    ${askFirst("restart", "Start over", (cancel) => chatForm(visit, "restart", {}, question(cancel)))}`;
}

/** The button that plays the story's next step, or the story's end. */
export function nextStepHtml(visit: Visit, demo: Demo, { played, hasStrayed }: Tour): Html {
  const steps = stepsFor(demo);
  const step = steps[played];
  if (!step)
    return html`<p class="notice">
      That is the whole story. Read its <a href="/">rulebook</a>, or <a href="${OPEN_BASE}/chat">try anything</a>.
    </p>`;
  const detour =
    hasStrayed && demo.recorded && "You have left the script, so this first plays the story again up to here.";
  const button = html`<button class="suggestion">
    <b>${played + 1}. ${step.title}</b> <span class="hint whole">${played + 1} of ${steps.length}</span>
    <small>${detour || step.text}</small>
  </button>`;
  return chatForm(visit, "suggestion", { step: String(played) }, button, "");
}

export function thingsToTryHtml(visit: Visit): Html {
  const things = THINGS_TO_TRY.map((text) =>
    chatForm(visit, "say", { pane: "channel", text }, html`<button>${text}</button>`, OPEN_BASE),
  );
  return html`<div class="things">${things}</div>`;
}

export const customersHtml = (): Html =>
  html`<dl class="facts card">
    ${Object.entries(CUSTOMERS).map(
      ([name, about]) =>
        html`<dt>${name}</dt>
          <dd>${about}</dd>`,
    )}
  </dl>`;

export const whatIsReal = ({ preface }: Demo): Html => fold("What is real here", html`<p class="hint">${preface}</p>`);

export function welcomePage(visit: Visit, demo: Demo, tour: Tour): Page {
  const body = html`<h1>A coworker for support that gets better at its work</h1>
    <p class="lead">
      Knack answers your team's questions about customers in Slack and Intercom, learns from your corrections, and uses
      what it learned only once that has passed its checks.
    </p>
    <div class="halves">
      <div>
        ${section("story", "Play the story", "A wrong answer, a correction, and a lesson that no later edit can lose.", nextStepHtml(visit, demo, tour))}
        ${section("customers", "The customers", "All made up. It is 5 November 2026.", customersHtml())}
      </div>
      ${section("try", "Or try anything", "Every shipped method works here, with no keys. Click a request, and then type your own.", thingsToTryHtml(visit))}
    </div>
    ${whatIsReal(demo)}`;
  return { title: "Demo", body };
}
