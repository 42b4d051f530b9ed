// The chat page: a Slack channel, beside the gate's verdicts and Intercom's notes.
import { html, raw } from "hono/html";
import { plural } from "../../base/text.ts";
import type { Verdict } from "../../store/library-records.ts";
import { gateTable } from "../../web/pages/checks.ts";
import { changeItem } from "../../web/pages/methods.ts";
import { askFirst, badge, empty, fold, type Html, type Page, section, type Visit } from "../../web/parts.ts";
import { CHANNEL, lastChapterOf } from "../script.ts";
import { dmOf, type OpenView, type SeenMessage } from "../slack/workspace.ts";
import type { Demo } from "../stage.ts";
import { kitHtml, type MarkupContext, markupHtml } from "./blocks.ts";
import { CAST, OPEN_BASE, type Pane, PANES, type Tour } from "./tour.ts";
import { chatForm, customersHtml, nextStepHtml, thingsToTryHtml, whatIsReal } from "./welcome.ts";

const MOST_VERDICTS = 6;
const MOST_GATE_ROWS = 2;

interface Chat {
  demo: Demo;
  tour: Tour;
  visit: Visit;
  pane: Pane;
  isBusy: boolean;
  /** The anchor of the message that the visitor has just acted on. */
  at: string;
}

export const anchorOf = (ts: string | undefined): string | undefined =>
  ts && /^[\d.]+$/.test(ts) ? `m${ts.replace(".", "-")}` : undefined;

const isStory = ({ visit }: Chat): boolean => visit.base !== OPEN_BASE;

function contextAt({ demo, visit, pane, tour }: Chat, message?: SeenMessage): MarkupContext {
  const { users } = demo.standIns.slack.data;
  const at = { pane, ts: message?.ts ?? "", thread: message?.thread_ts ?? message?.ts ?? "" };
  return {
    nameOf: (id) => users.find((user) => user.id === id)?.real_name ?? id,
    button: ({ text, style, value = "" }) =>
      chatForm(
        visit,
        "click",
        { ...at, label: text.text, value },
        html`<button class="${style}">${text.text}</button>`,
      ),
    problems: tour.problems,
  };
}

const aside = (text: Html | string): Html => html`<p class="aside"><b>The demo:</b> ${text}</p>`;

/** Knack keeps quiet where a teammate would, which a visitor could take for a fault. */
function remarkOn(chat: Chat, message: SeenMessage, next: SeenMessage | undefined): Html | undefined {
  if (message.user === chat.tour.user && !next?.bot_id && !chat.isBusy)
    return aside(
      "Knack read that and kept quiet, as it does for thanks and for talk between teammates. Try “that's wrong”, “and Harbor?”, a figure such as seats=240, or “help”.",
    );
  if (!message.bot_id || !/no recorded reply|needs a model/.test(message.text + JSON.stringify(message.blocks ?? [])))
    return undefined;
  return aside(
    isStory(chat)
      ? html`Only the story's own lines have recorded replies. Ask other things under
          <a href="${OPEN_BASE}/chat">Try anything</a>.`
      : html`No model is set here. The <a href="/chat">story</a> shows Knack learning, and <code>--live</code> uses your
          own model.`,
  );
}

function messageHtml(chat: Chat, message: SeenMessage, next: SeenMessage | undefined): Html {
  const context = contextAt(chat, message);
  const name = context.nameOf(message.user);
  return html`<article class="post" id="${anchorOf(message.ts)}">
    <span class="face ${message.bot_id && "bot"}" aria-hidden="true">${name.charAt(0)}</span>
    <div>
      <div><b>${name}</b> ${message.to && badge(["Only you see this", "plain"])}</div>
      ${message.blocks ? kitHtml(message.blocks, context) : markupHtml(message.text, context)}
      ${remarkOn(chat, message, next)}
    </div>
  </article>`;
}

function composer({ visit, pane, isBusy }: Chat, thread: string, prompt: string, base: string): Html {
  const field = html`<div class="composer">
    <input name="text" required autocomplete="off" placeholder="${prompt}" aria-label="${prompt}" />
    <button>Send</button>
  </div>`;
  // The page reloads while Knack works, which would lose what was being typed.
  return html`${!isBusy && chatForm(visit, "say", { pane, thread }, field, base)}`;
}

