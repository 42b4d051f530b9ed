// Links to Stripe and Intercom would lead nowhere with made-up ids, so the demo shows its stand-ins' records itself.
import { html } from "hono/html";
import { z } from "zod";
import { isObject, toJson } from "../../base/json.ts";
import { formatAmount } from "../../method/report.ts";
import { code, fold, type Html, type Page, plainPage, table, type Visit, dayOf } from "../../web/parts.ts";
import type { Demo } from "../stage.ts";

const Invoice = z.object({
  object: z.literal("invoice"),
  currency: z.string(),
  total: z.number(),
  amount_due: z.number(),
  starting_balance: z.number().default(0),
  total_discount_amounts: z.array(z.object({ amount: z.number() })).nullish(),
  lines: z.object({ data: z.array(z.object({ description: z.string().nullish(), amount: z.number() })) }),
});
const NAMES = ["number", "name", "title", "id"];
const FIELDS = ["customer_name", "email", "status", "state", "description", "failure_message", "created", "amount"];

export function withOwnLinks(markup: string, base: string, ownUrl: string): string {
  return markup.replaceAll(/href="(https?:\/\/[^"]*)"/g, (whole, url: string) =>
    url.startsWith(`${ownUrl}/`) ? whole : `href="${base}/record?url=${encodeURIComponent(url)}"`,
  );
}

function linesHtml({ currency, lines, total, amount_due, ...invoice }: z.infer<typeof Invoice>): Html {
  const rows: [string, number][] = [
    ...lines.data.map(({ description, amount }): [string, number] => [description ?? "A line", amount]),
    ...(invoice.total_discount_amounts ?? []).map(({ amount }): [string, number] => ["Discount", -amount]),
    ["Total", total],
    ...(invoice.starting_balance === 0 ? [] : [["Account balance", amount_due - total] satisfies [string, number]]),
    ["Amount due", amount_due],
  ];
  return table(
    ["Line", "Amount"],
    rows.map(([name, amount]) => [name, formatAmount(amount, currency, false)]),
  );
}

export function recordPage(visit: Visit, { standIns: { stripe, intercom } }: Demo, url: string): Page {
  const back = html`<p><a href="${visit.base}/chat">Back to the chat</a></p>`;
  const pieces = URL.parse(url)?.pathname.split("/") ?? [];
  const found = Object.entries({ Stripe: stripe.data, Intercom: intercom.data }).flatMap(([service, data]) =>
    Object.values(data)
      .flat()
      .filter((one) => typeof one === "object")
      .map(toJson)
      .filter(isObject)
      .filter((record) => pieces.includes(String(record.id)) || Object.values(record).includes(url))
      .map((record) => ({ service, record })),
  );
  const { service, record } = found[0] ?? {};
  if (!record)
    return plainPage("A link out of the demo", html`Outside the demo, this would open <code>${url}</code>.`, back);
  const title = String(NAMES.map((name) => record[name]).find(Boolean));
  const facts = FIELDS.flatMap((name) => {
    const value = record[name];
    if (typeof value !== "number") return typeof value === "string" ? [[name, value] as const] : [];
    const isTime = name === "created";
    const text = isTime
      ? dayOf(visit, new Date(value * 1000).toISOString())
      : formatAmount(value, String(record.currency), false);
    return [[name, text] as const];
  });
  const invoice = Invoice.safeParse(record).data;
  const body = html`<h1>${title}</h1>
    <p class="lead">
      A record in the demo's stand-in for ${service}. Outside the demo, this link opens ${service} itself.
    </p>
    <dl class="facts card">
      ${facts.map(
        ([name, value]) =>
          html`<dt>${name.replace("_", " ")}</dt>
            <dd>${value}</dd>`,
      )}
      <dt>id</dt>
      <dd>${record.id}</dd>
    </dl>
    ${invoice && linesHtml(invoice)} ${fold("The whole record", code(JSON.stringify(record, null, 2)))} ${back}`;
  return { title, body };
}
