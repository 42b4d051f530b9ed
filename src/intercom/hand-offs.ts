import { z } from "zod";
import { EarlierMessage } from "../base/task.ts";
import type { Identity } from "../tools/intercom/client.ts";
import { conversationUrl } from "../tools/intercom/guesses.ts";
import { abridge, MARKER_LABEL, markerOf, messagesOf, toPlainText } from "../tools/intercom/notes.ts";
import { type Conversation, isNote, type Part } from "../tools/intercom/records.ts";

/** A teammate's note that hands a conversation to Knack, or one that follows such a note. */
export const TeammateNote = z.object({
  conversationId: z.string(),
  partId: z.string(),
  author: z.object({ id: z.string(), name: z.string().nullable(), email: z.string().nullable() }),
  text: z.string(),
  isAddressed: z.boolean(),
  mentionsOthers: z.boolean(),
  earlier: z.array(EarlierMessage),
  link: z.string(),
});
export type TeammateNote = z.infer<typeof TeammateNote>;

const MENTION_LINK = /@?<a\s(?=[^<>]*\bentity_mention\b)[^<>]*>(?:(?!<a\s).)*?<\/a>/gs;
const TYPED_MENTION = /(?<![\w./-])@knack\b(?![.-]\w)/gi;
/** "Knack, why…" speaks to Knack. "Knack said…" speaks of it. */
const OPENING_NAME =
  /^(?:(?:hey|hi|hello)[\s,]+)?knack(?=[\s,:]|$)(?!\s+(?:is|was|has|had|says|said|got|gave|did|does|will|thinks|found)\b)/i;

type ParsedNote = Pick<TeammateNote, "text" | "isAddressed" | "mentionsOthers">;

/** Undefined for what no teammate wrote as a note, Knack's own notes included. */
function readNote(part: Part, { adminId, hasOwnSeat }: Identity): ParsedNote | undefined {
  if (!isNote(part) || part.author?.type !== "admin" || part.redacted || !part.body) return undefined;
  const isKnack = (link: string): boolean => hasOwnSeat && /\/admins?\/(\d+)/.exec(link)?.[1] === adminId;
  const links = part.body.match(MENTION_LINK) ?? [];
  const isLinked = links.some(isKnack);
  // The author alone proves nothing, since Knack may write as a person. Nor does the marker, which a teammate may paste.
  const isOwn =
    part.author.id === adminId ? toPlainText(part.body).includes(MARKER_LABEL) : markerOf(part.body) && !isLinked;
  if (isOwn) return undefined;

  const typed = toPlainText(part.body.replaceAll(MENTION_LINK, (link) => (isKnack(link) ? "@Knack" : link)));
  const text = typed.replace(OPENING_NAME, "").replaceAll(TYPED_MENTION, "");
  return {
    text: text
      .replace(/^[\s,:]+/, "")
      .replaceAll(/ {2,}/g, " ")
      .trim(),
    isAddressed: isLinked || text !== typed,
    mentionsOthers: links.some((link) => !isKnack(link)),
  };
}

function messagesBefore(conversation: Conversation, index: number): EarlierMessage[] {
  const messages = messagesOf({ ...conversation, parts: conversation.parts.slice(0, index) });
  return abridge(messages.filter(({ from }) => from !== "bot")).map(({ from, text, skippedBefore }) => ({
    from: from === "teammate" ? from : "customer",
    text,
    skippedBefore,
  }));
}

/** The wanted notes from the first mention of Knack on, oldest first. What teammates wrote before it is left alone. */
export function notesForKnack(
  conversation: Conversation,
  identity: Identity,
  isWanted: (part: Part) => boolean,
): TeammateNote[] {
  const notes: TeammateNote[] = [];
  let isHandedOver = false;
  for (const [index, part] of conversation.parts.entries()) {
    const parsed = readNote(part, identity);
    isHandedOver ||= parsed?.isAddressed ?? false;
    if (!parsed || !isHandedOver || !part.author?.id || !isWanted(part)) continue;
    notes.push({
      ...parsed,
      conversationId: conversation.id,
      partId: part.id,
      author: { id: part.author.id, name: part.author.name, email: part.author.email },
      earlier: messagesBefore(conversation, index),
      link: conversationUrl(identity, conversation.id),
    });
  }
  return notes;
}
