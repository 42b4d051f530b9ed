import { z } from "zod";
import type { Place } from "./task.ts";

/** Every string is plain text. Each surface escapes it as it renders. */
export const Block = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("text"), text: z.string(), isStrong: z.boolean().optional() }),
  z.object({ kind: z.literal("list"), title: z.string().optional(), items: z.array(z.string()) }),
  z.object({
    kind: z.literal("figures"),
    rows: z.array(z.object({ value: z.string(), name: z.string(), detail: z.string() })),
    asTable: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal("links"),
    title: z.string(),
    items: z.array(z.object({ label: z.string(), url: z.string().nullable() })),
  }),
  z.object({
    kind: z.literal("comparison"),
    title: z.string(),
    before: z.array(z.string()),
    after: z.array(z.string()),
  }),
  z.object({ kind: z.literal("code"), text: z.string() }),
  z.object({ kind: z.literal("footnote"), text: z.string() }),
]);
export type Block = z.infer<typeof Block>;

/** A button. A surface hands `name` and `target` back unread, except that `correct` opens the correction form. */
export const Action = z.object({
  name: z.string(),
  target: z.string(),
  label: z.string(),
  style: z.enum(["primary", "danger"]).optional(),
});
export type Action = z.infer<typeof Action>;

export const Message = z.object({
  kind: z.enum(["answer", "question", "failure", "lesson", "approval", "notice"]),
  runId: z.string().optional(),
  blocks: z.array(Block),
  actions: z.array(Action).default([]),
});
export type Message = z.infer<typeof Message>;

export const textBlock = (text: string): Block => ({ kind: "text", text });
export const strongBlock = (text: string): Block => ({ kind: "text", text, isStrong: true });

export function notice(content: string | Block[], actions: Action[] = []): Message {
  return { kind: "notice", blocks: typeof content === "string" ? [textBlock(content)] : content, actions };
}

/** Identifies one outgoing message or write across attempts. */
export interface Delivery {
  /** Short, and made of letters, digits, `_`, `-` and `/`. It must travel with what is sent. */
  marker: string;
  /** An earlier attempt may have landed: look for the marker first, and send nothing if it is there. */
  isResend: boolean;
}

/** A way out. Each call makes one attempt and throws a `ServiceError`; the outbox retries. */
export interface Surface {
  /** Returns the service's own id for the message. */
  send(to: Place, message: Message, delivery: Delivery): Promise<string>;
  /** Replaces a sent message, where the service allows it. */
  amend?(at: Place, sentId: string, message: Message, marker: string): Promise<void>;
}
