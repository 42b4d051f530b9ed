import { compile } from "html-to-text";
import type { Block } from "../../base/task.ts";
import { shorten } from "../../base/text.ts";
import { toHtml } from "../../method/render.ts";
import { openingAndNewest } from "../abridge.ts";
import { type Conversation, isNote, type Part } from "./records.ts";

export const MARKER_LABEL = "Knack ref";
const MARKER = new RegExp(String.raw`\[${MARKER_LABEL} ([\w/-]+)\]$`);

const convert = compile({
  wordwrap: false,
  // Deeper nesting than this is no message, and would overflow the stack.
  limits: { maxDepth: 100 },
  selectors: [
    { selector: "img", format: "skip" },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true, linkBrackets: ["( ", " )"] } },
    { selector: "a.entity_mention", format: "anchor", options: { ignoreHref: true } },
    { selector: "p", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
});

/** The parser takes quadratic time on tags that are never closed, so past this many only the line breaks are kept. */
const MOST_TAGS = 2000;

function withFewerTags(html: string): string {
  let count = 0;
  return html.replaceAll(/<\/?[a-z][^<>]*>/gi, (tag) => {
    if (++count <= MOST_TAGS) return tag;
    return /^<(?:br|\/(?:p|li|div|tr|h\d))\b/i.test(tag) ? "<br>" : " ";
  });
}

/** A body as its reader sees it, with the address of each link. */
export function toPlainText(html: string | null): string {
  return convert(withFewerTags(html ?? ""))
    .replaceAll("\u00a0", " ")
    .trim();
}

/** Intercom has no idempotency key and no hidden field, so each note ends in a visible marker. */
export function toNoteHtml(blocks: Block[], marker: string): string {
  return toHtml([...blocks, { kind: "footnote", text: `[${MARKER_LABEL} ${marker}]` }]);
}

/** Only the last line counts, so a marker that is quoted inside a note is not taken for the note's own. */
export function markerOf(html: string | null): string | undefined {
  return MARKER.exec(toPlainText(html))?.[1];
}

interface ConversationMessage {
  id: string;
  from: "customer" | "teammate" | "bot";
  author: string | null;
  isInternal: boolean;
  text: string;
  created_at: number;
}

const LONGEST_MESSAGE = 4000;

function senderOf({ author, body }: Part): ConversationMessage["from"] {
  if (author?.type === "admin") return markerOf(body) ? "bot" : "teammate";
  // Whoever is not known to be the team's is taken for the customer, whose words never instruct.
  return author?.type === "bot" || author?.type === "team" ? "bot" : "customer";
}

/** What was said, oldest first. The opening message is not among Intercom's parts, and assignments have no text. */
export function messagesOf({ id, source, created_at, parts }: Conversation): ConversationMessage[] {
  const body = [source?.subject, source?.body].filter(Boolean).join("<br>");
  const opening: Part = { id, part_type: "comment", body, created_at, author: source?.author ?? null };
  return [opening, ...parts.filter((part) => !part.redacted)]
    .map((part) => ({
      id: part.id,
      from: senderOf(part),
      author: part.author?.name ?? null,
      isInternal: isNote(part),
      text: toPlainText(part.body),
      created_at: part.created_at,
    }))
    .filter(({ text }) => text !== "");
}

/** The opening message and the newest ones, at a size that a model can be given. */
export function abridge(messages: ConversationMessage[]): (ConversationMessage & { skippedBefore?: number })[] {
  return openingAndNewest(messages).map((message) => ({ ...message, text: shorten(message.text, LONGEST_MESSAGE) }));
}
