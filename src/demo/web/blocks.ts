// Block Kit as markup, much as Slack would show it.
import { html } from "hono/html";
import type { Html } from "../../web/parts.ts";
import { type Button, display, type KitBlock, valueIn } from "../slack/block-kit.ts";

const MARKED =
  /(```\n[^]*?\n```|<https?:[^|>]+(?:\|[^>]*)?>|<mailto:[^>]+>|<@\w+>|(?<=^|\s)\*(?!\u200b)\S(?:.*?\S)??\*(?=$|\s))/;

export interface MarkupContext {
  nameOf(userId: string): string;
  button(button: Button): Html;
  /** What is wrong with a form's fields, by label. */
  problems?: Record<string, string>;
}

function pieceHtml(piece: string, { nameOf }: MarkupContext): Html {
  if (piece.startsWith("```")) return html`<pre>${display(piece)}</pre>`;
  if (piece.startsWith("*")) return html`<b>${display(piece)}</b>`;
  if (piece.startsWith("<@")) return html`<b>@${nameOf(piece.slice(2, -1))}</b>`;
  const [url = "", label = url] = piece.slice(1, -1).split("|");
  return html`<a href="${display(url)}" rel="noreferrer">${display(label)}</a>`;
}

export function markupHtml(markup: string, context: MarkupContext): Html {
  const pieces = markup
    .split(MARKED)
    .map((piece, index) => (index % 2 === 1 ? pieceHtml(piece, context) : display(piece)));
  return html`<span class="said">${pieces}</span>`;
}

function fieldHtml({ label, element }: Extract<KitBlock, { type: "input" }>, { problems }: MarkupContext): Html {
  const problem = problems?.[label.text];
  return html`<label class="${element.multiline && "wide"}">
    ${label.text}<input name="field:${label.text}" value="${valueIn(element)}" />
    ${problem && html`<small class="wrong" role="alert">${problem}</small>`}
  </label>`;
}

function blockHtml(block: KitBlock, context: MarkupContext): Html {
  switch (block.type) {
    case "divider":
      return html`<hr />`;
    case "header":
      return html`<h2>${block.text.text}</h2>`;
    case "section":
      if (block.fields)
        return html`<div class="fields">${block.fields.map(({ text }) => markupHtml(text, context))}</div>`;
      return html`<div class="block">${markupHtml(block.text?.text ?? "", context)}</div>`;
    case "context":
      return html`<small>${block.elements.map(({ text }) => markupHtml(text, context))}</small>`;
    case "actions":
      return html`<div class="buttons">${block.elements.map(context.button)}</div>`;
    case "input":
      return fieldHtml(block, context);
  }
}

export function kitHtml(blocks: KitBlock[], context: MarkupContext): Html[] {
  return blocks.map((block) => blockHtml(block, context));
}
