import type { KnownBlock, MrkdwnElement, PlainTextElement } from "@slack/web-api";
import { type Action, type Block, strongBlock } from "../base/task.ts";
import { shorten, stripControls } from "../base/text.ts";
import { sidesOf, toText } from "../method/render.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
const ZERO_WIDTH = "\u200b";
const PAIRED_MARKS = /(?<![\p{L}\p{N}])([*_~`])(?=\S)([^\n]{1,500}?)(?<=\S)\1(?![\p{L}\p{N}])/gu;
const MOST_URL_CHARS = 1000;

export function escapeEntities(text: string): string {
  return stripControls(text).replaceAll(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}

function breakFences(text: string): string {
  return text.replaceAll(/`(?=``)/g, `\`${ZERO_WIDTH}`).replace(/^`|`$/g, `${ZERO_WIDTH}\`${ZERO_WIDTH}`);
}

/** Slack has no escape for `*bold*` or `~struck~`. Only marks that would pair up are padded, so ids stay fit to copy. */
export function escape(text: string): string {
  const padded = `${ZERO_WIDTH}$1${ZERO_WIDTH}`;
  return breakFences(escapeEntities(text).replaceAll(PAIRED_MARKS, `${padded}$2${padded}`));
}

/** Bold does not reach across lines. */
export function bold(escaped: string): string {
  return escaped.replaceAll(/\S(?:.*\S)?/g, "*$&*");
}

export function link(label: string, url: string | null): string {
  if (url === null || !/^https?:\/\//.test(url)) return escape(label);
  const target = escapeEntities(url.replaceAll(/[\s|<>]/g, encodeURIComponent));
  return target.length > MOST_URL_CHARS ? escape(label) : `<${target}|${escape(label.replaceAll("\n", " "))}>`;
}

/** Cuts escaped text into pieces: at a line's end or a space where it can, and never inside a link, entity or emoji. */
export function split(escaped: string, most: number): string[] {
  const pieces: string[] = [];
  let rest = escaped;
  while (rest.length > most) {
    const room = rest.slice(0, most).replace(/(?!^)<[^>]*$|&\w*$|[\ud800-\udbff]$/, "");
    const lineEnd = room.lastIndexOf("\n");
    const wordEnd = room.lastIndexOf(" ");
    const isWordEndFit = wordEnd > most / 2 && wordEnd > room.lastIndexOf(">");
    const endWithinLine = isWordEndFit ? wordEnd : room.length;
    const end = lineEnd > 0 ? lineEnd : endWithinLine;
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end).replace(/^[ \n]/, "");
  }
  return [...pieces, rest].filter((piece) => piece.trim() !== "");
}

const MOST_SECTION_CHARS = 2900;
const MOST_FIELD_CHARS = 1900;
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
  const escaped = breakFences(escapeEntities(text));
  return split(escaped, MOST_SECTION_CHARS).map((piece) => section(`\`\`\`\n${piece}\n\`\`\``));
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
    case "comparison": {
      const columns = sidesOf(block).map(([heading, lines]) => {
        const [first, ...cut] = split(`${bold(heading)}\n${escape(lines.join("\n"))}`, MOST_FIELD_CHARS);
        return mrkdwn(`${first}${cut.length > 0 ? "\n…" : ""}`);
      });
      return [...render(strongBlock(block.title)), { type: "section", fields: columns }];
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
