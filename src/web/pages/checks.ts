// A method's checks, and what the gate made of them for one change.
import { html } from "hono/html";
import { TEAM } from "../../base/task.ts";
import { plural } from "../../base/text.ts";
import { isFailing, rowFor } from "../../check/table.ts";
import { editionOf } from "../../library/methods.ts";
import { checkAction, checksOf, provenanceOf, titleOf } from "../../library/overview.ts";
import type { Recipe } from "../../method/recipe.ts";
import type { Outcome, Row, StoredCheck, Verdict } from "../../store/library-records.ts";
import {
  badge,
  bullets,
  buttons,
  code,
  empty,
  fold,
  type Html,
  link,
  type Page,
  pager,
  table,
  type Visit,
} from "../parts.ts";
import { ASPECTS, expectedOf, OUTCOMES } from "../words.ts";

const PAGE_SIZE = 20;

const isMended = ({ before, after }: Row): boolean => before === "fail" && after === "pass";

async function expectedHtml(visit: Visit, check: StoredCheck, recipe: Recipe): Promise<Html> {
  const { expects, complaints } = await expectedOf(visit, check, recipe);
  const further = html`If one fails, it reports:${bullets(complaints)}`;
  return html`${expects.length > 0 && html`<small>Expects: ${expects.join(" · ")}</small>`}
  ${complaints.length > 0 && html`<small>${fold(plural(complaints.length, "further test"), further)}</small>`}`;
}

const outcomeCell = (outcome: Outcome, problems: string[]): Html =>
  html`${badge(OUTCOMES[outcome])}${problems.map((problem) => html`<small class="problem">${problem}</small>`)}`;

async function rowsTable(visit: Visit, recipe: Recipe, rows: Row[]): Promise<Html> {
  const checks = await visit.knack.store.checks.getMany(rows.map(({ checkId }) => checkId));
  const cells = rows.map(async (row) => {
    const check = row.aspect === "case" ? checks.get(row.checkId) : undefined;
    const aspect = ASPECTS[row.aspect];
    // The other kinds of row put a case to a further test, and it is the test that tells them apart.
    const isPlain = ["case", "invariant", "rule"].includes(row.aspect);
    const detail = check ? await expectedHtml(visit, check, recipe) : html`<small>${aspect}</small>`;
    return [
      isPlain ? html`${row.title}${detail}` : html`${aspect}<small>${row.title}</small>`,
      outcomeCell(row.before, row.problemsBefore),
      outcomeCell(row.after, row.problems),
    ];
  });
  return html`<div class="checks">${table(["Check", "Before", "After"], await Promise.all(cells))}</div>`;
}

/** The rows that fail or are mended come first, and are never folded away. */
export async function gateTable(visit: Visit, { candidate, rows: all }: Verdict, mostUnfolded: number): Promise<Html> {
  const rows = all.map((row) => rowFor(visit.visibility.canRead(row.audience) ? row.audience : TEAM, row));
  if (rows.length === 0) return empty("It has no checks.");
  const [failing, mended] = [rows.filter(isFailing), rows.filter(isMended)];
  const quiet = rows.filter((row) => !isFailing(row) && !isMended(row));
  const room = Math.max(0, mostUnfolded - failing.length - mended.length);
  const rest = quiet.slice(room);
  return html`<p class="tally">
      ${failing.length > 0 && badge([`${failing.length} not passing`, "bad"])}
      ${mended.length > 0 && badge([`${mended.length} mended`, "good"])}
      ${badge([`${quiet.filter(({ after }) => after === "pass").length} still passing`, "plain"])}
    </p>
    ${await rowsTable(visit, candidate.recipe, [...failing, ...mended, ...quiet.slice(0, room)])}
    ${rest.length > 0 && fold(plural(rest.length, "more row"), await rowsTable(visit, candidate.recipe, rest))}`;
}

async function checkItem(visit: Visit, check: StoredCheck, recipe: Recipe): Promise<Html> {
  const { visibility } = visit;
  const { id, definition, state } = check;
  const scripts = visibility.canRead(check.audience) && [
    ...(definition.kind === "invariant" ? [definition.scripts[definition.script ?? ""] ?? ""] : []),
    ...(definition.kind === "rule" ? [`// Applies\n${definition.applies}\n// Holds\n${definition.holds}`] : []),
  ];
  return html`<li id="${id}">
    <header>
      <div>
        ${titleOf(visibility, check)}
        ${state !== "active" && badge(state === "watching" ? ["Watching", "plain"] : ["Set aside", "warn"])}
      </div>
      ${buttons(visit, visibility.owns(check.methodId) ? [checkAction(check)] : [], id)}
    </header>
    <small>${provenanceOf(visibility, check)}</small>
    ${await expectedHtml(visit, check, recipe)} ${scripts && scripts[0] && fold("Its script", code(scripts[0]))}
  </li>`;
}

export async function checkList(visit: Visit, checks: StoredCheck[], recipe: Recipe): Promise<Html> {
  return html`<ol class="card flush rows">
    ${await Promise.all(checks.map((check) => checkItem(visit, check, recipe)))}
  </ol>`;
}

export async function checksPage(visit: Visit, id: string, words: string, number: number): Promise<Page | undefined> {
  const { knack, visibility, base } = visit;
  const method = visibility.method(id);
  if (!method) return undefined;
  const { title } = method.profile;
  const all = await checksOf(knack.store, id);
  const found = all.filter((check) => titleOf(visibility, check).toLowerCase().includes(words.trim().toLowerCase()));
  const { shown, links } = pager(visit, found, { number, size: PAGE_SIZE }, { words });
  const body = html`<p class="crumb">${link(visit, `/methods/${id}`, `← ${title}`)}</p>
    <h1>${plural(all.length, "check")}</h1>
    <p class="lead">No change may fail a check that passes today. The team's own come first.</p>
    <form class="composer" method="get" action="${base}/methods/${id}/checks" role="search">
      <input type="search" name="words" value="${words}" aria-label="Words in a title" placeholder="Words in a title" />
      <button>Find</button>
    </form>
    ${shown.length > 0 ? await checkList(visit, shown, (await editionOf(knack.store, method)).version.recipe) : empty("No check matches.")}
    ${links}`;
  return { title: `Checks · ${title}`, body };
}
