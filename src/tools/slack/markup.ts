import { z } from "zod";
import { isObject } from "../../base/json.ts";

const TOKEN = /<([^<>|]+)(?:\|([^<>]*))?>/g;
const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };
const EMPHASIS = /(?<=^|[\s("'])([*_`])(?=\S)([^\n]{1,500}?)(?<=\S)\1(?=$|[\s.,;:!?)"'’])/g;

export function mentionedUsers(markup: string): string[] {
  return [...new Set(Array.from(markup.matchAll(/<@(\w+)(?:\|[^<>]*)?>/g), ([, id = ""]) => id))];
}

function unwrap(target: string, label: string | undefined, names: ReadonlyMap<string, string>): string {
  const id = target.slice(1);
  if (target.startsWith("@")) return `@${names.get(id) ?? label ?? id}`;
  if (target.startsWith("#")) return `#${label || id}`;
  if (target.startsWith("!")) return label ?? `@${id}`;
  if (/^(mailto|tel):/.test(target)) {
    const address = target.replace(/^\w+:/, "");
    return !label || label === address || target.startsWith("tel:") ? (label ?? address) : `${label} ${address}`;
  }
  if (!label) return target;
  // Slack links a bare "acme.io" by itself, and that may be a customer's name. A link with a path may hold an id.
  const bare = target.replace(/^https?:\/\//, "");
  if (label === bare && !bare.includes("/")) return label;
  return label === bare || label === target ? target : `${label} ${target}`;
}

function withoutEmphasis(markup: string): string {
  return markup.replaceAll(EMPHASIS, (_whole, _mark, inner: string) => withoutEmphasis(inner));
}

/** Tokens are unwrapped before entities are decoded, so that a typed "<@U1>" never becomes one. */
export function toPlainText(markup: string, names: ReadonlyMap<string, string> = new Map()): string {
  return withoutEmphasis(markup.replaceAll("```", "\n"))
    .replaceAll(TOKEN, (_token, target: string, label: string | undefined) => unwrap(target, label, names))
    .replaceAll(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity)
    .replaceAll("\u00a0", " ")
    .trim();
}

const WORDY_KEYS = new Set(["pretext", "author_name", "author_link", "title", "title_link", "text", "url", "from_url"]);

/** The words and links in blocks and attachments, where apps and forwarded messages keep their content. */
export function markupWithin(parts: unknown): string {
  const found = new Set<string>();
  const visit = (part: unknown): void => {
    if (typeof part !== "object" || part === null) return;
    for (const [key, value] of Object.entries(part)) {
      const isWordy = WORDY_KEYS.has(key) || (key === "value" && "title" in part);
      if (typeof value !== "string") visit(value);
      else if (isWordy && value !== "") found.add(value);
    }
  };
  visit(parts);
  return [...found].join("\n");
}

const Table = z.object({ type: z.literal("table"), rows: z.array(z.array(z.unknown())) });
const Attachment = z.looseObject({ blocks: z.array(z.unknown()).default([]) });
const Email = z.object({
  subject: z.string().optional(),
  from: z.array(z.object({ name: z.string().optional(), address: z.string().optional() })),
});
const listOf = (parts: unknown): unknown[] => (Array.isArray(parts) ? parts : []);

/** Slack puts a pasted table among a message's blocks, or in an attachment that holds nothing else. */
function isPastedTable(attachment: unknown): boolean {
  const { blocks = [], ...rest } = Attachment.safeParse(attachment).data ?? {};
  const isRelayed = ["is_share", "is_msg_unfurl", "from_url", "original_url", "app_unfurl_url"].some(
    (key) => key in rest,
  );
  return (
    !isRelayed &&
    blocks.length > 0 &&
    blocks.every((block) => Table.safeParse(block).success) &&
    markupWithin(rest) === ""
  );
}

/** The tables that a person pasted, which their message's text leaves out. Each cell is a line. */
export function tablesIn({ blocks, attachments }: SlackMessage): string {
  const attached = listOf(attachments).filter(isPastedTable);
  const all = [...listOf(blocks), ...attached.flatMap((attachment) => Attachment.parse(attachment).blocks)];
  const cells = all.flatMap((block) => Table.safeParse(block).data?.rows.flat() ?? []);
  return cells.map(markupWithin).filter(Boolean).join("\n");
}

/** What a person passes on and did not write: forwarded messages, previews, and the sender and subject of an e-mail. */
export function relayedIn({ attachments, files }: SlackMessage): string {
  const emails = listOf(files).flatMap((file) => Email.safeParse(file).data ?? []);
  const headers = emails.flatMap(({ from, subject }) => [...from.map(({ name, address }) => address ?? name), subject]);
  const attached = markupWithin(listOf(attachments).filter((attachment) => !isPastedTable(attachment)));
  return [attached, ...headers].filter(Boolean).join("\n");
}

/**
 * The links of an app's own making: those of an attachment's title and author, and of buttons. A link in any text may
 * be one that the app only relays, and so may one that Slack has unfurled.
 */
export function appLinksWithin(part: unknown): string[] {
  if (Array.isArray(part)) return part.flatMap(appLinksWithin);
  if (!isObject(part) || "original_url" in part || "from_url" in part || "app_unfurl_url" in part) return [];
  const own = [part.title_link, part.author_link, part.type === "button" && part.url];
  return [...own.filter((link) => typeof link === "string"), ...Object.values(part).flatMap(appLinksWithin)];
}

/** What events and history have in common. */
export const SlackMessage = z.object({
  ts: z.string(),
  thread_ts: z.string().optional(),
  subtype: z.string().optional(),
  user: z.string().optional(),
  bot_id: z.string().nullish(),
  text: z.string().default(""),
  blocks: z.unknown().optional(),
  attachments: z.unknown().optional(),
  files: z.unknown().optional(),
});
export type SlackMessage = z.infer<typeof SlackMessage>;

const SPOKEN = new Set([undefined, "file_share", "thread_broadcast", "me_message", "bot_message"]);

/** Not an edit, or news such as "joined the channel". */
export function isSpoken({ subtype }: SlackMessage): boolean {
  return SPOKEN.has(subtype);
}

/** With the spaces before each. The look-behind keeps a long run of spaces from being read again from each of them. */
export function withoutMentionsOf(userId: string, markup: string): string {
  return markup.replaceAll(new RegExp(`(?<![ \u00a0])[ \u00a0]*<@${userId}(?:\\|[^<>]*)?>[,:]?`, "g"), "");
}
