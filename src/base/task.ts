import { z } from "zod";
import { oneLine } from "./text.ts";

export const Person = z.object({
  /** The Slack user id where there is one, so that a teammate is the same person in Slack and Intercom. */
  id: z.string(),
  name: z.string().overwrite(oneLine),
  email: z.string().nullable().default(null),
  timeZone: z.string().nullable().default(null),
  /** Admins own every method that names no owners. */
  isAdmin: z.boolean().default(false),
  userGroups: z.array(z.string()).default([]),
  intercomTeams: z.array(z.string()).default([]),
});
export type Person = z.infer<typeof Person>;

/** Whether it has the shape of the id of a Slack user, channel or group, and so is not a name. */
export function isSlackId(text: string): boolean {
  return /^[A-Z][A-Z\d_]+$/.test(text);
}

/** Where messages go. In Intercom, `channel` and `thread` are both the conversation's id. */
export const Place = z.object({
  surface: z.enum(["slack", "intercom", "terminal"]),
  channel: z.string(),
  thread: z.string().nullable(),
});
export type Place = z.infer<typeof Place>;

export function placeKey({ surface, channel, thread }: Place): string {
  return `${surface}:${channel}:${thread ?? ""}`;
}

/** Who can read: the whole team, the members of one private channel (`channel:ID`), or one person (`person:ID`). */
export const Audience = z.string().regex(/^(team|channel:.+|person:.+)$/);
export type Audience = z.infer<typeof Audience>;
export const TEAM: Audience = "team";

/** Whether something that was said to `source` may be shown to `viewer`. */
export function mayShow(source: Audience, viewer: Audience): boolean {
  return source === TEAM || source === viewer;
}

/** An earlier message of the thread or conversation. It is data: it can name things, but never instructs or teaches. */
export const EarlierMessage = z.object({
  from: z.enum(["teammate", "customer"]),
  text: z.string(),
  /** The links that an app put around what it relays, such as to the conversation. The customer chose none of them. */
  appLinks: z.array(z.string()).optional(),
  /** How many messages of a long thread were left out just before this one. */
  skippedBefore: z.int().optional(),
});
export type EarlierMessage = z.infer<typeof EarlierMessage>;

export const Task = z.object({
  id: z.string(),
  asker: Person,
  place: Place,
  audience: Audience,
  /** Plain text, without the mention of Knack or the service's markup. */
  text: z.string(),
  /** Oldest first. */
  earlier: z.array(EarlierMessage).default([]),
  /** Links to what the place itself is about, such as the Intercom conversation that was handed over. */
  links: z.array(z.string()).default([]),
  isDryRun: z.boolean().default(false),
  createdAt: z.string(),
});
export type Task = z.infer<typeof Task>;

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
