// What a change does to answers, for someone who reads no code.
import { diffWordsWithSpace } from "diff";
import { html } from "hono/html";
import { plural } from "../../base/text.ts";
import { describeCount, PART_NAMES } from "../../check/differences.ts";
import { currencyOf, formatAmount, type Sums } from "../../method/report.ts";
import type { AnswerLine, DifferingAnswer, Verdict } from "../../store/library-records.ts";
import { dayOf, fold, type Html, link, section, table, type Visit } from "../parts.ts";
import { customerName } from "./runs.ts";

const MOST_OPEN = 2;
/** Lines that differ by more edits than this are marked whole. The limit also keeps the comparison fast. */
const MOST_WORD_EDITS = 24;

type Side = "before" | "after";

const marked = (side: Side, text: string): Html =>
  side === "before" ? html`<del>${text}</del>` : html`<ins>${text}</ins>`;

/** Only the words that differ, where the other side has a line that is mostly the same. */
function changedLine(side: Side, text: string, counterparts: string[]): Html {
  for (const other of counterparts) {
    const pieces = diffWordsWithSpace(other, text, { maxEditLength: MOST_WORD_EDITS })?.filter(
      ({ removed }) => !removed,
    );
    const kept = pieces?.reduce((sum, { added, value }) => sum + (added ? 0 : value.length), 0) ?? 0;
    if (pieces && other !== text && kept > Math.min(text.length, other.length) * 0.6)
      return html`${pieces.map(({ added, value }) => (added ? marked(side, value) : value))}`;
  }
  return marked(side, text);
}

const MOST_COUNTERPARTS = 12;

function sideHtml(side: Side, own: AnswerLine[], others: AnswerLine[]): Html {
  const counterparts = others.flatMap(({ text, isChanged }) => (isChanged ? [text] : [])).slice(0, MOST_COUNTERPARTS);
  const lines = own.map(({ text, isChanged }) =>
    isChanged ? html`<p class="changed">${changedLine(side, text, counterparts)}</p>` : html`<p>${text}</p>`,
  );
  return html`<div class="${side} ${own.length === 0 && "blank"}">${lines}</div>`;
}

/** Two answers, part beside part. On a narrow screen, a part that differs is shown before and then after. */
export function sideBySideHtml({ before, after }: Pick<DifferingAnswer, Side>): Html {
  const parts = [...new Set([...after, ...before].map(({ part }) => part))].map((name) => {
    const [was, now] = [before.filter(({ part }) => part === name), after.filter(({ part }) => part === name)];
    const isSame = ![...was, ...now].some(({ isChanged }) => isChanged);
    return html`<div class="part ${isSame && "same"}">
      <small>${PART_NAMES[name]}</small>${sideHtml("before", was, now)}${sideHtml("after", now, was)}
    </div>`;
  });
  return html`<div class="sides">
    <div class="part heads"><b>Before</b><b>After</b></div>
    ${parts}
  </div>`;
}

function differencesHtml(visit: Visit, { differences, state, candidate }: Verdict): Html {
  if (!differences) {
    // A rejected change is not compared, and an earlier release compared only figures.
    const isCompared = state !== "rejected" && candidate.parentId !== null;
    return html`<p class="empty">
      ${isCompared ? "The gate recorded no answer that reads differently." : "Its answers were not compared word for word."}
    </p>`;
  }
  const readable = differences.answers.filter(({ audience }) => visit.visibility.canRead(audience));
  const answers = readable.map((answer, at) =>
    fold(
      html`<b>${answer.name}</b>`,
      html`${answer.concern && html`<div class="notice warn">${answer.concern}</div>`} ${sideBySideHtml(answer)}
      ${answer.runId && html`<p class="hint">${link(visit, `/runs/${answer.runId}`, "See the run")}</p>`}`,
      at < MOST_OPEN,
    ),
  );
  const isCut = readable.length > 0 && readable.length < differences.count;
  return html`<p class="count">
      <b>${describeCount(differences, readable.length)}</b>
      ${isCut && `Below ${readable.length === 1 ? "is the one that most needs" : `are the ${readable.length} that most need`} a look.`}
    </p>
    ${answers.length > 0 && html`<div class="card">${answers}</div>`}`;
}

async function changedFiguresHtml(visit: Visit, { changedAnswers, candidate }: Verdict): Promise<Html | undefined> {
  const runs = await visit.knack.store.runs.getMany(changedAnswers.map(({ runId }) => runId));
  const rows: Html[][] = [];
  for (const { runId, before, after, findings } of changedAnswers) {
    const run = runs.get(runId);
    if (!run?.report || !visit.visibility.seesRun(run)) continue;
    const currency = currencyOf(run.report);
    const show = (sums: Sums, found: string[] = []): Html => {
      const amounts = Object.entries(sums).map(
        ([key, amount]) => `${candidate.recipe.figures[key] ?? key} ${formatAmount(amount, currency)}`,
      );
      return html`${[...amounts, ...found].map((line) => html`<div>${line}</div>`)}`;
    };
    const name = `${(await customerName(visit, run)) ?? `For ${run.asker.name}`}, ${dayOf(visit, run.startedAt)}`;
    rows.push([
      link(visit, `/runs/${runId}`, name),
      show(before, findings?.before),
      after ? show(after, findings?.after) : html`No answer`,
    ]);
  }
  if (changedAnswers.length === 0) return undefined;
  const hidden = changedAnswers.length - rows.length;
  return html`<h3>Other figures in ${plural(changedAnswers.length, "answer")} that Knack gave</h3>
    <p class="hint">
      The gate replays the method's cases and its latest runs, not every run, so older answers may differ too.
      ${hidden > 0 && `${hidden} that you may not see ${hidden === 1 ? "is" : "are"} left out.`}
    </p>
    ${rows.length > 0 && table(["Answer", "Before", "After"], rows)}`;
}

export async function answersSection(visit: Visit, verdict: Verdict): Promise<Html> {
  const figures = await changedFiguresHtml(visit, verdict);
  const words = (verdict.differences || !figures) && differencesHtml(visit, verdict);
  return section("differences", "What people will see differently", "", html`${words}${figures}`);
}
