import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { describeReconciliation, reconcileFiles } from "../../src/cli/reconcile.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { item, november, october, seats } from "./scenarios/records.ts";
import { METHOD_DIR } from "./world.ts";

const sandbox = createSandbox();
const dir = await mkdtemp(join(tmpdir(), "knack-reconcile-"));
const { recipe } = await loadFolder(METHOD_DIR);
afterAll(() => Promise.all([sandbox.close(), rm(dir, { recursive: true })]));

const previousPath = join(dir, "previous.json");
const currentPath = join(dir, "current.json");
await writeFile(previousPath, JSON.stringify(october([seats(2)])));
const invoice = november([item(250, "Café"), seats(3)]);
const json = JSON.stringify(invoice, null, 2);

async function against(contents) {
  await writeFile(currentPath, contents);
  return reconcileFiles({ previousPath, currentPath, recipe, sandbox });
}

it.each([
  ["plain JSON", json],
  ["a byte-order mark", `\uFEFF${json}`],
  ["UTF-16, little-endian", Buffer.from(`\uFEFF${json.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["UTF-16, big-endian", Buffer.from(`\uFEFF${json}`, "utf16le").swap16()],
  ["a code fence", `\`\`\`json\n${json}\n\`\`\`\n`],
  ["an event", JSON.stringify({ object: "event", type: "invoice.paid", data: { object: invoice } })],
  ["an event's data", JSON.stringify({ object: invoice, previous_attributes: {} })],
  ["a one-item list", JSON.stringify({ object: "list", data: [invoice], has_more: true })],
  ["a one-item array", JSON.stringify([invoice])],
])("reads an invoice saved with %s", async (_form, contents) => {
  expect(await against(contents)).toEqual({
    currency: "usd",
    delta: 5250,
    parts: [
      {
        kind: "seats",
        amount: 5000,
        label: "1 seat added (Team seat at $50.00, from 2 to 3)",
        sources: ["il_Tn41pKwNorth1D261101L2", "il_Tn41pKwNorth1D261001L1"],
      },
      { kind: "one_off", amount: 250, label: "Café", sources: ["il_Tn41pKwNorth1D261101L1"] },
    ],
    unexplained: 0,
    openQuestions: [],
  });
});

it.each([
  ["two currencies", JSON.stringify({ ...invoice, currency: "eur" }), "two currencies, USD and EUR"],
  ["an empty file", " \n", "current.json is empty"],
  ["a PDF", "%PDF-1.7", "is a PDF"],
  ["a file that is cut off", json.slice(0, 200), "is not valid JSON"],
  ["a customer", '{"object":"customer","id":"cus_1"}', 'is not a Stripe invoice: its object is "customer"'],
  ["an event about a charge", '{"object":"event","data":{"object":{"object":"charge"}}}', 'its object is "charge"'],
  ["Stripe's error", '{"error":{"message":"No such invoice"}}', "an error from Stripe (No such invoice)"],
  ["a bare value", "null", "it holds no object"],
  ["a list of two", JSON.stringify({ object: "list", data: [invoice, invoice] }), "a list of 2 items"],
  ["an invoice without lines", JSON.stringify({ ...invoice, lines: undefined }), "lines: is missing"],
  [
    "an amount in dollars",
    JSON.stringify({ ...invoice, total: 152.5 }),
    "total: expected a whole number of minor units",
  ],
])("names the cause when given %s", async (_what, contents, cause) => {
  await expect(against(contents)).rejects.toMatchObject({ fault: "refused", message: expect.stringContaining(cause) });
});

it("names a file that is not there", async () => {
  const missing = { previousPath: join(dir, "nowhere.json"), currentPath, recipe, sandbox };
  await expect(reconcileFiles(missing)).rejects.toThrow(/Cannot read .*nowhere\.json/);
});

it("prints the parts, the remainder and its cause, and no control characters from the invoice", async () => {
  const altered = november([item(250, "Fee\u001B[2J\nnext"), seats(2)], { overrides: { amount_due: 10_300 } });
  expect(describeReconciliation(await against(JSON.stringify(altered)))).toBe(
    [
      "  +$2.50  one_off      Fee[2J next",
      "  +$0.50  unexplained",
      "  +$3.00  total        the change in the amount due",
      "Open questions:",
      "  - Invoice TN41PK-261101 has $103.00 due, but its total, balance and credit notes come to $102.50.",
    ].join("\n"),
  );
});

it.each([
  ["created", (copy) => (copy.created *= 1000)],
  ["lines.data.1.period.start", (copy) => (copy.lines.data[1].period.start *= 1000)],
])("refuses an invoice whose %s is in milliseconds", async (field, spoil) => {
  const copy = JSON.parse(json);
  spoil(copy);
  await expect(against(JSON.stringify(copy))).rejects.toThrow(new RegExp(`${field} is \\d{13}, .* milliseconds`));
});
