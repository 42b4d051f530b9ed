import { html } from "hono/html";
import { shorten } from "../../base/text.ts";
import { conflictActions, conflictBlocks, conflictOf } from "../../learn/rule-messages.ts";
import { type HistoryLine, historyOf } from "../../library/history.ts";
import { lineageOf, loadEdition, numberOf, versionIdOf } from "../../library/methods.ts";
import { storyOf, wordsOf } from "../../library/overview.ts";
import { profileChangesOf } from "../../library/promotion.ts";
import { verdictActions } from "../../library/waiting.ts";
import type { Candidate, Verdict } from "../../store/library-records.ts";
import {
  badge,
  blocksHtml,
  bullets,
  buttons,
  diffHtml,
  empty,
  link,
  moment,
  section,
  type Html,
  type Page,
  type Visit,
} from "../parts.ts";
import { CHANGE_KINDS, VERDICT_STATES } from "../words.ts";
import { answersSection } from "./answers.ts";
import { gateTable } from "./checks.ts";

const MOST_UNFOLDED = 6;
const MOST_EVENT_CHARS = 300;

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

export function historyList(visit: Visit, lines: HistoryLine[]): Html {
  const items = lines.map(
    ({ at, text, why, subjectId, actions }) =>
      html`<li>
        <header>
          <div>
            ${shorten(text, MOST_EVENT_CHARS)}
            ${subjectId.startsWith("vrd_") && link(visit, `/candidates/${subjectId}`, "See the change")}
          </div>
          ${buttons(visit, actions, "history")}
        </header>
        <small>${moment(visit, at)}</small>${why.map((reason) => html`<small>${reason}</small>`)}
      </li>`,
  );
  return html`<ol class="card flush rows">
    ${items}
  </ol>`;
}

/** A promoted change whose version is no longer built on has been undone. */
export async function stateBadge({ knack: { store } }: Visit, verdict: Verdict): Promise<Html> {
  const { state, candidate } = verdict;
  const lineage =
    state === "promoted" && (await lineageOf(store, (await loadEdition(store, candidate.methodId)).version));
  const isUndone = lineage && !lineage.some(({ id }) => id === versionIdOf(verdict));
  return badge(isUndone ? ["Undone", "warn"] : VERDICT_STATES[state]);
}

/** Where two lessons cannot both stand, whoever decides reads both, and may keep either or both. */
export async function decisionHtml(visit: Visit, verdict: Verdict): Promise<Html> {
  const conflict = await conflictOf(visit.knack.store, verdict);
  if (!conflict) return buttons(visit, verdictActions(verdict));
  return html`${blocksHtml(conflictBlocks(conflict, visit.visibility.audiences))}${buttons(visit, conflictActions(conflict))}`;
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
  const title = `${CHANGE_KINDS[kind]} for ${method?.profile.title ?? methodId}`;
  const versions = [
    method && parentId && `from v${numberOf(method, parentId)}`,
    method && state === "promoted" && `to v${numberOf(method, versionIdOf(verdict))}`,
  ];
  const body = html`<h1>
      ${CHANGE_KINDS[kind]} for ${method ? link(visit, `/methods/${methodId}`, method.profile.title) : methodId}
      ${await stateBadge(visit, verdict)}
    </h1>
    <p class="lead">${reason}</p>
    <p class="hint">
      ${[author, versions.filter(Boolean).join(" ")].filter(Boolean).join(" · ")} · ${moment(visit, verdict.createdAt)}
    </p>
    ${await originHtml(visit, candidate)}
    ${reasons.length > 0 && html`<div class="notice ${state === "rejected" ? "bad" : "warn"}">${bullets(reasons)}</div>`}
    ${isTheirsToDecide && !verdict.approvedBy && (await decisionHtml(visit, verdict))}
    ${await answersSection(visit, verdict)}
    ${section("checks", "Checks, before and after", "Each is replayed on the old version and on this one. No check that passed may fail.", await gateTable(visit, verdict, MOST_UNFOLDED))}
    ${section("changes", "Steps and scripts", "For those who read code.", mayReadCode ? html`${settings.length > 0 && bullets(settings)}${diffHtml(parent?.recipe, recipe, false)}` : empty("It was taught in private."))}
    ${section("history", "History", "", historyList(visit, history.flat()))}`;
  return { title, body };
}
