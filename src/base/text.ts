import { readFile } from "node:fs/promises";

/** Decodes a file as people save it: UTF-8 or UTF-16, with or without a byte-order mark, with any line ending. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const isLittleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBigEndian = (first === 0xfe && second === 0xff) || first === 0;
  const encoding = isLittleEndian ? "utf-16le" : isBigEndian ? "utf-16be" : "utf-8";
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  return text.replaceAll(/\r\n?/g, "\n");
}

export async function readText(path: string): Promise<string> {
  return decodeText(await readFile(path));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** Whether the text holds these whole words, in any case. "5" is not in "2.50" or "A5". */
export function holdsWords(text: string, words: string): boolean {
  const pattern = String.raw`(?<![\p{L}\p{N}]|\d[.,])${RegExp.escape(words)}(?![\p{L}\p{N}]|[.,]\d)`;
  return words !== "" && new RegExp(pattern, "iu").test(text);
}

/** `list_orders` gives `listOrders`, or `listOrders2` if that is taken. */
export function freeName(wanted: string, taken: string[]): string {
  const [first = "value", ...rest] = wanted.match(/[a-z][a-z\d]*/gi) ?? [];
  const base = first + rest.map((word) => word.replace(/^./, (letter) => letter.toUpperCase())).join("");
  let name = base;
  for (let count = 2; taken.includes(name); count++) name = `${base}${count}`;
  return name;
}
