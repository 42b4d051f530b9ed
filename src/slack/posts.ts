import type { KnownBlock } from "@slack/web-api";
import type { Block, Message } from "../base/task.ts";
import { shorten } from "../base/text.ts";
import { toText } from "../method/render.ts";
import { SlackError } from "../tools/slack/client.ts";
import { escapeEntities, split, toBlockKit } from "./blocks.ts";

/** One Slack message. `text` is what notifications and screen readers get. */
export interface Post {
  text: string;
  blocks: KnownBlock[];
}

export interface Posts {
  main: Post;
  parts: Post[];
}

// Slack allows 50 blocks, and refuses about 13,200 characters in all. The rest is room for a footnote.
const MOST_BLOCKS = 49;
const MOST_CHARS = 12_000;
// `chat.update` refuses a text above 4,000, which this stays under even when counted in bytes.
const MOST_TEXT_CHARS = 1300;
const MOST_PART_CHARS = 3500;

const CUTS = [
  { items: 20, chars: 1500 },
  { items: 10, chars: 500 },
  { items: 5, chars: 250 },
  { items: 2, chars: 120 },
];

const footnote = (text: string): KnownBlock[] => toBlockKit([{ kind: "footnote", text }]);
const fits = (blocks: KnownBlock[]): boolean =>
  blocks.length <= MOST_BLOCKS && JSON.stringify(blocks).length <= MOST_CHARS;

/** Fills pages in order, leaving room on each for `reserved`. */
function paginate(blocks: KnownBlock[], reserved: KnownBlock[] = []): KnownBlock[][] {
  const pages: KnownBlock[][] = [];
  for (const block of blocks) {
    const page = pages.at(-1);
    if (page && fits([...page, block, ...reserved])) page.push(block);
    else pages.push([block]);
  }
  return pages;
}

function trim(block: Block, { items, chars }: (typeof CUTS)[number]): Block {
  const keep = <T>(all: T[], more: (text: string) => T): T[] =>
    all.length <= items + 1 ? all : [...all.slice(0, items), more(`… and ${all.length - items} more`)];
  switch (block.kind) {
    case "list":
      return { ...block, items: keep(block.items, (text) => text).map((item) => shorten(item, chars)) };
    case "links":
      return { ...block, items: keep(block.items, (label) => ({ label, url: null })) };
    case "figures": {
      // The last two rows are the remainder and the total, which a reader must never miss.
      const parts = keep(block.rows.slice(0, -2), (name) => ({ value: "", name, detail: "" }));
      const rows = [...parts, ...block.rows.slice(-2)];
      return { ...block, rows: rows.map((row) => ({ ...row, detail: shorten(row.detail, chars) })) };
    }
    case "comparison":
      return { ...block, before: keep(block.before, (text) => text), after: keep(block.after, (text) => text) };
    default:
      return { ...block, text: shorten(block.text, chars * 2) };
  }
}

function shortened({ blocks, actions }: Message): KnownBlock[] {
  const buttons = toBlockKit([], actions);
  let body: KnownBlock[] = [];
  for (const cut of CUTS) {
    body = toBlockKit(blocks.map((block) => trim(block, cut)));
    if (fits([...body, ...buttons])) break;
  }
  const [firstPage = []] = paginate(body, buttons);
  return [...firstPage, ...footnote("Shortened to fit. The whole of it follows in this thread."), ...buttons];
}

/** For a message whose blocks Slack has refused. Text alone has other limits, and no buttons. */
export function toTextPosts({ blocks, actions }: Message): Posts {
  const noButtons = "Slack refused this message's buttons. Reply in this thread, or use my Home tab.";
  const whole = escapeEntities([toText(blocks), ...(actions.length > 0 ? [noButtons] : [])].join("\n\n"));
  const [start = "Knack", rest] = split(whole, MOST_TEXT_CHARS);
  if (rest === undefined) return { main: { text: start, blocks: [] }, parts: [] };
  return {
    main: { text: `${start}…\nShortened to fit. The whole of it follows in this thread.`, blocks: [] },
    parts: split(whole, MOST_PART_CHARS).map((text) => ({ text, blocks: [] })),
  };
}

function textOf({ blocks }: Message): string {
  const [start = "Knack", rest] = split(escapeEntities(toText(blocks)), MOST_TEXT_CHARS);
  return rest === undefined ? start : `${start}…`;
}

function numbered(blocks: KnownBlock[]): Post[] {
  return paginate(blocks).map((page, index, pages) => {
    const text = `In full, part ${index + 1} of ${pages.length}`;
    return { text, blocks: [...footnote(text), ...page] };
  });
}

/** The message itself, shortened if it must be, and in that case the whole of it in parts. */
export function toPosts(message: Message): Posts {
  const body = toBlockKit(message.blocks);
  const whole = [...body, ...toBlockKit([], message.actions)];
  if (fits(whole)) return { main: { text: textOf(message), blocks: whole }, parts: [] };
  return { main: { text: textOf(message), blocks: shortened(message) }, parts: numbered(body) };
}

/** For one person's eyes, where length is in nobody's way: nothing is shortened. */
export function toWholePosts(message: Message): Post[] {
  const whole = toBlockKit(message.blocks, message.actions);
  return fits(whole) ? [{ text: textOf(message), blocks: whole }] : numbered(whole);
}

/** Slack does not publish how it counts a message's size, so it may refuse one that was thought to fit. */
export function isLayoutRefused(error: unknown): boolean {
  return error instanceof SlackError && /^(msg_blocks_too_long|msg_too_long|invalid_blocks)/.test(error.code ?? "");
}
