import { html } from "hono/html";
import { plural } from "../../base/text.ts";
import { historyOf } from "../../library/history.ts";
import { type Edition, editionOf } from "../../library/methods.ts";
import { profileChangesOf } from "../../library/promotion.ts";
import { describeAccess } from "../../manage/scope.ts";
import { isWrite, type Recipe, type Step } from "../../method/recipe.ts";
import type { Toolbox } from "../../method/tool.ts";
import {
  badge,
  type Badge,
  bullets,
  buttons,
  code,
  diffHtml,
  empty,
  fold,
  type Html,
  link,
  moment,
  type Page,
  section,
  type Visit,
} from "../parts.ts";
import { CHANGE_KINDS } from "../words.ts";
import { historyList, originHtml } from "./candidate.ts";
import { checkList } from "./checks.ts";
import * as overview from "../../library/overview.ts";

const MOST_UNFOLDED_VERSIONS = 4;
const MOST_UNFOLDED_CHECKS = 5;
const MOST_UNFOLDED_EVENTS = 5;
const MOST_EVENTS = 100;
const STANDINGS: Record<overview.Lesson["standing"], Badge | undefined> = {
  current: ["In use", "good"],
  earlier: undefined,
  undone: ["Undone", "warn"],
};

export function editionBadges({ method, number, isProvisional }: Edition): Html {
  return html`${badge([`v${number}`, "plain"])} ${isProvisional && badge(["Provisional", "warn"])}
  ${method.isRetired && badge(["Retired", "bad"])}`;
}

async function versionCard(visit: Visit, lesson: overview.Lesson, parent: Recipe | undefined): Promise<Html> {
  const { method, version, number, author, reason, standing } = lesson;
  const mark = STANDINGS[standing];
  const verdict = await visit.knack.store.verdicts.get(version.verdictId ?? "");
  const settings = verdict ? profileChangesOf(verdict) : [];
  const mayRollBack = standing === "current" && visit.visibility.owns(method.profile.id);
  return html`<article class="card" id="v${number}">
    <header>
      <h3>v${number} · ${CHANGE_KINDS[version.kind]} ${mark && badge(mark)}</h3>
      ${mayRollBack && buttons(visit, overview.rollBackActions(method, version), `v${number}`)}
    </header>
    <p class="hint">
      ${author} · ${moment(visit, version.createdAt)}
      ${version.verdictId && html`· ${link(visit, `/candidates/${version.verdictId}`, "Answers and checks, before and after")}`}
    </p>
    ${await originHtml(visit, version)}
    <p>${reason}</p>
    ${settings.length > 0 && bullets(settings)} ${parent && diffHtml(parent, version.recipe, false)}
  </article>`;
}

async function versionsHtml(visit: Visit, { method }: Edition): Promise<Html> {
  const lessons = await overview.lessonsOf(visit.knack.store, visit.visibility, method);
  const recipeOf = (id: string | null): Recipe | undefined =>
    lessons.find(({ version }) => version.id === id)?.version.recipe;
  const cards = await Promise.all(
    lessons.map((lesson) => versionCard(visit, lesson, recipeOf(lesson.version.parentId))),
  );
  const isCurrentOld = lessons.findIndex(({ standing }) => standing === "current") >= MOST_UNFOLDED_VERSIONS;
  const older = cards.splice(MOST_UNFOLDED_VERSIONS);
  return html`${cards}${older.length > 0 && fold(plural(older.length, "older version"), older, isCurrentOld)}`;
}

function describeStep(step: Step, tools: Toolbox): string {
  if ("tool" in step) return `${isWrite(step, tools) ? "Writes" : "Reads"} with ${step.tool}`;
  return "script" in step ? `Runs ${step.script}` : "Asks the model";
}

