import { html } from "hono/html";
import { TEAM } from "../../base/task.ts";
import { plural, shorten } from "../../base/text.ts";
import { describeCount, PART_NAMES } from "../../check/differences.ts";
import { isFailing, rowFor } from "../../check/table.ts";
import { type HistoryLine, historyOf } from "../../library/history.ts";
import { lineageOf, loadEdition, numberOf, versionIdOf } from "../../library/methods.ts";
import { storyOf, wordsOf } from "../../library/overview.ts";
import { profileChangesOf } from "../../library/promotion.ts";
import { verdictActions } from "../../library/waiting.ts";
import { currencyOf, formatAmount, type Sums } from "../../method/report.ts";
import type { AnswerLine, Candidate, Differences, Outcome, Row, Verdict } from "../../store/library-records.ts";
import {
  badge,
  bullets,
  buttons,
  diffHtml,
  empty,
  fold,
  link,
  moment,
  section,
  table,
  type Html,
  type Page,
  type Visit,
} from "../parts.ts";
import { expectedOf, ASPECTS, CHANGE_KINDS, OUTCOMES, VERDICT_STATES } from "../words.ts";

const MOST_UNFOLDED = 12;
const MOST_EVENT_CHARS = 300;
const COLUMNS = ["Check", "Before", "After"];

const isMended = ({ before, after }: Row): boolean => before === "fail" && after === "pass";

/** The correction or finding behind a change, with a way to its run. */
export async function originHtml(
  visit: Visit,
  { observationId }: Pick<Candidate, "observationId">,
): Promise<Html | undefined> {
  const { store } = visit.knack;
  const observation = observationId ? await store.observations.get(observationId) : undefined;
  if (!observation || !visit.visibility.canRead(observation.audience)) return undefined;
  const words =
    observation.kind === "waste"
      ? "Knack found wasted calls in its own trace."
      : wordsOf(visit.visibility, observation);
  return html`<blockquote>${words} ${link(visit, `/runs/${observation.runId}`, "See the run")}</blockquote>`;
}

export function historyTable(visit: Visit, lines: HistoryLine[]): Html {
  const rows = lines.map(({ at, text, why, subjectId, actions }) => [
    html`${shorten(text, MOST_EVENT_CHARS)}
      ${subjectId.startsWith("vrd_") && link(visit, `/candidates/${subjectId}`, "See the change")}
      <small>${moment(visit, at)}</small>${why.map((reason) => html`<small>${reason}</small>`)}`,
    buttons(visit, actions),
  ]);
  return table(["Event", ""], rows);
}

/** A promoted change whose version is no longer built on has been undone. */
async function stateBadge({ knack: { store } }: Visit, verdict: Verdict): Promise<Html> {
  const { state, candidate } = verdict;
  const lineage =
    state === "promoted" && (await lineageOf(store, (await loadEdition(store, candidate.methodId)).version));
  const isUndone = lineage && !lineage.some(({ id }) => id === versionIdOf(verdict));
  return badge(isUndone ? ["Undone", "warn"] : VERDICT_STATES[state]);
}

export async function candidateTable(visit: Visit, verdicts: Verdict[]): Promise<Html> {
  const rows = verdicts.map(async (verdict) => {
    const { id, candidate, state, reasons, createdAt } = verdict;
    return [
      html`${link(visit, `/candidates/${id}`, `${CHANGE_KINDS[candidate.kind]} for ${candidate.methodId}`)}
        <small>${storyOf(visit.visibility, candidate).author} · ${moment(visit, createdAt)}</small>
        ${state !== "promoted" && html`<small>${reasons.join(" ")}</small>`}`,
      await stateBadge(visit, verdict),
    ];
  });
  return table(["Proposal", "Verdict"], await Promise.all(rows));
}

const outcomeCell = (outcome: Outcome, problems: string[]): Html =>
  html`${badge(OUTCOMES[outcome])}${problems.map((problem) => html`<small class="problem">${problem}</small>`)}`;

async function checkTable(visit: Visit, { recipe }: Candidate, rows: Row[]): Promise<Html> {
  const checks = await visit.knack.store.checks.getMany(rows.map(({ checkId }) => checkId));
  const cells = rows.map(async (row) => {
    const check = row.aspect === "case" ? checks.get(row.checkId) : undefined;
    const expected = check ? await expectedOf(visit, check, recipe) : [];
    const detail = expected.length > 0 ? `Expects: ${expected.join(" · ")}` : ASPECTS[row.aspect];
    // The other kinds of row put a case to a further test, and it is the test that tells them apart.
    const isPlain = row.aspect === "case" || row.aspect === "invariant";
    return [
      isPlain ? html`${row.title}<small>${detail}</small>` : html`${detail}<small>${row.title}</small>`,
      outcomeCell(row.before, row.problemsBefore),
      outcomeCell(row.after, row.problems),
    ];
  });
  return html`<div class="checks">${table(COLUMNS, await Promise.all(cells))}</div>`;
}

