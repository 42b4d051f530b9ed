// All that a person would see of a run. Rules read it, and the gate compares it between a candidate and its parent.
import { z } from "zod";
import type { JsonObject } from "../base/json.ts";

export const RunStatus = z.enum(["answered", "asked", "unconfirmed", "failed"]);
export type RunStatus = z.infer<typeof RunStatus>;

export const Part = z.enum([
  "status",
  "summary",
  "figures",
  "findings",
  "arithmetic",
  "facts",
  "openQuestions",
  "sources",
  "order",
  "reply",
  "writes",
]);
export type Part = z.infer<typeof Part>;

/** One field for each `Part`. A section that the method hides is empty. */
export type Shown = {
  /** `text` is the question that it asks, or the method's own reason for stopping. */
  status: { state: RunStatus; text: string | null; choices: string[] };
  summary: string | null;
  /** The rows as shown, with Unexplained and Total last: `{ name: "Seats", detail: "2 added", value: "+$240.00" }`. */
  figures: { name: string; detail: string; value: string }[];
  findings: { name: string; value: string }[];
  /** What "How did you get that?" gives: the steps behind the figures and findings. */
  arithmetic: { text: string; url: string | null }[];
  facts: string[];
  openQuestions: string[];
  sources: { label: string; url: string | null }[];
  /** The sections that have something in them, from top to bottom. */
  order: string[];
  /** The reply for the customer: the method's own, or else Knack's draft where one is offered. */
  reply: string | null;
  /** Only an answered run writes. A note's `report` is left out, since it says what the answer says. */
  writes: { tool: string; args: JsonObject }[];
};
