import { shorten } from "../../base/text.ts";
import { markerOf, toPlainText } from "./notes.ts";
import { type Conversation, isNote, type Part } from "./records.ts";

interface ConversationMessage {
  id: string;
  from: "customer" | "teammate" | "bot";
  author: string | null;
  isInternal: boolean;
  text: string;
  created_at: number;
}

export const MOST_MESSAGES = 50;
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
export function abridge(messages: ConversationMessage[]): ConversationMessage[] {
  return messages
    .filter((_, index) => index === 0 || index > messages.length - MOST_MESSAGES)
    .map((message) => ({ ...message, text: shorten(message.text, LONGEST_MESSAGE) }));
}
