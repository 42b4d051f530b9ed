import type { Block } from "../base/message.ts";

function linesOf(block: Block): string[] {
  switch (block.kind) {
    case "list":
      return [...(block.title ? [`${block.title}:`] : []), ...block.items.map((item) => `  - ${item}`)];
    case "links":
      return [`${block.title}:`, ...block.items.map(({ label, url }) => `  - ${label}${url ? `  ${url}` : ""}`)];
    case "figures": {
      const width = (column: "value" | "name"): number => Math.max(...block.rows.map((row) => row[column].length));
      const [values, names] = [width("value"), width("name")];
      return block.rows.map((row) =>
        `  ${row.value.padStart(values)}  ${row.name.padEnd(names)}  ${row.detail}`.trimEnd(),
      );
    }
    default:
      return [block.text];
  }
}

/** Control characters in a customer's text could rewrite what a terminal shows. */
export function stripControls(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

export function toText(blocks: Block[]): string {
  return stripControls(blocks.flatMap(linesOf).join("\n"));
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export function escapeHtml(text: string): string {
  return text.replaceAll(/[&<>"']/g, (character) => ENTITIES[character] ?? character);
}

function htmlOf(block: Block): string {
  const text = (value: string): string => escapeHtml(value).replaceAll("\n", "<br>");
  const list = (title: string | undefined, items: string[]): string =>
    `${title ? `<p><b>${text(title)}</b></p>` : ""}<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
  switch (block.kind) {
    case "text":
      return block.isStrong ? `<p><b>${text(block.text)}</b></p>` : `<p>${text(block.text)}</p>`;
    case "list":
      return list(block.title, block.items.map(text));
    case "figures":
      return list(
        undefined,
        block.rows.map((row) => `<b>${text(row.value)}</b> ${text(row.name)}${row.detail && `: ${text(row.detail)}`}`),
      );
    case "links":
      return list(
        block.title,
        block.items.map(({ label, url }) =>
          url && /^https?:\/\//.test(url) ? `<a href="${escapeHtml(url)}">${text(label)}</a>` : text(label),
        ),
      );
    case "code":
      return `<pre>${escapeHtml(block.text)}</pre>`;
    case "footnote":
      return `<p><i>${text(block.text)}</i></p>`;
  }
}

/** Only plain tags, since Intercom publishes no list of those that a note may hold. */
export function toHtml(blocks: Block[]): string {
  return blocks.map(htmlOf).join("");
}
