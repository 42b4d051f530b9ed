import { html } from "hono/html";
import { plural, shorten } from "../../base/text.ts";
import { editionOf } from "../../library/methods.ts";
import { storyOf } from "../../library/overview.ts";
import { activeChecks } from "../../library/suite.ts";
import type { Method, Verdict } from "../../store/library-records.ts";
import { badge, empty, type Html, link, moment, type Page, section, type Visit } from "../parts.ts";
import { CHANGE_KINDS } from "../words.ts";
import { stateBadge } from "./candidate.ts";
import { editionBadges } from "./method.ts";

const MOST_VERDICTS_READ = 30;
const MOST_CHANGES = 10;
const MOST_REASON_CHARS = 300;

export async function changeItem(visit: Visit, verdict: Verdict, more?: Html): Promise<Html> {
  const { id, candidate, state, reasons, createdAt } = verdict;
  const { author, reason } = storyOf(visit.visibility, candidate);
  return html`<li>
    <header>
      <h3>${link(visit, `/candidates/${id}`, `${CHANGE_KINDS[candidate.kind]} for ${candidate.methodId}`)}</h3>
      ${await stateBadge(visit, verdict)}
    </header>
    <p>${shorten(reason, MOST_REASON_CHARS)}</p>
    <small>${author} · ${moment(visit, createdAt)}</small>
    ${state !== "promoted" && html`<small>${reasons.join(" ")}</small>`} ${more}
  </li>`;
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

export async function methodsPage(visit: Visit): Promise<Page> {
  const { knack, visibility } = visit;
  const methods = await Promise.all(visibility.methods.map((method) => methodCard(visit, method)));
  const verdicts = (await knack.store.verdicts.list({}, { newestFirst: true, limit: MOST_VERDICTS_READ })).filter(
    (verdict) =>
      visibility.seesVerdict(verdict) && (verdict.candidate.kind !== "shipped" || verdict.candidate.parentId),
  );
  const changes = await Promise.all(verdicts.slice(0, MOST_CHANGES).map((verdict) => changeItem(visit, verdict)));
  const body = html`<h1>Methods</h1>
    <p class="lead">A method is how Knack does one kind of task. It changes only when the change passes its checks.</p>
    ${methods.length > 0 ? html`<div class="tiles">${methods}</div>` : empty("No method is open to you.")}
    ${
      changes.length > 0 &&
      section(
        "changes",
        "Latest changes",
        "Each went through the gate.",
        html`<ol class="card flush rows">
          ${changes}
        </ol>`,
      )
    }`;
  return { title: "Methods", body };
}
