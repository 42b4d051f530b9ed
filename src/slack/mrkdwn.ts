import { stripControls } from "../method/render.ts";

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

export function escapeCode(text: string): string {
  return breakFences(escapeEntities(text));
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
