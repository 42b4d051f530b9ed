import { html } from "hono/html";
import { canonical } from "../../base/json.ts";
import { plural, shorten } from "../../base/text.ts";
import { replay } from "../../check/replay.ts";
import { findShortcuts } from "../../improve/shortcut.ts";
import { historyOf } from "../../library/history.ts";
import { wordsOf } from "../../library/overview.ts";
import type { Recipe } from "../../method/recipe.ts";
import { layOutReport } from "../../method/render.ts";
import type { Toolbox } from "../../method/tool.ts";
import type { Observation } from "../../store/library-records.ts";
import type { Run, TraceEntry } from "../../store/run-records.ts";
import { locateCitations } from "../../work/citations.ts";
import { callsIn } from "../../work/expectations.ts";
import { ruleWarnings } from "../../work/live-rules.ts";
import { readKey } from "../../work/port.ts";
import { recipeBehind } from "../../work/run-method.ts";
import { requestOf } from "../../work/search.ts";
import { type Standing, standingOf } from "../../work/standing.ts";
import type { Workplace } from "../../work/workplace.ts";
import { plannedWrites } from "../../work/writes.ts";
import { span, waterfall } from "../charts.ts";
import {
  badge,
  blocksHtml,
  bullets,
  code,
  empty,
  fold,
  type Html,
  link,
  dayOf,
  moment,
  type Page,
  section,
  type Visit,
} from "../parts.ts";
import { OBSERVATION_STATES, standingBadge } from "../words.ts";
import { purposeOf } from "./method.ts";
import { customerName, methodLink, threadLink } from "./runs.ts";

interface Waste {
  calls: Set<TraceEntry>;
  /** The fields that already had what these calls went looking for. */
  fields: string[];
}

/** A call counts as wasted only if a replay without it gives the same report. */
async function wasteIn(knack: Workplace, run: Run, recipe: Recipe, trace: TraceEntry[]): Promise<Waste> {
  const waste: Waste = { calls: new Set(), fields: [] };
  const stored = run.report && (await knack.store.fixtures.get(run.id));
  if (!stored) return waste;
  for (const { recipes, field, source } of findShortcuts(recipe, trace, knack.tools)) {
    for (const shorter of recipes) {
      const { evidence } = await replay({ ...knack, invariants: [] }, shorter, stored.fixture);
      const needed = new Set(evidence.calls.map(({ tool, args }) => readKey(tool, args)));
      const saved = trace.filter(({ kind, name, args }) => kind === "tool" && !needed.has(readKey(name, args)));
      if (saved.length === 0 || canonical(evidence.report) !== canonical(run.report)) continue;
      for (const entry of saved) waste.calls.add(entry);
      waste.fields.push(`${field}, from ${source.tool}`);
      break;
    }
  }
  return waste;
}

const MOST_JSON_CHARS = 20_000;
const WRITE_STATES = { sent: "sent", sending: "being sent", failed: "could not be sent" };

const json = (value: unknown): Html => code(shorten(JSON.stringify(value, null, 2), MOST_JSON_CHARS));

/** Where the total cites two numbers and is their difference, the one that it starts from. */
function amountBefore({ report }: Run, trace: TraceEntry[], tools: Toolbox): number | undefined {
  const locate = locateCitations(callsIn(trace), tools);
  const [a, b, more] = (report?.total?.cites ?? []).map((cite) => locate(cite)[0]?.value);
  if (a === undefined || b === undefined || more !== undefined) return undefined;
  if (b - a === report?.total?.amount) return a;
  return a - b === report?.total?.amount ? b : undefined;
}

async function timeLine(
  { knack, visibility }: Visit,
  run: Run,
  recipe: Recipe | undefined,
  trace: TraceEntry[],
): Promise<Html> {
  const waste = recipe && (await wasteIn(knack, run, recipe, trace));
  // Later steps carry on what a tool gave, so one tool that is shut to the reader shuts them all.
  const isOpen = trace.every(({ name }) => visibility.mayCall(knack.tools.get(name) ?? {}));
  const end = Math.max(1, ...trace.map(({ startMs, durationMs }) => startMs + durationMs));
  const rows = trace
    .toSorted((a, b) => a.startMs - b.startMs)
    .map((entry) => {
      const { step, kind, name, args, result, error, startMs, durationMs, usage } = entry;
      const isWasted = waste?.calls.has(entry);
      const given = Object.values(args)
        .flat()
        .filter((value) => typeof value === "string");
      const tokens = usage ? ` · ${plural(usage.inputTokens + usage.outputTokens, "token")}` : "";
      const known = recipe?.steps.find(({ id }) => id === step);
      const summary = html`<div>
          ${known ? purposeOf(known, knack.tools) : step} ${isWasted && badge(["Wasted", "warn"])}
          ${error !== undefined && badge(["Failed", "bad"])}
          <small>${name} ${kind === "tool" && isOpen && shorten(given.join(", "), 60)}${tokens}</small>
        </div>
        ${span(startMs / end, (startMs + durationMs) / end, isWasted ? "unknown" : kind)}
        <span class="number">${Math.round(durationMs)} ms</span>`;
      if (!isOpen) return fold(summary, empty("This run used a tool that is not open to you."));
      const input =
        kind !== "script" &&
        html`<h4>Given</h4>
          ${json(args)}`;
      return fold(
        summary,
        html`${input}
          <h4>Got</h4>
          ${error === undefined ? json(result) : code(error)}`,
      );
    });
  const why =
    waste &&
    waste.calls.size > 0 &&
    html`<p class="notice warn">
      ${plural(waste.calls.size, "call")} could have been saved: the value was already in ${waste.fields.join(" and ")}.
      A replay without ${waste.calls.size === 1 ? "it" : "them"} gives the same answer.
    </p>`;
  return html`${why}
    <div class="card trace">${rows}</div>`;
}

