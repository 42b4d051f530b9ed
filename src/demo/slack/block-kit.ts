import { z } from "zod";

const text = (most: number) =>
  z.looseObject({ type: z.enum(["mrkdwn", "plain_text"]), text: z.string().min(1).max(most) });
const id = z.string().max(255);
const Button = z.looseObject({
  type: z.literal("button"),
  action_id: id,
  text: text(75),
  value: z.string().min(1).max(2000).optional(),
});
export type Button = z.infer<typeof Button>;

const block = z.looseObject({ block_id: id.optional() });
const areDistinct = (buttons: Button[]): boolean =>
  new Set(buttons.map((button) => button.action_id)).size === buttons.length;

/** The blocks that the stand-in knows, with the limits that Slack enforces. */
export const KitBlock = z.discriminatedUnion("type", [
  block.extend({ type: z.literal("divider") }),
  block.extend({ type: z.literal("header"), text: text(150) }),
  block.extend({
    type: z.literal("section"),
    text: text(3000).optional(),
    fields: z.array(text(2000)).max(10).optional(),
    accessory: Button.optional(),
  }),
  block.extend({ type: z.literal("context"), elements: z.array(text(3000)).min(1).max(10) }),
  block.extend({ type: z.literal("actions"), elements: z.array(Button).min(1).max(25).refine(areDistinct) }),
  block.extend({
    type: z.literal("input"),
    block_id: id,
    label: text(2000),
    element: z.looseObject({
      type: z.enum(["plain_text_input", "multi_conversations_select", "multi_users_select"]),
      action_id: id,
      multiline: z.boolean().optional(),
      initial_value: z.string().optional(),
      initial_conversations: z.array(z.string()).optional(),
      initial_users: z.array(z.string()).optional(),
    }),
  }),
]);
export type KitBlock = z.infer<typeof KitBlock>;

export const View = z.looseObject({
  type: z.enum(["modal", "home"]),
  title: text(24).optional(),
  private_metadata: z.string().max(3000).optional(),
  blocks: z.array(KitBlock).max(100),
});
export type View = z.infer<typeof View>;

export type Field = Extract<KitBlock, { type: "input" }>["element"];

/** A picker's ids are read and typed as a list with commas. */
export function valueIn({ initial_value, initial_conversations, initial_users }: Field): string {
  return initial_value ?? (initial_conversations ?? initial_users ?? []).join(", ");
}

/** What Slack sends for a field when its form is submitted. */
export function stateOf(field: Field): object {
  const { type } = field;
  const ids = valueIn(field).match(/\w+/g) ?? [];
  if (type === "multi_conversations_select") return { type, selected_conversations: ids };
  return type === "multi_users_select" ? { type, selected_users: ids } : { type, value: valueIn(field) || null };
}

export function buttonsIn(blocks: KitBlock[]): Button[] {
  return blocks.flatMap((each) => {
    if (each.type === "section") return each.accessory ?? [];
    return each.type === "actions" ? each.elements : [];
  });
}

/** What a reader would see of Slack's markup, with a link as "label (url)". */
export function display(markup: string): string {
  return markup
    .replaceAll(/```\n|\n```/g, "")
    .replaceAll(/(?<=^|\s)\*(?!\u200b)(\S(?:.*?\S)??)\*(?=$|\s)/g, "$1")
    .replaceAll(/<(https?:[^|>]+)\|([^>]*)>/g, "$2 ($1)")
    .replaceAll("\u200b", "")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}

export function displayBlocks(blocks: KitBlock[]): string {
  const texts = blocks.flatMap((each) => {
    if (each.type === "header") return each.text;
    if (each.type === "section") return [each.text ?? [], each.fields ?? []].flat();
    return each.type === "context" ? each.elements : [];
  });
  return texts.map((each) => (each.type === "mrkdwn" ? display(each.text) : each.text)).join("\n");
}
