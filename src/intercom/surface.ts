import type { Block, Message, Surface } from "../base/task.ts";
import type { Intercom } from "../tools/intercom/index.ts";
import { markerOf, toNoteHtml } from "../tools/intercom/notes.ts";
import { isNote, type Part } from "../tools/intercom/records.ts";

/** A note has no buttons, so it says what to write instead. */
const IN_PLACE_OF_BUTTONS: Partial<Record<Message["kind"], Block[]>> = {
  answer: [{ kind: "footnote", text: "To correct this, add a note that mentions Knack and says what is wrong." }],
  question: [{ kind: "footnote", text: "Answer in a note that mentions Knack." }],
};

function findMarked(parts: Part[], marker: string): string | undefined {
  return parts.findLast((part) => isNote(part) && markerOf(part.body) === marker)?.id;
}

/** Every message is an internal note in the conversation. There is no `amend`, since notes cannot be edited. */
export function createIntercomSurface(intercom: Intercom): Surface {
  return {
    async send({ channel: conversationId }, message, { marker, isResend }): Promise<string> {
      const before = isResend ? await intercom.getConversation(conversationId) : null;
      const sentId = findMarked(before?.parts ?? [], marker);
      if (sentId) return sentId;
      const html = toNoteHtml([...message.blocks, ...(IN_PLACE_OF_BUTTONS[message.kind] ?? [])], marker);
      // The note is written by now, so a reply that does not show it must not cause a resend.
      return findMarked(await intercom.addConversationNote(conversationId, html), marker) ?? marker;
    },
  };
}
