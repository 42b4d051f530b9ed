import { html } from "hono/html";
import { plural, shorten } from "../../base/text.ts";
import { editionOf, labelOf } from "../../library/methods.ts";
import { activeChecks } from "../../library/suite.ts";
import { waitingFor } from "../../library/waiting.ts";
import type { Method } from "../../store/library-records.ts";
import { badge, buttons, empty, type Html, link, moment, type Page, section, table, type Visit } from "../parts.ts";
import { editionBadges } from "./method.ts";
import * as overview from "../../library/overview.ts";

const MOST_LESSONS = 10;
const MOST_REASON_CHARS = 300;

async function waitingCards(visit: Visit): Promise<Html[]> {
  return (await waitingFor(visit.knack.store, visit.visibility)).map(
    ({ id, title, words, why, runId, actions }) =>
      html`<article class="card">
        <header>
          <h3>${title}</h3>
          ${buttons(visit, actions)}
        </header>
        <p>${words}</p>
        <p class="hint">
          ${why.join(" ")} ${runId && link(visit, `/runs/${runId}`, "See the run")}
          ${id.startsWith("vrd_") && link(visit, `/candidates/${id}`, "See its checks and changes")}
        </p>
      </article>`,
  );
}

async function methodCard(visit: Visit, method: Method): Promise<Html> {
  const { store } = visit.knack;
  const { id, title, description } = method.profile;
  const open = method.openChecks.length;
  return html`<article class="card">
    <h3>${link(visit, `/methods/${id}`, title)} ${editionBadges(await editionOf(store, method))}</h3>
    <p>${description}</p>
    <p class="hint">
      ${id} · ${plural((await activeChecks(store, id)).length, "check")}
      ${open > 0 && badge([plural(open, "open correction"), "bad"])}
    </p>
  </article>`;
}

export async function libraryPage(visit: Visit): Promise<Page> {
  const [waiting, methods, lessons] = await Promise.all([
    waitingCards(visit),
    Promise.all(visit.visibility.methods.map((method) => methodCard(visit, method))),
    overview.lessonsIn(visit.knack.store, visit.visibility),
  ]);
  const rows = lessons
    .slice(0, MOST_LESSONS)
    .map((lesson) => [
      html`<span class="whole"
        >${link(visit, `/methods/${lesson.method.profile.id}#v${lesson.number}`, labelOf(lesson))}</span
      >`,
      html`${shorten(lesson.reason, MOST_REASON_CHARS)} ${lesson.standing === "undone" && badge(["Undone", "warn"])}
        <small>${lesson.author} · ${moment(visit, lesson.version.createdAt)}</small>`,
    ]);
  const body = html`<h1>Methods</h1>
    <p class="lead">A method is how Knack does one kind of task. It changes only when the change passes its checks.</p>
    ${waiting.length > 0 && section("waiting", "Waiting for you", "", waiting)}
    ${methods.length > 0 ? html`<div class="tiles">${methods}</div>` : empty("No method is open to you.")}
    ${section("lately", "Learned lately", "", rows.length > 0 ? table(["Version", "Lesson"], rows) : empty("Nothing yet. Correct an answer, and its lesson appears here."))}`;
  return { title: "Methods", body };
}