/** A step that does not say what it is for is known by its tool's description, or else by its id as words. */
export function purposeOf(step: Step, tools: Toolbox): string {
  const described = "tool" in step ? tools.get(step.tool)?.description.split(/(?<=\.)\s/)[0] : undefined;
  const words = step.id.replaceAll(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ").toLowerCase();
  return step.about ?? described ?? `Work out the ${words}.`;
}

function stepHtml({ knack }: Visit, step: Step): Html {
  const what = describeStep(step, knack.tools);
  const { when, each, args } = step;
  const wiring = [
    ...(when ? [`only when: ${when}`] : []),
    ...(each ? [`for each of: ${each}`] : []),
    ...Object.entries(args).map(([name, mapping]) => `${name} ← ${mapping}`),
    ...("prompt" in step ? [`\n${step.prompt}`] : []),
  ];
  const summary = html`${purposeOf(step, knack.tools)}<small
      >${what}${when && ", only when needed"}${each && ", for each item"}</small
    >`;
  return html`<li>${fold(summary, code(wiring.join("\n") || "It takes nothing."))}</li>`;
}

function stepsHtml(visit: Visit, { steps, inputs, guidance }: Recipe): Html {
  const needs = Object.entries(inputs).map(([name, { description }]) => html`<li><b>${name}</b>: ${description}</li>`);
  return html`<ol class="card steps">
      ${steps.map((step) => stepHtml(visit, step))}
    </ol>
    ${
      needs.length > 0 &&
      fold(
        "What it reads from a request",
        html`<ul>
          ${needs}
        </ul>`,
      )
    }
    ${guidance && fold("Guidance for its model calls", code(guidance))}`;
}

async function checksHtml(visit: Visit, { method: { profile }, version }: Edition): Promise<Html> {
  const checks = await overview.checksOf(visit.knack.store, profile.id);
  if (checks.length === 0) return empty("None yet. Confirming or correcting an answer adds one.");
  const all = link(visit, `/methods/${profile.id}/checks`, `See all ${checks.length} checks`);
  return html`${await checkList(visit, checks.slice(0, MOST_UNFOLDED_CHECKS), version.recipe)}
  ${checks.length > MOST_UNFOLDED_CHECKS && html`<p>${all}</p>`}`;
}

function provisionalHtml({ method, number }: Edition): Html {
  const hasOne = (method.history[number - 1]?.supportingCases ?? 0) > 0;
  return html`<p class="notice warn">
    <b>Provisional:</b> its figures have been checked against ${hasOne ? "one case only" : "no case yet"}. That ends
    when a teammate clicks <b>Looks right</b> on
    ${hasOne ? "one more answer, about other records" : "two answers, about different records"}.
  </p>`;
}

export async function methodPage(visit: Visit, id: string): Promise<Page | undefined> {
  const { knack, members, visibility } = visit;
  const method = visibility.method(id);
  if (!method) return undefined;
  const edition = await editionOf(knack.store, method);
  const { recipe } = edition.version;
  const { title, description } = method.profile;
  const { users, owners } = await describeAccess(method, { policy: knack.policy, members }, visibility.person);
  const history = await historyOf(knack.store, visibility, { method_id: id }, { limit: MOST_EVENTS });
  const older = history.slice(MOST_UNFOLDED_EVENTS);
  const scripts = Object.entries(recipe.scripts).map(([name, text]) => fold(name, code(text)));
  const sections: Parameters<typeof section>[] = [
    [
      "versions",
      "Versions",
      "What changed, and the correction behind each change.",
      await versionsHtml(visit, edition),
    ],
    ["steps", "Steps", "Open a step to see where its values come from.", stepsHtml(visit, recipe)],
    [
      "scripts",
      "Scripts",
      "They do the arithmetic, in a sandbox with no tools and no network.",
      scripts.length > 0
        ? html`<div class="card">${fold(plural(scripts.length, "script"), scripts)}</div>`
        : empty("It has none."),
    ],
    ["checks", "Checks", "No change may fail a check that passes today.", await checksHtml(visit, edition)],
    [
      "history",
      "History",
      `Who did what, and why: the latest ${MOST_EVENTS} events.`,
      html`${historyList(visit, history.slice(0, MOST_UNFOLDED_EVENTS))}${older.length > 0 && fold(plural(older.length, "earlier event"), historyList(visit, older))}`,
    ],
  ];
  const body = html`<h1>${title} ${editionBadges(edition)}</h1>
    <p class="lead">${description}</p>
    <p class="hint">
      ${id} · For ${users} · Owned by
      ${owners}${visibility.owns(id) && " · Change its scope in Knack's Home tab in Slack"}
    </p>
    ${edition.isProvisional && provisionalHtml(edition)}
    <nav class="jumps" aria-label="On this page">
      ${sections.map(([anchor, heading]) => html`<a href="#${anchor}">${heading}</a>`)}
      ${visibility.owns(id) && buttons(visit, overview.methodActions(method))}
    </nav>
    ${sections.map((parts) => section(...parts))}`;
  return { title, body };
}