/** The rule and the later edit leave no message in Slack, so the demo tells of them. */
async function lastChapterHtml({ demo, visit }: Chat): Promise<Html> {
  const { lesson, rule, row, promotion, edit } = (await lastChapterOf(demo)) ?? {};
  if (lesson?.state === "waiting")
    return aside(
      html`The revision waits for a person, who sees both answers side by side in the <a href="/">rulebook</a>. The next
        step first approves it in their name.`,
    );
  const rowsOf = (verdict: Verdict): Promise<Html> => gateTable(visit, verdict, 0);
  const learned =
    rule &&
    row &&
    promotion &&
    html`${aside(html`Sam's words became a rule: “${rule.definition.title}” It failed on the answer above, and passes on the revision.`)}
    ${await rowsOf(promotion)}`;
  const stopped =
    edit &&
    html`<div id="edit">
      ${aside(html`Maya proposed her own copy of the method, from before the lesson. The gate's verdict: <a href="/candidates/${edit.id}">${edit.state}</a>.`)}
      ${await rowsOf(edit)}
    </div>`;
  return html`${learned}${stopped}`;
}

async function threadsHtml(chat: Chat): Promise<Html> {
  const { demo, visit, pane, tour } = chat;
  const messages = demo.standIns.slack.seenBy(tour.user, pane === "dm" ? dmOf(tour.user) : CHANNEL);
  const threads = [...Map.groupBy(messages, ({ thread_ts, ts }) => thread_ts ?? ts)].map(
    ([thread, posts]) =>
      html`<div class="thread">
        ${posts.map((post, at) => messageHtml(chat, post, posts[at + 1]))}
        ${composer(chat, thread, "Reply to Knack in this thread", visit.base)}
      </div>`,
  );
  if (threads.length > 0) return html`${threads}${pane === "channel" && (await lastChapterHtml(chat))}`;
  if (pane === "dm") return empty("No direct messages yet. What is said here stays private.");
  return isStory(chat)
    ? empty("This is a support team's channel, and Knack has only a first attempt at one method. Play step 1 below.")
    : html`<p class="hint">Type a request below, or click one of these.</p>
        ${thingsToTryHtml(visit)}`;
}

function formHtml(chat: Chat, form: OpenView): Html {
  const body = html`<h2>${form.title?.text}</h2>
    <div class="fields">${kitHtml(form.blocks, contextAt(chat))}</div>
    <div class="buttons"><button class="primary">Send</button><button name="cancel" value="yes">Cancel</button></div>`;
  return chatForm(chat.visit, "submit", { pane: chat.pane, ts: chat.at.slice(1).replace("-", ".") }, body);
}

function footHtml(chat: Chat): Html {
  const { demo, visit, pane, isBusy, tour } = chat;
  if (isBusy) return html`<p class="notice" role="status">Knack is working…</p>`;
  if (pane === "home") return html``;
  if (!isStory(chat)) return composer(chat, "", "Ask Knack, or say help", OPEN_BASE);
  return html`${nextStepHtml(visit, demo, tour)}${composer(chat, "", "Or ask anything, outside the story", OPEN_BASE)}`;
}

async function paneHtml(chat: Chat): Promise<Html> {
  const { demo, tour, pane } = chat;
  const { slack } = demo.standIns;
  const form = slack.openForm(tour.user);
  if (form) return html`<div class="sheet">${formHtml(chat, form)}</div>`;
  const body =
    pane === "home"
      ? html`<div class="sheet">${kitHtml(slack.homeBlocks(tour.user), contextAt(chat))}</div>`
      : html`<div class="sheet latest"><div>${await threadsHtml(chat)}</div></div>`;
  return html`${body}
    <footer>${footHtml(chat)}</footer>`;
}

function headHtml({ visit, pane, tour }: Chat): Html {
  const choices = (action: string, name: string, labels: Record<string, string>, current: string): Html[] =>
    Object.entries(labels).map(([value, label]) =>
      chatForm(
        visit,
        action,
        { pane, [name]: value },
        html`<button aria-pressed="${String(value === current)}">${label}</button>`,
      ),
    );
  const people = (cancel: Html): Html =>
    html`<h3>Who are you?</h3>
      <p>Each sees only their own direct messages. An owner can approve, withdraw and narrow.</p>
      <div class="buttons">${choices("as", "user", CAST, tour.user)}${cancel}</div>`;
  return html`<header>
    <div class="buttons">${choices("open", "pane", PANES, pane)}</div>
    ${askFirst("person", `As ${visit.visibility.person.name}`, people)}
  </header>`;
}

async function gateHtml(visit: Visit): Promise<Html> {
  const verdicts = (await visit.knack.store.verdicts.list({}, { newestFirst: true, limit: MOST_VERDICTS })).filter(
    (verdict) => visit.visibility.seesVerdict(verdict) && verdict.candidate.kind !== "shipped",
  );
  if (verdicts.length === 0) return empty("Nothing has been proposed yet.");
  const items = verdicts.map(async (verdict, at) =>
    changeItem(visit, verdict, fold("Its checks", await gateTable(visit, verdict, MOST_GATE_ROWS), at === 0)),
  );
  return html`<ol class="card flush rows">
    ${await Promise.all(items)}
  </ol>`;
}

function notesHtml({ standIns: { intercom } }: Demo): Html {
  const notes = intercom.notes.toReversed().map(({ contactId, conversationId, body }, index) => {
    const name = intercom.data.contacts.find(({ id }) => id === contactId)?.name ?? `conversation ${conversationId}`;
    // Only Knack writes these, and they are shown as it sent them: it escapes a note as it lays it out.
    return fold(
      `Note ${intercom.notes.length - index}, on ${name}`,
      html`<div class="note">${raw(body)}</div>`,
      index === 0,
    );
  });
  return notes.length > 0 ? html`<div class="card">${notes}</div>` : empty("No notes yet.");
}

export async function chatPage(chat: Chat): Promise<Page> {
  const { demo, visit, tour, isBusy, pane, at } = chat;
  const sent = plural(demo.standIns.intercom.customerReplies.length, "message");
  const ideas = html`${section("try", "Things to try", "", thingsToTryHtml(visit))}
  ${section("customers", "The customers", "", customersHtml())}`;
  const body = html`<div class="stage">
    <div class="card chat">${headHtml(chat)} ${await paneHtml(chat)}</div>
    <aside>
      ${!isStory(chat) && ideas}
      ${section("gate", "The gate", "Every proposed change, with its checks.", await gateHtml(visit))}
      ${section("notes", "Intercom", `Internal notes. Knack has sent ${sent} to customers.`, notesHtml(demo))}
      ${whatIsReal(demo)}
      <p class="hint"><a href="/demo">Back to the first page</a></p>
    </aside>
  </div>`;
  const title = isStory(chat) ? "The story" : "Try anything";
  // With the same address and an anchor, a browser would only scroll.
  const next = `${visit.base}/chat?pane=${pane}&at=${at}&time=${Date.now()}#${at}`;
  return { title, body, next: isBusy && !demo.standIns.slack.openForm(tour.user) ? next : undefined };
}