function warningsOn(visit: Visit, { supersededBy, supersedes }: Run, { warning }: Standing): Html {
  const newer = supersededBy && link(visit, `/runs/${supersededBy}`, "See the newer answer");
  return html`${(warning || newer) && html`<p class="notice warn">${warning} ${newer}</p>`}
  ${supersedes && html`<p class="notice">This replaces ${link(visit, `/runs/${supersedes}`, "an earlier answer")}.</p>`}`;
}

async function lessonHtml(visit: Visit, lesson: Observation): Promise<Html> {
  const [last] = await historyOf(visit.knack.store, visit.visibility, { subject_id: lesson.id }, { limit: 1 });
  const [label, tone] = OBSERVATION_STATES[lesson.state];
  const isDecided = last && ["declined", "undone", "withdrawn", "dismissed"].includes(lesson.state);
  return html`<blockquote>
    ${wordsOf(visit.visibility, lesson)} ${badge([isDecided ? `${label} by ${last.by}` : label, tone])}
  </blockquote>`;
}

export async function runPage(visit: Visit, id: string): Promise<Page | undefined> {
  const { store } = visit.knack;
  const run = await store.runs.get(id);
  if (!run || !visit.visibility.seesRun(run)) return undefined;
  const { report, cost, question, problems } = run;
  const recipe = await recipeBehind(store, run);
  const trace = (await store.traces.get(id))?.entries;
  const corrections = (await store.observations.list({ run_id: id })).filter(
    ({ kind }) => kind !== "waste" && kind !== "confirmation",
  );
  const chart = report && waterfall(report, recipe?.figures ?? {}, amountBefore(run, trace ?? [], visit.knack.tools));
  const said = await Promise.all(corrections.map((lesson) => lessonHtml(visit, lesson)));
  const standing = await standingOf(store, run);
  const writes = (await plannedWrites(visit.knack, run)).map(({ write, isNote, entry }) => {
    const outcome = entry ? WRITE_STATES[entry.state] : "not sent";
    return html`<p class="hint">${isNote ? "The internal note" : write.tool}: ${outcome}.</p>`;
  });
  const answer = html`<div class="card">
    ${blocksHtml(await ruleWarnings(store, run))} ${run.remarks.map((remark) => html`<p>${remark}</p>`)}
    ${report && blocksHtml(layOutReport(report, recipe))} ${question && html`<p>${question.text}</p>`}
    ${run.said ? blocksHtml(run.said) : problems.length > 0 && bullets(problems)} ${writes}
  </div>`;
  const steps = trace?.length
    ? await timeLine(visit, run, recipe, trace)
    : empty(trace ? "It made no calls." : "The trace has expired.");
  const request = (await requestOf(store, run)) || "A request with no words";
  const task = visit.visibility.method(run.method?.id ?? "")?.profile.title ?? shorten(request, 60);
  const heading = [await customerName(visit, run), task].filter(Boolean).join(": ");
  const body = html`<h1>${heading} ${badge(standingBadge(standing))}</h1>
    <blockquote class="lead">${run.asker.name}: ${shorten(request, 2000)}</blockquote>
    <p class="hint">
      ${moment(visit, run.startedAt)} · ${methodLink(visit, run)} · ${plural(cost.toolCalls, "look-up")} ·
      ${plural(cost.modelCalls, "model call")} · ${run.id}${await threadLink(visit, run)}
    </p>
    ${warningsOn(visit, run, standing)} ${section("answer", "What Knack said", "", answer)}
    ${said.length > 0 && section("corrections", "Corrections and findings", "", said)}
    ${chart && section("change", report.total?.label ?? "", "", chart)}
    ${section("trace", "How it got there", "Open a step to see what it was given and what it got.", steps)}`;
  return { title: `${heading}, ${dayOf(visit, run.startedAt)}`, body };
}
