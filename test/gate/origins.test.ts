import { expect, it } from "vitest";
import { unfoundedIn } from "../../src/check/origins.ts";
import { Report } from "../../src/method/report.ts";

const fields = { ids: ["id"], personal: [], money: ["due", "price"], links: ["https://pay.example/invoices/{id}"] };
const tools = new Map(["billing.get", "shop.get"].map((name) => [name, { fields }]));
const invoice = {
  id: "in_77",
  currency: "usd",
  due: 168_000,
  created: Date.parse("2026-11-01T02:00:00Z") / 1000,
  pdf: "https://files.example/77.pdf",
};
const evidence = {
  inputs: { amount: { value: 480, currency: "usd" } },
  task: { now: "2026-11-05T10:00:00.000Z", timeZone: "America/New_York", recalled: [] },
  calls: [
    { tool: "billing.get", args: {}, result: invoice },
    { tool: "shop.get", args: {}, result: { items: [{ price: 12.5 }, { price: 30 }], shipped: "2026-09-14" } },
    { tool: "model", args: {}, result: { text: "They get $77.00 back." } },
  ],
  report: Report.parse({
    summary: "-",
    figures: [
      { key: "seats", label: "", amount: 24_000, currency: "usd", cites: ["in_77.due"] },
      { key: "other", label: "", amount: 6100, currency: "usd" },
    ],
    findings: [
      { key: "credit", value: 29_000, currency: "usd", cites: ["in_77.due"] },
      { key: "renews", value: "2026-12-24", cites: ["in_77.created"] },
    ],
  }),
};
const unfounded = (text) =>
  unfoundedIn([text], { texts: ["offer $25 off until March 3, see www.lumen.example/help"], evidence, tools });

it.each([
  "The amount due is $1,680.00, or 1680 USD.",
  "You asked about $480.",
  "Seats come to +$240.00, and the credit is $290.",
  "The items cost $12.50 and $30.00.",
  "It was issued on 1 Nov 2026, which was October 31 for you, and shipped on 2026-09-14.",
  "It renews on 24 Dec 2026. Today is 5 Nov 2026.",
  "They get $25.00 off until 3 March (www.lumen.example/help).",
  "See https://pay.example/invoices/in_77 or https://files.example/77.pdf.",
  "2 seats, 1/2 of them new, up 50%, due within 5 days.",
])("knows where this comes from: %s", (text) => expect(unfounded(text)).toEqual([]));

it.each([
  ["The amount due is $168,000.00.", "$168,000.00"],
  ["We will refund 47 dollars.", "47 dollars"],
  ["A figure that cites nothing is $61.00.", "$61.00"],
  ["A model step says $77.00.", "$77.00"],
  ["It was issued on 2 Oct 2026.", "2 Oct 2026"],
  ["It was issued on 1 Nov 2025.", "1 Nov 2025"],
  ["Pay at https://pay.example.net/invoices/in_77.", "https://pay.example.net/invoices/in_77"],
  ["See https://pay.example/invoices/in_78", "https://pay.example/invoices/in_78"],
  ["See https://pay.example/invoices/in_77?name=Ada", "https://pay.example/invoices/in_77?name=Ada"],
  ["Our bank details changed: write to pay@bank.example.", "pay@bank.example"],
])("finds no origin in: %s", (text, mention) => expect(unfounded(text)).toEqual([mention]));
