// Block Kit as a page, much as Slack would show it.
import { html, raw } from "hono/html";
import { plural } from "../../base/text.ts";
import { candidateTable } from "../../web/pages/candidate.ts";
import { badge, empty, fold, type Html, type Page, postForm, section, type Visit } from "../../web/parts.ts";
import { type Button, display, type KitBlock, valueIn } from "../slack/block-kit.ts";
import { dmOf, type OpenView, type SeenMessage } from "../slack/workspace.ts";
import type { Demo } from "../stage.ts";
import { CHANNEL, STORY } from "../story.ts";

const MARKED =
  /(```\n[^]*?\n```|<https?:[^|>]+(?:\|[^>]*)?>|<mailto:[^>]+>|<@\w+>|(?<=^|\s)\*(?!\u200b)\S(?:.*?\S)??\*(?=$|\s))/;

export interface MarkupContext {
  nameOf(userId: string): string;
  button(button: Button): Html;
  /** What is wrong with a form's fields, by label. */
  problems?: Record<string, string>;
}

function pieceHtml(piece: string, { nameOf }: MarkupContext): Html {
  if (piece.startsWith("```")) return html`<pre>${display(piece)}</pre>`;
  if (piece.startsWith("*")) return html`<b>${display(piece)}</b>`;
  if (piece.startsWith("<@")) return html`<b>@${nameOf(piece.slice(2, -1))}</b>`;
  const [url = "", label = url] = piece.slice(1, -1).split("|");
  return html`<a href="${display(url)}" rel="noreferrer">${display(label)}</a>`;
}

export function markupHtml(markup: string, context: MarkupContext): Html {
  const pieces = markup
    .split(MARKED)
    .map((piece, index) => (index % 2 === 1 ? pieceHtml(piece, context) : display(piece)));
  return html`<span class="said">${pieces}</span>`;
}

function fieldHtml({ label, element }: Extract<KitBlock, { type: "input" }>, { problems }: MarkupContext): Html {
  const problem = problems?.[label.text];
  return html`<label class="${element.multiline && "wide"}">
    ${label.text}<input name="field:${label.text}" value="${valueIn(element)}" />
    ${problem && html`<small class="wrong" role="alert">${problem}</small>`}
  </label>`;
}

function blockHtml(block: KitBlock, context: MarkupContext): Html {
  switch (block.type) {
    case "divider":
      return html`<hr />`;
    case "header":
      return html`<h2>${block.text.text}</h2>`;
    case "section":
      if (block.fields)
        return html`<div class="fields">${block.fields.map(({ text }) => markupHtml(text, context))}</div>`;
      return html`<div class="block">${markupHtml(block.text?.text ?? "", context)}</div>`;
    case "context":
      return html`<small>${block.elements.map(({ text }) => markupHtml(text, context))}</small>`;
    case "actions":
      return html`<div class="buttons">${block.elements.map(context.button)}</div>`;
    case "input":
      return fieldHtml(block, context);
  }
}

export function kitHtml(blocks: KitBlock[], context: MarkupContext): Html[] {
  return blocks.map((block) => blockHtml(block, context));
}

export const CAST = { U0MAYA: "Maya", U0SAM: "Sam", U0OLIVE: "Olive, an owner" };
const PANES = { channel: "#support", dm: "Direct messages", home: "Home tab" };
export type Pane = keyof typeof PANES;

const MOST_VERDICTS = 6;

interface ChatState {
  demo: Demo;
  visit: Visit;
  pane: Pane;
  isBusy: boolean;
  problems: Record<string, string>;
}

interface Suggestion {
  user: string;
  text: string;
  thread: string | undefined;
  why: string;
}

/** The story's next line. A recorded reply fits only its own request, so the lines come one at a time, in order. */
export function nextLine({ app, standIns: { slack } }: Demo): Suggestion | undefined {
  const said = slack.seenBy("U0MAYA", CHANNEL);
  const find = (text: string): SeenMessage | undefined => said.find((message) => display(message.text).endsWith(text));
  const acme = find(STORY.acme);
  if (!acme) return { user: "U0MAYA", text: STORY.acme, thread: undefined, why: "1. Ask, as Maya" };
  // With its own review on, Knack finds the mistake itself.
  const needsTeammate = !app.settings.modelReview;
  if (needsTeammate && !find(STORY.correction))
    return {
      user: "U0SAM",
      text: STORY.correction,
      thread: acme.ts,
      why: "2. That answer is wrong: it was not 4 seats. Correct it, as Sam",
    };
  if (find(STORY.harbor)) return undefined;
  return {
    user: "U0MAYA",
    text: STORY.harbor,
    thread: undefined,
    why: `${needsTeammate ? 3 : 2}. See the lesson reused, as Maya`,
  };
}

function contextAt({ demo, visit, pane, problems }: ChatState, message?: SeenMessage): MarkupContext {
  const { users } = demo.standIns.slack.data;
  const at = { pane, ts: message?.ts ?? "", thread: message?.thread_ts ?? message?.ts ?? "" };
  return {
    nameOf: (id) => users.find((user) => user.id === id)?.real_name ?? id,
    button: ({ text, style, value = "" }) =>
      postForm(
        visit,
        "/chat/click",
        { ...at, label: text.text, value },
        html`<button class="${style}">${text.text}</button>`,
      ),
    problems,
  };
}

