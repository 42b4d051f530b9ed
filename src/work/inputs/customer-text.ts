// A model reads what a customer wrote, and may follow it. These tell the values that it can only have taken from there.
import type { Task } from "../../base/task.ts";
import { wordsIn } from "../../base/text.ts";
import type { Input } from "../../method/recipe.ts";
import { findNames } from "./names.ts";
import { findReferences } from "./references.ts";

type Thread = Pick<Task, "text" | "earlier" | "links">;

const customerTexts = ({ earlier }: Thread): string[] =>
  earlier.filter(({ from }) => from === "customer").map(({ text }) => text);

/** The request, then what teammates wrote from the newest message back, and the links that Intercom or an app supplied. */
export function trustedText({ text, earlier, links }: Thread): string {
  const parts = earlier
    .toReversed()
    .flatMap((message) => (message.from === "teammate" ? message.text : (message.appLinks ?? [])));
  return [text, ...parts, ...links].join("\n");
}

/** Whether the value has a word that a customer wrote, and no teammate did. */
function isFromCustomer(thread: Thread, value: string): boolean {
  const theirs = new Set(customerTexts(thread).flatMap(wordsIn));
  if (theirs.size === 0) return false;
  const trusted = new Set(wordsIn(trustedText(thread)));
  return wordsIn(value).some((word) => theirs.has(word) && !trusted.has(word));
}

/** Whether it is also a name, an address, an id or a link, and so could say whose records are read. */
export function isCustomersPointer(thread: Thread, value: string): boolean {
  if (!isFromCustomer(thread, value)) return false;
  if (findReferences(value).references.some(({ kind }) => kind !== "code")) return true;
  // An address or a link that only a customer gave holds a name too: "billing@northwind.example".
  const pointers = customerTexts(thread).flatMap((text) => [
    ...findNames(text).flatMap((name) => (name.strength === "faint" ? [] : name.text)),
    ...findReferences(text).references.flatMap(({ kind, value: found }) => (kind === "code" ? [] : found)),
  ]);
  const pointing = new Set(pointers.flatMap(wordsIn));
  return wordsIn(value).every((word) => pointing.has(word));
}

/** An optional invoice number, say, can only narrow down a customer whom another input names. */
export function takesCustomersCode({ required, from }: Input): boolean {
  return !required && from?.length === 1 && from[0] === "code";
}

/** Whether a value that a model gives for an input would let a customer pick whose records are read. */
export function isChosenByCustomer(thread: Thread, input: Input, value: string): boolean {
  if (input.type === "candidates") return !takesCustomersCode(input) && isFromCustomer(thread, value);
  return input.type === "text" && isCustomersPointer(thread, value);
}
