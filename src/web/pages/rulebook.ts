// The front page: what waits for the reader, and every lesson that they may see.
import { html } from "hono/html";
import type { Action } from "../../base/task.ts";
import { plural, shorten } from "../../base/text.ts";
import { waitingFor, type WaitingItem } from "../../library/waiting.ts";
import { LONGEST_NARROWING } from "../../manage/lessons.ts";
import { GIVE_LESSON, NARROW_LESSON, rulebook, type RulebookEntry } from "../../manage/rulebook.ts";
import type { DifferingAnswer, Verdict } from "../../store/library-records.ts";
import {
  actionButton,
  badge,
  buttons,
  dayOf,
  empty,
  fold,
  type Html,
  link,
  type Page,
  pager,
  section,
  select,
  type Visit,
} from "../parts.ts";
import { OBSERVATION_STATES } from "../words.ts";
import { sideBySideHtml } from "./answers.ts";
import { decisionHtml } from "./candidate.ts";

const PAGE_SIZE = 20;
const MOST_OPEN_EXAMPLES = 1;
const MOST_WORDS_CHARS = 1200;

function exampleOf({ visibility }: Visit, verdict: Verdict | undefined): DifferingAnswer | undefined {
  return verdict?.differences?.answers.find(({ audience }) => visibility.canRead(audience));
}

/** Only the parts that differ. The change's own page has the whole answer. */
function exampleHtml({ name, before, after }: DifferingAnswer, isOpen: boolean): Html {
  const parts = new Set([...before, ...after].flatMap(({ part, isChanged }) => (isChanged ? [part] : [])));
  const differing = (lines: DifferingAnswer["before"]): typeof lines => lines.filter(({ part }) => parts.has(part));
  return fold(
    `Before and after: ${name}`,
    sideBySideHtml({ before: differing(before), after: differing(after) }),
    isOpen,
  );
}

async function waitingCard(visit: Visit, { id, title, words, why, runId, actions }: WaitingItem): Promise<Html> {
  const verdict = await visit.knack.store.verdicts.get(id);
  const example = exampleOf(visit, verdict);
  return html`<article class="card">
    <h3>${title}</h3>
    <p>${words}</p>
    <p class="hint">
      ${why.join(" ")} ${runId && link(visit, `/runs/${runId}`, "See the run")}
      ${verdict && link(visit, `/candidates/${id}`, "See all that it changes")}
    </p>
    ${example && exampleHtml(example, true)} ${verdict ? await decisionHtml(visit, verdict) : buttons(visit, actions)}
  </article>`;
}

/** What an action asks for before it is sent. */
function fieldsFor({ visibility }: Visit, { methodId, words }: RulebookEntry, { name }: Action): Html | undefined {
  const quoted = html`<p>“${shorten(words, 200)}”</p>`;
  if (name === NARROW_LESSON)
    return html`${quoted}
      <label
        >Where should it apply from now on? Say it as you would to a teammate.
        <textarea
          name="words"
          rows="3"
          required
          maxlength="${LONGEST_NARROWING}"
          placeholder="Only for annual plans."
        ></textarea>
      </label>`;
  if (name !== GIVE_LESSON) return undefined;
  const takers = visibility.methods
    .filter(({ profile: { id }, isRetired }) => id !== methodId && !isRetired && visibility.owns(id))
    .map(({ profile }): [string, string] => [profile.id, profile.title]);
  return html`${quoted}${select("Which method should learn it too, through its own checks?", "methodId", takers)}`;
}

function liveText({ applied, held }: NonNullable<RulebookEntry["live"]>): string {
  return applied === 0
    ? "It has not applied to an answer yet"
    : `Applied to ${plural(applied, "answer")}, and held on ${held}`;
}

async function lessonCard(visit: Visit, entry: RulebookEntry, isOpen: boolean): Promise<Html> {
  const { knack, visibility } = visit;
  const { id, methodId, isReadable, words, sentence, change, version, live, runId } = entry;
  const verdictId = (await knack.store.observations.get(id))?.verdictId;
  const example = isReadable && exampleOf(visit, await knack.store.verdicts.get(verdictId ?? ""));
  const facts: [string, Html | string | null][] = [
    ["Read as", sentence === words ? null : sentence],
    ["Check", entry.checkedBy],
    ["In use", live && liveText(live)],
    ["Change", verdictId ? html`${change} ${link(visit, `/candidates/${verdictId}`, `See v${version}`)}` : change],
  ];
  const actions = entry.actions.map((action) => actionButton(visit, action, id, fieldsFor(visit, entry, action)));
  return html`<article class="card lesson" id="${id}">
    <header>
      <span class="hint">
        <b>${entry.teacher}</b> · ${dayOf(visit, entry.taughtAt)} ·
        ${link(visit, `/methods/${methodId}`, visibility.method(methodId)?.profile.title ?? methodId)}
        ${runId && html`· ${link(visit, `/runs/${runId}`, "See the run")}`}
      </span>
      <span>
        ${badge([entry.status, OBSERVATION_STATES[entry.state][1]])}
        ${entry.stands && badge(entry.isChecked ? ["Checked", "good"] : ["Not checked", "warn"])}
      </span>
    </header>
    <blockquote>${shorten(words, MOST_WORDS_CHARS)}</blockquote>
    <dl class="facts">
      ${facts.map(
        ([name, value]) =>
          value &&
          html`<dt>${name}</dt>
            <dd>${value}</dd>`,
      )}
    </dl>
    ${example && exampleHtml(example, isOpen)} ${actions.length > 0 && html`<div class="buttons">${actions}</div>`}
  </article>`;
}

export async function rulebookPage(visit: Visit, methodId: string | undefined, number: number): Promise<Page> {
  const { knack, visibility, base } = visit;
  const waiting = await Promise.all(
    (await waitingFor(knack.store, visibility)).map((item) => waitingCard(visit, item)),
  );
  const all = await rulebook(knack.store, visibility);
  const chosen = all.filter((entry) => !methodId || entry.methodId === methodId);
  const inForce = chosen.filter(({ stands }) => stands);
  const entries = [...inForce, ...chosen.filter(({ stands }) => !stands)];
  const { shown, links } = pager(visit, entries, { number, size: PAGE_SIZE }, { method: methodId ?? "" });
  const cards = await Promise.all(shown.map((entry, at) => lessonCard(visit, entry, at < MOST_OPEN_EXAMPLES)));
  const taught = [...Map.groupBy(all, (entry) => entry.methodId)].map(([id, own]): [string, string] => [
    id,
    `${visibility.method(id)?.profile.title ?? id} (${own.length})`,
  ]);
  const filters = [["", "All methods"], ...taught].map(
    ([id, label]) =>
      html`<a href="${base}/${id && `?method=${id}`}" aria-current="${String(id === (methodId ?? ""))}">${label}</a>`,
  );
  const checked = inForce.filter(({ isChecked }) => isChecked).length;
  const count =
    entries.length > 0 ? `${inForce.length} in force, ${checked} with a check that can fail. Newest first.` : "";
  const none = empty(
    "None yet. Reply to one of Knack's answers with what it should do differently, and the lesson appears here.",
  );
  const body = html`<h1>Rulebook</h1>
    <p class="lead">What Knack has been taught, in its teachers' words, and how each lesson is kept.</p>
    ${waiting.length > 0 && section("waiting", "Waiting for you", "", waiting)}
    ${section("lessons", "Lessons", count, html`${taught.length > 1 && html`<nav class="jumps" aria-label="By method">${filters}</nav>`}${cards.length > 0 ? cards : none}${links}`)}`;
  return { title: "Rulebook", body };
}