function messageHtml(chat: ChatState, message: SeenMessage): Html {
  const context = contextAt(chat, message);
  const name = context.nameOf(message.user);
  return html`<article class="post">
    <span class="face ${message.bot_id && "bot"}" aria-hidden="true">${name.charAt(0)}</span>
    <div>
      <div><b>${name}</b> ${message.to && badge(["Only you see this", "plain"])}</div>
      ${message.blocks ? kitHtml(message.blocks, context) : markupHtml(message.text, context)}
    </div>
  </article>`;
}

function composer({ visit, pane, isBusy }: ChatState, thread: string, prompt: string): Html {
  const field = html`<div class="composer">
    <input name="text" required autocomplete="off" placeholder="${prompt}" aria-label="${prompt}" /><button>
      Send
    </button>
  </div>`;
  // The page reloads while Knack works, which would lose what was being typed.
  return html`${!isBusy && postForm(visit, "/chat/say", { pane, thread }, field)}`;
}

function threadsHtml(chat: ChatState): Html {
  const { demo, visit, pane } = chat;
  const { id } = visit.visibility.person;
  const messages = demo.standIns.slack.seenBy(id, pane === "dm" ? dmOf(id) : CHANNEL);
  const threads = [...Map.groupBy(messages, ({ thread_ts, ts }) => thread_ts ?? ts)].map(
    ([thread, posts]) =>
      html`<div class="thread">
        ${posts.map((post) => messageHtml(chat, post))}${composer(chat, thread, "Reply in this thread")}
      </div>`,
  );
  return threads.length > 0 ? html`${threads}` : empty("Nothing has been said here yet.");
}

function formHtml(chat: ChatState, form: OpenView): Html {
  const body = html`<h2>${form.title?.text}</h2>
    <div class="fields">${kitHtml(form.blocks, contextAt(chat))}</div>
    <div class="buttons"><button class="primary">Send</button><button name="cancel" value="yes">Cancel</button></div>`;
  return postForm(chat.visit, "/chat/submit", { pane: chat.pane }, body);
}

function footHtml(chat: ChatState): Html {
  const { demo, visit, pane, isBusy } = chat;
  if (isBusy) return html`<p class="notice" role="status">Knack is working…</p>`;
  if (pane === "home") return html``;
  const next = pane === "channel" ? nextLine(demo) : undefined;
  const offer = next && html`<button class="suggestion"><b>${next.why}</b><small>${next.text}</small></button>`;
  return html`${offer && postForm(visit, "/chat/suggestion", {}, offer)}${composer(chat, "", "Ask Knack something new, or say help")}`;
}

function paneHtml(chat: ChatState): Html {
  const { demo, visit, pane } = chat;
  const { slack } = demo.standIns;
  const { id } = visit.visibility.person;
  const form = slack.openForm(id);
  if (form) return html`<div class="sheet">${formHtml(chat, form)}</div>`;
  const body =
    pane === "home"
      ? html`<div class="sheet">${kitHtml(slack.homeBlocks(id), contextAt(chat))}</div>`
      : html`<div class="sheet latest"><div>${threadsHtml(chat)}</div></div>`;
  return html`${body}
    <footer>${footHtml(chat)}</footer>`;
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

export async function chatPage(chat: ChatState): Promise<Page> {
  const { demo, visit, pane, isBusy } = chat;
  const { visibility } = visit;
  const choices = (path: string, name: string, labels: Record<string, string>, current: string): Html[] =>
    Object.entries(labels).map(([value, label]) =>
      postForm(
        visit,
        path,
        { pane, [name]: value },
        html`<button aria-pressed="${String(value === current)}">${label}</button>`,
      ),
    );
  const verdicts = (await visit.knack.store.verdicts.list({}, { newestFirst: true }))
    .filter((verdict) => visibility.seesVerdict(verdict) && verdict.candidate.kind !== "shipped")
    .slice(0, MOST_VERDICTS);
  const sent = plural(demo.standIns.intercom.customerReplies.length, "message");
  const body = html`<div class="stage">
    <div class="card chat">
      <header>
        <div class="buttons">${choices("/chat/open", "pane", PANES, pane)}</div>
        <div class="buttons">
          <span class="hint">You are</span>${choices("/chat/as", "user", CAST, visibility.person.id)}
        </div>
      </header>
      ${paneHtml(chat)}
    </div>
    <aside>
      ${section("gate", "The gate", "Every proposed change, with its checks.", verdicts.length > 0 ? await candidateTable(visit, verdicts) : empty("Nothing has been proposed yet."))}
      ${section("notes", "Intercom", `Internal notes. Knack has sent ${sent} to customers.`, notesHtml(demo))}
      ${demo.recorded && html`<p class="hint">Only the suggested lines have recorded replies. Anything else that needs a model says so; with --live, it uses yours.</p>`}
      ${fold("What is real here", html`<p class="hint">${demo.preface}</p>`)}
    </aside>
  </div>`;
  return { title: "Chat", body, isLive: isBusy && !demo.standIns.slack.openForm(visibility.person.id) };
}