async function checksHtml(visit: Visit, { candidate, rows: all }: Verdict): Promise<Html> {
  const rows = all.map((row) => rowFor(visit.visibility.canRead(row.audience) ? row.audience : TEAM, row));
  const [failing, mended] = [rows.filter(isFailing), rows.filter(isMended)];
  const quiet = rows.filter((row) => !isFailing(row) && !isMended(row));
  const room = Math.max(0, MOST_UNFOLDED - failing.length - mended.length);
  const counts: [number, string, string][] = [
    [mended.length, "mended", "good"],
    [quiet.filter(({ after }) => after === "pass").length, "also passing", "plain"],
    [failing.length, "not passing", failing.length > 0 ? "bad" : "plain"],
  ];
  const rest = quiet.slice(room);
  return html`<div class="tiles">
      ${counts.map(([count, label, tone]) => html`<div class="card ${tone}"><b>${count}</b> ${label}</div>`)}
    </div>
    ${rows.length > 0 ? await checkTable(visit, candidate, [...failing, ...mended, ...quiet.slice(0, room)]) : empty("It has no checks.")}
    ${rest.length > 0 && fold(plural(rest.length, "more row"), await checkTable(visit, candidate, rest))}`;
}

async function changedAnswersHtml(visit: Visit, { changedAnswers, candidate }: Verdict): Promise<Html | undefined> {
  const runs = await visit.knack.store.runs.getMany(changedAnswers.map(({ runId }) => runId));
  const rows = changedAnswers.flatMap(({ runId, before, after, findings }) => {
    const run = runs.get(runId);
    if (!run?.report || !visit.visibility.seesRun(run)) return [];
    const currency = currencyOf(run.report);
    const show = (sums: Sums, found: string[] = []): Html[] => {
      const amounts = Object.entries(sums).map(
        ([key, amount]) => `${candidate.recipe.figures[key] ?? key} ${formatAmount(amount, currency)}`,
      );
      return [...amounts, ...found].map((line) => html`<div>${line}</div>`);
    };
    return [
      [
        link(visit, `/runs/${runId}`, `${run.asker.name}'s request`),
        show(before, findings?.before),
        after ? show(after, findings?.after) : "No answer",
      ],
    ];
  });
  if (rows.length === 0) return undefined;
  const hint = "Earlier runs, replayed with this change.";
  return section(
    "answers",
    "Answers that change",
    hint,
    html`<div class="checks">${table(["Run", "Before", "After"], rows)}</div>`,
  );
}

function answerHtml(lines: AnswerLine[], tone: "removed" | "added"): Html[] {
  return [...Map.groupBy(lines, ({ part }) => part)].map(
    ([part, same]) =>
      html`<small>${PART_NAMES[part]}</small>
        ${same.map(({ text, isChanged }) => html`<div class="${isChanged && tone}">${text}</div>`)}`,
  );
}

function differencesHtml(visit: Visit, differences: Differences): Html {
  const readable = differences.answers.filter(({ audience }) => visit.visibility.canRead(audience));
  const answers = readable.map(({ name, concern, runId, before, after }, at) =>
    fold(
      name,
      html`${concern && html`<div class="notice warn">${concern}</div>`}
        <div class="sides">
          ${table(["Before", "After"], [[answerHtml(before, "removed"), answerHtml(after, "added")]])}
        </div>
        ${runId && link(visit, `/runs/${runId}`, "See the run")}`,
      at === 0,
    ),
  );
  return section("differences", "Before and after", describeCount(differences, readable.length), answers);
}

export async function candidatePage(visit: Visit, id: string): Promise<Page | undefined> {
  const { visibility, knack } = visit;
  const verdict = await knack.store.verdicts.get(id);
  if (!verdict || !visibility.seesVerdict(verdict)) return undefined;
  const { candidate, state, reasons } = verdict;
  const { methodId, parentId, kind, audience, recipe } = candidate;
  const method = visibility.method(methodId);
  const { author, reason } = storyOf(visibility, candidate);
  const isTheirsToDecide = state === "waiting" && visibility.decides(verdict);
  // A revision that did not pass may have memorised the private records that it came from.
  const mayReadCode = visibility.canRead(audience) || state === "promoted" || isTheirsToDecide;
  const parent = parentId ? await knack.store.versions.require(parentId) : undefined;
  const settings = profileChangesOf(verdict);
  const subjects = state === "promoted" ? [versionIdOf(verdict), id] : [id];
  const history = await Promise.all(
    subjects.map((subject) => historyOf(knack.store, visibility, { subject_id: subject })),
  );
  const versions = [
    method && parentId && `from v${numberOf(method, parentId)}`,
    method && state === "promoted" && `to v${numberOf(method, versionIdOf(verdict))}`,
  ];
  const body = html`<h1>
      ${CHANGE_KINDS[kind]} for ${method ? link(visit, `/methods/${methodId}`, methodId) : methodId}
      ${await stateBadge(visit, verdict)}
    </h1>
    <p class="lead">${reason}</p>
    <p class="hint">
      ${[author, versions.filter(Boolean).join(" ")].filter(Boolean).join(" · ")} · ${moment(visit, verdict.createdAt)}
    </p>
    ${await originHtml(visit, candidate)}
    ${reasons.length > 0 && html`<div class="notice ${state === "rejected" ? "bad" : "warn"}">${bullets(reasons)}</div>`}
    ${isTheirsToDecide && !verdict.approvedBy && buttons(visit, verdictActions(verdict))}
    ${verdict.differences && differencesHtml(visit, verdict.differences)}
    ${section("checks", "Checks, before and after", "Each is replayed on the old version and on this one. No check that passed may fail.", await checksHtml(visit, verdict))}
    ${await changedAnswersHtml(visit, verdict)}
    ${section("changes", "What it changes", "", mayReadCode ? html`${settings.length > 0 && bullets(settings)}${diffHtml(parent?.recipe, recipe, parent !== undefined)}` : empty("It was taught in private."))}
    ${section("history", "History", "", historyTable(visit, history.flat()))}`;
  return { title: `${CHANGE_KINDS[kind]} for ${methodId}`, body };
}
