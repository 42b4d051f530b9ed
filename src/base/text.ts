import { readFile } from "node:fs/promises";

/** UTF-16 shows in its byte-order mark, or else in the zero byte of its first letter. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8";
}

/** Decodes a file as people save it: UTF-8 or UTF-16, with or without a byte-order mark, with any line ending. */
export function decodeText(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  return text.replaceAll(/\r\n?/g, "\n");
}

export async function readText(path: string): Promise<string> {
  return decodeText(await readFile(path));
}

/** Control characters, and those that turn the direction of writing round, could rewrite what a reader sees. */
export function stripControls(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** For a name or a label, in which a line break could forge a section of an answer. */
export function oneLine(text: string): string {
  if (!/[\p{Cc}\u2028-\u202e\u2066-\u2069]/u.test(text)) return text;
  return stripControls(text.replaceAll(/[\s\u0085]+/g, " ")).trim();
}

/** Without any of these characters at its end. A pattern such as `/[.!]+$/` is quadratic on a long run of them. */
export function withoutTrailing(text: string, characters: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

const WORDS_START = /(?<![\p{L}\p{N}]|\d[.,])/uy;
const WORDS_END = /(?![\p{L}\p{N}]|[.,]\d)/uy;

/** Whether the text holds these whole words, in any case. "5" is not in "2.50" or "A5". */
export function holdsWords(text: string, words: string): boolean {
  // Not one pattern with the words in it, which past a few thousand characters is too large to compile.
  const [within, wanted] = [text.toLowerCase(), words.toLowerCase()];
  const isAt = (edge: RegExp, at: number): boolean => Object.assign(edge, { lastIndex: at }).test(within);
  for (let at = wanted ? within.indexOf(wanted) : -1; at >= 0; at = within.indexOf(wanted, at + 1))
    if (isAt(WORDS_START, at) && isAt(WORDS_END, at + wanted.length)) return true;
  return false;
}

/** `list_orders` gives `listOrders`, or `listOrders2` if that is taken. */
export function freeName(wanted: string, taken: string[]): string {
  const [first = "value", ...rest] = wanted.match(/[a-z][a-z\d]*/gi) ?? [];
  const base = first + rest.map((word) => word.replace(/^./, (letter) => letter.toUpperCase())).join("");
  let name = base;
  for (let count = 2; taken.includes(name); count++) name = `${base}${count}`;
  return name;
}

/** The runs of letters and digits, in lower case. */
export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** A list as people type it, with commas, semicolons or spaces between the items. */
export function splitList(typed: string): string[] {
  return typed.split(/[\s,;]+/).filter(Boolean);
}

export function wordSet(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

export const NEGATION = /\b(?:no|not|never|cannot|without)\b|n['’]t\b/i;
