// Cuts a document into the passages that become notes.
import MarkdownIt, { type Token } from "markdown-it";
import { sentencesOf } from "../words.ts";

// Emphasis and links stay as they were typed, so only the blocks are read.
const markdown = new MarkdownIt({ html: true }).disable("inline");

const MARK = String.raw`(?:>|[-*+] |\d{1,9}[.)] )`;
/** The parser gives up on quotes and lists that go too deep, so the marks past these are dropped. */
const TOO_DEEP = new RegExp(String.raw`^((?:[ \t]*${MARK}){10})(?:[ \t]*${MARK})+`, "gm");
const ITEM_MARK = /^\s*(?:[-*+]|\d+[.)])[ \t]*/;

/** The tokens of each part that opens at this level, with all that is inside it. */
function partsAt(level: number, tokens: Token[]): Token[][] {
  const parts: Token[][] = [];
  for (const token of tokens) {
    if (token.level === level && token.nesting >= 0) parts.push([token]);
    else if (token.level > level) parts.at(-1)?.push(token);
  }
  return parts;
}

const contentsOf = (tokens: Token[]): string[] =>
  tokens.flatMap(({ nesting, content }) => (nesting === 0 ? content.trimEnd() : []));

function textsOf(block: Token[], lines: string[]): string[] {
  const linesOf = ([opening]: Token[]): string[] => lines.slice(...(opening?.map ?? [0, 0]));
  switch (block[0]?.type) {
    case "bullet_list_open":
    case "ordered_list_open":
      return partsAt(1, block).map((item) => {
        const [first = "", ...rest] = linesOf(item);
        const { length } = ITEM_MARK.exec(first)?.[0] ?? "";
        const indent = new RegExp(`^ {0,${length}}`);
        const text = [first.slice(length), ...rest.map((line) => line.replace(indent, ""))].join("\n");
        return text.replace(/^\[[ xX]\] +/, "").trimEnd();
      });
    case "blockquote_open":
      return [
        linesOf(block)
          .map((line) => line.replace(/^ {0,3}> ?/, ""))
          .join("\n"),
      ];
    case "html_block":
      return contentsOf(block).map((html) => html.replaceAll(/<!--.*?(?:-->|$)|<[^<>]*>/gs, " "));
    case "table_open": {
      const [header = [], ...rows] = partsAt(2, block).map(contentsOf);
      return rows.map((row) => row.map((cell, at) => `${header[at]}: ${cell}`).join("; "));
    }
    default:
      return contentsOf(block).filter(Boolean);
  }
}

/** One passage for each paragraph, list item or table row, under the headings that lead to it. */
export function passagesOf({
  text: saved,
  format,
}: {
  text: string;
  format: "markdown" | "text";
}): { text: string; context: string }[] {
  // Nobody sees the spaces at the end of a line, so they must change nothing.
  const text = saved.replaceAll(/(?<![^\S\n])[^\S\n]+(?=\n|$)/g, "");
  if (format === "text") return text.split(/\n{2,}/).map((paragraph) => ({ text: paragraph, context: "" }));
  // The parser keeps five numbers for each line, and one blank line says as much as many.
  const body = text
    .replace(/^---\n\w+:.*?\n---\n/s, "")
    .replaceAll(TOO_DEEP, "$1")
    .replaceAll(/\n{3,}/g, "\n\n");
  const lines = body.split(/\r|\n/);
  const headings: string[] = [];
  let leadIn = "";
  return partsAt(0, markdown.parse(body, {})).flatMap((block) => {
    const { type = "", tag = "" } = block[0] ?? {};
    const texts = textsOf(block, lines);
    const [first = ""] = texts;
    if (type === "heading_open") {
      headings.length = Number(tag.slice(1)) - 1;
      headings.push(first);
    }
    // "Never refund:" is half of what each item below it says.
    const context = [...headings, type.endsWith("list_open") && leadIn].filter(Boolean).join(" › ");
    leadIn = type === "paragraph_open" && first.endsWith(":") ? (sentencesOf(first.slice(0, -1)).at(-1) ?? "") : "";
    return type === "heading_open" ? [] : texts.map((passage) => ({ text: passage, context }));
  });
}
