import { compile } from "html-to-text";
import type { Block } from "../../base/message.ts";
import { toHtml } from "../../method/render.ts";

export const MARKER_LABEL = "Knack ref";
const MARKER = new RegExp(String.raw`\[${MARKER_LABEL} ([\w/-]+)\]$`);

const convert = compile({
  wordwrap: false,
  // Deeper nesting than this is no message, and would overflow the stack.
  limits: { maxDepth: 100 },
  selectors: [
    { selector: "img", format: "skip" },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true, linkBrackets: ["( ", " )"] } },
    { selector: "a.entity_mention", format: "anchor", options: { ignoreHref: true } },
    { selector: "p", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
});

/** A body as its reader sees it, with the address of each link. */
export function toPlainText(html: string | null): string {
  return convert(html ?? "")
    .replaceAll("\u00a0", " ")
    .trim();
}

/** Intercom has no idempotency key and no hidden field, so each note ends in a visible marker. */
export function toNoteHtml(blocks: Block[], marker: string): string {
  return toHtml([...blocks, { kind: "footnote", text: `[${MARKER_LABEL} ${marker}]` }]);
}

/** Only the last line counts, so a marker that is quoted inside a note is not taken for the note's own. */
export function markerOf(html: string | null): string | undefined {
  return MARKER.exec(toPlainText(html))?.[1];
}
