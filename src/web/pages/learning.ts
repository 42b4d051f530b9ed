import { html } from "hono/html";
import { DAY_MS } from "../../base/clock.ts";
import { batchesOf } from "../../base/json.ts";
import { plural } from "../../base/text.ts";
import { alone, asLine, type ReviewItem, reviewQueue, sidesOf } from "../../memory/index.ts";
import type { Observation } from "../../store/library-records.ts";
import type { Run } from "../../store/run-records.ts";
import { lineChart } from "../charts.ts";
import { buttons, dayOf, empty, fold, type Html, type Page, section, table, type Visit } from "../parts.ts";

const MOST_RUNS = 1000;
const MOST_POINTS = 20;
const MOST_WEEKS = 12;

/** A task, by its first run. Later runs only put its answer right. */
interface Tally {
  run: Run;
  corrections: number;
  lookUps: number;
  tokens: number;
}
type Measure = Exclude<keyof Tally, "run">;

/** Takes runs newest first, and gives tasks oldest first. */
function talliesOf({ visibility }: Visit, runs: Run[], observations: Observation[]): Tally[] {
  const byRun = new Map<string, Tally>();
  for (const run of runs.toReversed().filter(visibility.seesRun)) {
    const { toolCalls: lookUps, inputTokens, outputTokens } = run.cost;
    const own = { run, corrections: 0, lookUps, tokens: inputTokens + outputTokens };
    byRun.set(run.id, byRun.get(run.supersedes ?? "") ?? own);
  }
  for (const { runId, kind, audience } of observations) {
    const tally = byRun.get(runId);
    if (tally && (kind === "correction" || kind === "working") && visibility.canRead(audience)) tally.corrections++;
  }
  return [...new Set(byRun.values())];
}

function mondayOf({ run }: Tally): string {
  const day = new Date(run.startedAt);
  return new Date(day.getTime() - ((day.getUTCDay() + 6) % 7) * DAY_MS).toISOString().slice(0, 10);
}

const meanOf = (tallies: Tally[], measure: Measure): number =>
  tallies.reduce((total, tally) => total + tally[measure], 0) / tallies.length;

const rounded = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 2 });

function weeksTable(tallies: Tally[]): Html {
  const weeks = [...Map.groupBy(tallies, mondayOf)].reverse().slice(0, MOST_WEEKS);
  const measures: Measure[] = ["corrections", "lookUps", "tokens"];
  const rows = weeks.map(([monday, week]) => [
    monday,
    week.length,
    ...measures.map((one) => rounded(meanOf(week, one))),
  ]);
  return table(["Week of", "Tasks", "Corrections a task", "Look-ups a task", "Model tokens a task"], rows);
}

function trendHtml(visit: Visit, id: string, heading: string, tallies: Tally[]): Html[] {
  if (tallies.length === 0) return [];
  const size = Math.ceil(tallies.length / MOST_POINTS);
  // Counted from the newest, so that the point which people look at first is a full one.
  const groups = [...batchesOf(tallies.toReversed(), size)].reverse();
  const versionOf = (group: Tally[] | undefined): number | undefined => group?.[0]?.run.method?.version;
  const chart = (name: string, measure: Measure, kind: string): Html => {
    const points = groups.map((group, index) => {
      const [value, version] = [meanOf(group, measure), versionOf(group)];
      const day = dayOf(visit, group[0]?.run.startedAt ?? "");
      const mark = version === versionOf(groups[index - 1]) ? "" : `v${version}`;
      return { value, date: day.replace(/ \d+$/, ""), title: `${day}: ${rounded(value)}`, mark };
    });
    return lineChart(name, points, kind);
  };
  const charts = [
    chart("Corrections a task", "corrections", "unknown"),
    chart("Look-ups a task", "lookUps", "tool"),
    chart("Model tokens a task", "tokens", "model"),
  ];
  const each = size === 1 ? "Each point is one task" : `Each point is the mean of ${size} tasks`;
  const hint = `The last ${plural(tallies.length, "task")}, oldest first. ${each}, and a dashed line marks a new version.`;
  const body = html`<div class="tiles">${charts}</div>
    ${fold("Week by week", weeksTable(tallies))}`;
  return [section(id, heading, hint, body)];
}

async function trendsHtml(visit: Visit): Promise<Html[]> {
  const { store } = visit.knack;
  const latest = (methodId?: string): Promise<Run[]> =>
    store.runs.list({ method_id: methodId }, { newestFirst: true, limit: MOST_RUNS });
  const observations = await store.observations.list();
  const trends: Html[] = [];
  for (const { profile } of visit.visibility.methods)
    trends.push(
      ...trendHtml(visit, profile.id, profile.title, talliesOf(visit, await latest(profile.id), observations)),
    );
  const improvised = (await latest()).filter(({ draft }) => draft);
  return [
    ...trends,
    ...trendHtml(visit, "new-work", "Tasks that no method fitted", talliesOf(visit, improvised, observations)),
  ];
}

function reviewCard(visit: Visit, change: ReviewItem): Html {
  const { id, title } = change;
  const lines = sidesOf(change).flatMap(([label, items]) =>
    items.map((item) => html`<li><b>${label}:</b> ${asLine(item)}</li>`),
  );
  const choices = buttons(
    visit,
    [
      { name: "memory-accept", target: id, label: "Yes", style: "primary" },
      { name: "memory-decline", target: id, label: "No, leave it" },
    ],
    "memory",
  );
  return html`<article class="card">
    <header>
      <h3>${title}</h3>
      ${choices}
    </header>
    <ul>
      ${lines}
    </ul>
  </article>`;
}

export async function learningPage(visit: Visit): Promise<Page> {
  const methods = await trendsHtml(visit);
  const queue = (await reviewQueue(visit.memory, alone(visit.visibility.person))).map((item) =>
    reviewCard(visit, item),
  );
  const body = html`<h1>Learning</h1>
    <p class="lead">If Knack is getting better, each task takes fewer corrections, look-ups and model tokens.</p>
    ${methods.length > 0 ? methods : empty("Knack has done no task yet.")}
    ${section("memory", "Memory to review", "Facts and notes that seem stale, doubled or at odds.", queue.length > 0 ? queue : empty("Nothing waits for review."))}`;
  return { title: "Learning", body };
}
