import type { KnownBlock, MrkdwnElement, PlainTextElement } from "@slack/web-api";
import type { Action, Block } from "../base/message.ts";
import { shorten } from "../base/text.ts";
import { toText } from "../method/render.ts";
import { bold, escape, escapeCode, link, split } from "./mrkdwn.ts";

const MOST_SECTION_CHARS = 2900;
const MOST_BUTTONS = 25;
const MOST_LABEL_CHARS = 75;
const MOST_LINK_LABEL_CHARS = 300;

/** The index keeps the ids within one block apart, as Slack demands. */
export const ACTION_ID = /^knack:\d+:(.+)$/;

/** Without `verbatim`, Slack turns a bare "@channel" into a ping and a bare address into a link. */
const mrkdwn = (text: string): MrkdwnElement => ({ type: "mrkdwn", text, verbatim: true });
const section = (text: string): KnownBlock => ({ type: "section", text: mrkdwn(text) });
const sections = (escaped: string): KnownBlock[] => split(escaped, MOST_SECTION_CHARS).map(section);

export function plainText(text: string, most: number): PlainTextElement {
  return { type: "plain_text", text: shorten(text, most), emoji: false };
}

function list(title: string | undefined, items: string[]): KnownBlock[] {
  return sections([bold(escape(title ?? "")), ...items.map((item) => `• ${item}`)].join("\n").trim());
}

function code(text: string): KnownBlock[] {
  return split(escapeCode(text), MOST_SECTION_CHARS).map((piece) => section(`\`\`\`\n${piece}\n\`\`\``));
}

function render(block: Block): KnownBlock[] {
  switch (block.kind) {
    case "text":
      return split(escape(block.text), MOST_SECTION_CHARS / (block.isStrong ? 2 : 1)).map((piece) =>
        section(block.isStrong ? bold(piece) : piece),
      );
    case "list":
      return list(block.title, block.items.map(escape));
    case "links":
      return list(
        block.title,
        block.items.map(({ label, url }) => link(url ? shorten(label, MOST_LINK_LABEL_CHARS) : label, url)),
      );
    case "figures": {
      if (block.asTable) return code(toText([block]));
      const lines = block.rows.map(
        ({ value, name, detail }) => `${bold(escape(value))} ${escape(detail ? `${name}: ${detail}` : name)}`,
      );
      return sections(lines.join("\n"));
    }
    case "code":
      return code(block.text);
    case "footnote":
      return split(escape(block.text), MOST_SECTION_CHARS).map((text) => ({
        type: "context",
        elements: [mrkdwn(text)],
      }));
  }
}

/** Each block is within Slack's limits; their number and total size are the caller's concern. */
export function toBlockKit(
  blocks: Block[],
  actions: Action[] = [],
  listener: "knack" | "home" = "knack",
): KnownBlock[] {
  const rendered = blocks.flatMap(render);
  for (let first = 0; first < actions.length; first += MOST_BUTTONS) {
    const elements = actions.slice(first, first + MOST_BUTTONS).map(({ name, target, label, style }, index) => ({
      type: "button" as const,
      action_id: `${listener}:${first + index}:${name}`,
      text: plainText(label, MOST_LABEL_CHARS),
      ...(target !== "" && { value: target }),
      ...(style && { style }),
    }));
    rendered.push({ type: "actions", elements });
  }
  return rendered;
}
