// Reads an invoice from a file, as people save them: from the API, the Stripe CLI, a webhook's event or a list.
import { z } from "zod";
import { describeIssues, KnackError, messageOf } from "../../base/errors.ts";
import { isObject, type Json, type JsonObject, leavesOf, requireShallow, toJson } from "../../base/json.ts";
import { withOneLineNames } from "../../method/tool.ts";
import { readText } from "../../base/text.ts";

const money = z.int("expected a whole number of minor units, without quotes, such as 1200 for 12.00");
const amounts = z.array(z.looseObject({ amount: money })).nullish();
const decimal = z.union([z.number(), z.string().regex(/^-?\d+(\.\d+)?$/)], "expected a number").nullish();
const time = z.number("expected a Unix time").nullish();

// Files come in every API version, so only what the arithmetic rests on is checked, and the rest is kept.
const SavedLine = z.looseObject({
  id: z.string().nullish(),
  amount: money,
  description: z.string().nullish(),
  quantity: decimal,
  quantity_decimal: decimal,
  proration: z.boolean().nullish(),
  period: z.looseObject({ start: time, end: time }).nullish(),
});
const SavedInvoice = z.looseObject({
  id: z.string().nullish(),
  currency: z
    .string()
    .regex(/^[a-z]{3}$/i, "expected a currency code")
    .toLowerCase(),
  created: time,
  date: time,
  lines: z.looseObject({ data: z.array(SavedLine), has_more: z.boolean().nullish(), total_count: z.int().nullish() }),
  total: money,
  amount_due: money,
  tax: money.nullish(),
  starting_balance: money.nullish(),
  ending_balance: money.nullish(),
  pre_payment_credit_notes_amount: money.nullish(),
  post_payment_credit_notes_amount: money.nullish(),
  shipping_cost: z.looseObject({ amount_subtotal: money }).nullish(),
  total_discount_amounts: amounts,
  total_pretax_credit_amounts: amounts,
  total_taxes: amounts,
  total_tax_amounts: z.array(z.looseObject({ amount: money, inclusive: z.boolean().nullish() })).nullish(),
});

function unwrap(value: Json, path: string): Json {
  if (Array.isArray(value)) {
    if (value.length === 1) return unwrap(value[0] ?? null, path);
    throw new KnackError("refused", `${path} holds a list of ${value.length} items. Save one invoice in each file.`);
  }
  if (!isObject(value) || "lines" in value) return value;
  // A list has its items in `data`, and an event has its record in `data.object`.
  const inner = [value.data, value.object].find((field) => typeof field === "object" && field !== null);
  return inner === undefined ? value : unwrap(inner, path);
}

async function readJson(path: string): Promise<Json> {
  const text = await readText(path).catch((error: unknown) => {
    throw new KnackError("refused", `Cannot read ${path}: ${messageOf(error)}`, { cause: error });
  });
  if (text.trim() === "") throw new KnackError("refused", `${path} is empty.`);
  if (text.startsWith("%PDF")) throw new KnackError("refused", `${path} is a PDF. Save the invoice as JSON instead.`);
  try {
    // Copied out of a chat, it comes inside a code fence.
    return JSON.parse(text.trim().replaceAll(/^```\w*|```$/g, "")) as Json;
  } catch (error) {
    const cause = messageOf(error).replaceAll(/\s+/g, " ");
    throw new KnackError("refused", `${path} is not valid JSON: ${cause}`, { cause: error });
  }
}

const TIME_FIELD = /^(created|date|start|end)$|_(at|date|start|end)$/;
/** As seconds this is past the year 5000, and as milliseconds it is 1973. */
const LATEST_TIME = 100_000_000_000;

/** Periods decide what counts as a proration or as usage, so the wrong unit would give wrong figures. */
function assertTimesInSeconds(invoice: JsonObject, file: string): void {
  for (const [path, value] of leavesOf(invoice)) {
    const isTime = TIME_FIELD.test(String(path.at(-1))) && !path.includes("metadata");
    if (!isTime || typeof value !== "number" || value < LATEST_TIME) continue;
    const cause = `${path.join(".")} is ${value}, which looks like milliseconds. Stripe's times are Unix seconds`;
    throw new KnackError("refused", `${file}: ${cause}. Save the invoice as Stripe sends it.`);
  }
}

export async function readSavedInvoice(path: string): Promise<JsonObject> {
  const record = unwrap(withOneLineNames(requireShallow(path, await readJson(path))), path);
  const refuse = (cause: string): KnackError => new KnackError("refused", `${path} is not a Stripe invoice: ${cause}.`);
  if (!isObject(record)) throw refuse("it holds no object");
  if (isObject(record.error)) throw refuse(`it holds an error from Stripe (${String(record.error.message)})`);
  if (typeof record.object === "string" && record.object !== "invoice")
    throw refuse(`its object is "${record.object}"`);
  const parsed = SavedInvoice.safeParse(record, {
    error: (issue) => (issue.input === undefined ? "is missing" : undefined),
  });
  if (!parsed.success) throw refuse(describeIssues(new z.ZodError(parsed.error.issues.slice(0, 3))));
  assertTimesInSeconds(record, path);

  const { lines, ...invoice } = parsed.data;
  // Previews had no id before 2025, and figures cite their records by id.
  const id = invoice.id ?? "upcoming";
  const data = lines.data.map((line, index) => ({ ...line, id: line.id ?? `${id}_line_${index + 1}` }));
  const has_more = lines.has_more === true || (lines.total_count ?? 0) > data.length;
  return toJson({ ...invoice, id, lines: { data, has_more } }) as JsonObject;
}
