import { html } from "hono/html";
import { z } from "zod";
import { DAY_MS } from "../../base/clock.ts";
import { KnackError } from "../../base/errors.ts";
import { plural, shorten } from "../../base/text.ts";
import type { Run } from "../../store/run-records.ts";
import {
  customerOf,
  type FoundRun,
  type FoundRuns,
  NO_METHOD,
  requestOf,
  type RunSearch,
  searchRuns,
  summaryOf,
} from "../../work/search.ts";
import { STANDING_LABELS, type StandingKind } from "../../work/standing.ts";
import { badge, empty, type Html, link, moment, type Page, select, type Visit } from "../parts.ts";
import { standingBadge } from "../words.ts";

const PAGE_SIZE = 25;
const MOST_TYPED_CHARS = 200;

const Typed = z.string().max(MOST_TYPED_CHARS, `A search takes ${MOST_TYPED_CHARS} characters at most.`).optional();
const Day = z.iso.date("Write a date as 2026-11-05.").optional();
const Position = z.coerce.number().int().min(0).optional().catch(undefined);
const Query = z.object({
  customer: Typed,
  words: Typed,
  method: Typed,
  standing: z.enum(Object.keys(STANDING_LABELS) as StandingKind[], "There is no such standing.").optional(),
  from: Day,
  to: Day,
  older: Position,
  newer: Position,
});

/** When a day begins, or the day that many later, in this time zone. */
function startOf(day: string, timeZone: string, daysLater: number = 0): string {
  const midnight = Date.parse(day) + daysLater * DAY_MS;
  const clock = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  const offsetAt = (time: number): number => {
    const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(clock.format(time)) ?? [];
    return Number(`${sign}${Number(hours) * 60 + Number(minutes)}`) * 60_000;
  };
  const start = new Date(midnight - offsetAt(midnight - offsetAt(midnight)));
  return start.getUTCFullYear() > 9999 ? "9999-12-31T23:59:59.999Z" : start.toISOString();
}

function searchFor({ visibility }: Visit, typed: Record<string, string>): RunSearch {
  const query = Query.safeParse(typed);
  if (!query.success) throw new KnackError("usage", query.error.issues.map(({ message }) => message).join(" "));
  const { from, to, older, newer, ...rest } = query.data;
  if (from && to && from > to) throw new KnackError("usage", "The first date is after the second.");
  const timeZone = visibility.person.timeZone ?? "UTC";
  const [since, until] = [from && startOf(from, timeZone), to && startOf(to, timeZone, 1)];
  return { ...rest, since, until, olderThan: older, newerThan: newer };
}

function formHtml({ base, visibility }: Visit, typed: Record<string, string>): Html {
  const methods = visibility.methods.map(({ profile }): [string, string] => [profile.id, profile.title]);
  const field = (label: string, name: string, type: string, placeholder: string = ""): Html =>
    html`<label class="${type}"
      >${label}<input type="${type}" name="${name}" value="${typed[name]}" placeholder="${placeholder}"
    /></label>`;
  return html`<form class="card search" method="get" action="${base}/runs" role="search">
    ${field("Customer", "customer", "search", "A name or an address")}
    ${field("Words", "words", "search", "From the request or the answer")}
    ${select("Method", "method", [["", "Any"], ...methods, [NO_METHOD, "No method"]], typed.method)}
    ${select("Standing", "standing", [["", "Any"], ...Object.entries(STANDING_LABELS)], typed.standing)}
    ${field("From", "from", "date")} ${field("To", "to", "date")}
    <div class="buttons">
      <button class="primary">Search</button>
      ${Object.keys(typed).length > 0 && html`<a class="button" href="${base}/runs">Clear</a>`}
    </div>
  </form>`;
}

/** "Acme Inc", from a label that tells namesakes apart in brackets. */
export async function customerName({ knack }: Visit, run: Run): Promise<string | undefined> {
  return (await customerOf(knack.store, run))?.split(" (")[0];
}

export function methodLink(visit: Visit, { method }: Run): Html | string {
  return method
    ? link(visit, `/methods/${method.id}#v${method.version}`, `${method.id} v${method.version}`)
    : "no method";
}

export async function threadLink(visit: Visit, { place }: Run): Promise<Html | undefined> {
  const url = await visit.urlOf(place);
  const label = place.surface === "intercom" ? "Conversation in Intercom" : "Thread in Slack";
  return url === undefined ? undefined : html` · <a href="${url}" rel="noreferrer">${label}</a>`;
}

async function runCard(visit: Visit, { run, standing }: FoundRun): Promise<Html> {
  const request = (await requestOf(visit.knack.store, run)) || "A request with no words";
  const customer = await customerName(visit, run);
  return html`<li>
    <header>
      <h3>${link(visit, `/runs/${run.id}`, customer ?? shorten(request, 80))}</h3>
      ${badge(standingBadge(standing))}
    </header>
    <p class="asked">${run.asker.name}: ${shorten(request, 160)}</p>
    <p>${shorten(summaryOf(run), 240)}</p>
    <small>${moment(visit, run.startedAt)} · ${methodLink(visit, run)}${await threadLink(visit, run)}</small>
  </li>`;
}

async function resultsHtml(visit: Visit, typed: Record<string, string>, found: FoundRuns): Promise<Html> {
  const { runs, hasNewer, hasOlder, unindexed } = found;
  const { older: _older, newer: _newer, ...filters } = typed;
  const pageLink = (name: string, { position }: FoundRun, label: string): Html =>
    link(visit, `/runs?${new URLSearchParams({ ...filters, [name]: String(position) })}`, label);
  const [first, last] = [runs[0], runs.at(-1)];
  const nothing =
    Object.keys(typed).length > 0 ? "No run that you may see matches. Words must be whole." : "There are no runs yet.";
  return html`${unindexed > 0 && html`<p class="notice warn">${plural(unindexed, "older run")} cannot be searched yet. Knack is indexing them.</p>`}
  ${
    first && last
      ? html`<ol class="card flush rows">
            ${await Promise.all(runs.map((run) => runCard(visit, run)))}
          </ol>
          <nav class="pages" aria-label="Pages">
            <span>${hasNewer && pageLink("newer", first, "← Newer runs")}</span>
            <span>${hasOlder && pageLink("older", last, "Older runs →")}</span>
          </nav>`
      : empty(nothing)
  }`;
}

export async function runsPage(visit: Visit, query: Record<string, string | undefined>): Promise<Page> {
  const typed = Object.fromEntries(
    Object.entries(query).flatMap(([name, value]) =>
      Object.hasOwn(Query.shape, name) && value?.trim() ? [[name, value]] : [],
    ),
  );
  let results: Html;
  try {
    const found = await searchRuns(visit.knack.store, visit.visibility, searchFor(visit, typed), PAGE_SIZE);
    results = await resultsHtml(visit, typed, found);
  } catch (error) {
    if (!(error instanceof KnackError) || error.fault !== "usage") throw error;
    results = html`<p class="notice bad" role="alert">${error.message}</p>`;
  }
  const body = html`<h1>Runs</h1>
    <p class="lead">Each time that Knack did a task, newest first.</p>
    ${formHtml(visit, typed)} ${results}`;
  return { title: "Runs", body };
}
