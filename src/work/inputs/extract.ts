import type { Json, JsonObject } from "../../base/json.ts";
import type { Input, Recipe } from "../../method/recipe.ts";
import { findAmount, mentionsMoney, readAmountReply } from "./amount.ts";
import { findCandidates, readCandidateReply, type Request } from "./candidates.ts";
import { findBaseMonth, findMonth, type Today } from "./month.ts";
import { findNames } from "./names.ts";
import { findReferences } from "./references.ts";
import { tidy } from "./tokens.ts";

export { type ParsedAmount, parseAmount } from "./amount.ts";
export type { Request } from "./candidates.ts";
export { asksForNote } from "./note.ts";

export interface ExtractOptions extends Today {
  /** The method's description and examples. Their ordinary words are unlikely to be names. */
  vocabulary: string[];
}

const nullIfEmpty = (values: string[]): Json => (values.length > 0 ? values : null);
const withoutReferences = (text: string): string => findReferences(tidy(text)).rest;

/** Newest first. A request about "Harbor's invoice" takes nothing from a message that may be about someone else. */
function textsBearingOn({ text, earlier }: Request): string[] {
  const owners = findNames(text).filter(({ strength, role }) => strength === "firm" && role === "owner");
  const isAboutOwner = (other: string): boolean =>
    owners.some((owner) => other.toLowerCase().includes(owner.text.toLowerCase()));
  const others = earlier.map((message) => message.text).filter((other) => owners.length === 0 || isAboutOwner(other));
  return [text, ...others.toReversed()].map(withoutReferences);
}

function extractInput(input: Input, task: Request, texts: string[], options: ExtractOptions): Json {
  switch (input.type) {
    case "candidates":
      return nullIfEmpty(findCandidates(input, task, options.vocabulary));
    case "month":
      return texts.map((text) => findMonth(text, options)).find((month) => month !== null) ?? null;
    case "baseMonth":
      // A request that names its own month takes no comparison from an older message.
      return findBaseMonth(
        texts.find((text) => findMonth(text, options) ?? findBaseMonth(text, options)) ?? "",
        options,
      );
    case "amount":
      // An ambiguous amount stays open: an older message must not settle it.
      return findAmount(texts.find(mentionsMoney) ?? "");
    case "text":
    case "number":
      return null;
  }
}

/** The inputs that can be read from a request with no model. A missing one is null. */
export function extractInputs(inputs: Recipe["inputs"], task: Request, options: ExtractOptions): JsonObject {
  const texts = textsBearingOn(task);
  return Object.fromEntries(
    Object.entries(inputs).map(([name, input]) => [name, extractInput(input, task, texts, options)]),
  );
}

/** Reads a reply to a question about one input. It is null where the reply holds no such value. */
export function parseInput(input: Input, replyText: string, options: ExtractOptions): Json {
  const text = withoutReferences(replyText);
  switch (input.type) {
    case "candidates":
      return nullIfEmpty(readCandidateReply(input, replyText, options.vocabulary));
    case "month":
      return findMonth(text, options);
    case "baseMonth":
      return findBaseMonth(text, options) ?? findMonth(text, options);
    case "amount":
      return readAmountReply(tidy(replyText));
    case "number": {
      const [only, another] = replyText.replaceAll("−", "-").match(/-?\d+(?:[.,]\d+)*/g) ?? [];
      const isClear = only !== undefined && !another && /^-?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/.test(only);
      return isClear ? Number(only.replaceAll(",", "")) : null;
    }
    case "text":
      return replyText.trim() || null;
  }
}
