// Each invariant of the desk's methods, and each of its clauses, is shown a false answer.
import { afterAll, expect, it } from "vitest";
import { connectServices } from "../../src/app/services.ts";
import { replay } from "../../src/check/replay.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { evaluateInvariant } from "../../src/work/invariants.ts";

const tools = new Map(connectServices({}).tools.map((tool) => [tool.name, tool]));
const sandbox = createSandbox();
afterAll(() => sandbox.close());

const finding =
  (key, value) =>
  ({ report }) => {
    report.findings = [...report.findings.filter((one) => one.key !== key), { key, value, cites: [] }];
  };
const figure =
  (key, fields) =>
  ({ report }) =>
    Object.assign(
      report.figures.find((one) => one.key === key),
      fields,
    );
const adding =
  (text) =>
  ({ report }) =>
    (report.reply = `${report.reply ?? ""} ${text}`);
const unlinked = ({ report }) => report.sources.shift();
const misdirected = ({ writes }) => (writes[0].args.contactId = "other");

const ABOUT_ONE_CUSTOMER = [
  [({ calls }) => calls[0].result.matches.push({}), "was not confirmed"],
  [({ calls }) => (calls.at(-1).args.customer = "cus_Other"), "another customer's records"],
  [({ report }) => (report.summary = "All is well."), "does not name the customer"],
  [({ report }) => report.sources.pop(), "do not link the contact and the Stripe customer"],
  [misdirected, "another contact"],
  [adding("https://dashboard.stripe.com/payments/1"), "only the team can open"],
  [adding("You are cus_1."), "one of Stripe's ids"],
];

const FALSEHOODS = {
  "charge-lookup/duplicate": [
    ...ABOUT_ONE_CUSTOMER,
    [figure("charged", { amount: 1 }), "that no payment took"],
    [figure("duplicate", { amount: 42_000 }), "than a repeated payment still holds"],
    [finding("charged_twice", false), "says that there is none"],
    [unlinked, "the payment is not linked"],
    [adding("It has been refunded."), "a refund that Stripe does not show"],
  ],
  "charge-lookup/failed-then-paid": [[finding("charged_twice", true), "no two payments"]],
  "refund-status/failed": [
    ...ABOUT_ONE_CUSTOMER,
    [figure("failed", { key: "sent" }), "no such amount as sent"],
    [figure("failed", { amount: 7001, cites: [] }), "no such amount as failed"],
    [finding("state", "sent"), "no refund that is sent"],
    [adding("It was sent."), "and none was"],
    [unlinked, "the payment is not linked"],
  ],
  "amount-owed/overdue-and-due": [
    ...ABOUT_ONE_CUSTOMER,
    [figure("due", { key: "overdue" }), "no such amount as overdue"],
    [figure("overdue", { amount: 21_000 }), "no such amount as overdue"],
    [finding("paid", true), "is open, not paid"],
    [adding("https://invoice.stripe.com/i/other"), "not one of these invoices' own"],
  ],
  "amount-owed/named-invoice": [
    [
      (evidence) => [evidence.calls[1].result.invoices.shift(), finding("paid", false)(evidence)],
      "every invoice is paid",
    ],
  ],
  "next-invoice/coupon-ends": [
    ...ABOUT_ONE_CUSTOMER,
    [figure("next", { amount: 1 }), "next is not what Stripe's previews give"],
    [({ report }) => (report.reply = "It will be cheap."), "do not state the amount"],
    [finding("date", "2026-12-02"), "no preview has that date"],
    [finding("direction", "lower"), "not that of the change"],
  ],
  "next-invoice/more-seats": [
    [figure("recurring", { amount: 1 }), "recurring is not what"],
    [figure("part_period", { amount: 10_500 }), "part_period is not what"],
    [({ calls }) => (calls.at(-1).result.invoice.lines.data[1].amount *= 9), "more than a whole one"],
  ],
  "unpaid-accounts/failed-this-week": [
    [figure("failed", { amount: 42_000 }), "no such amount as failed"],
    [({ calls }) => (calls[0].result.hasMore = true), "cut short"],
    [adding("Hello."), "no reply for any one of them"],
  ],
  "known-problem/reported-by-another": [
    [finding("reporters", 2), "more reports from others than were found"],
    [unlinked, "no report is linked"],
    [adding("Quillon has it too."), "another customer's name"],
    [misdirected, "another contact"],
  ],
};

it.each(Object.entries(FALSEHOODS))("holds on %s, and fails on each falsehood", async (path, falsehoods) => {
  const [id, name] = path.split("/");
  const { recipe, checks } = await loadFolder(`methods/${id}`, tools);
  const invariants = checks.filter(({ kind }) => kind === "invariant");
  const { fixture } = checks.find((check) => check.name === name);
  const { evidence, status } = await replay({ tools, sandbox, invariants }, recipe, fixture);
  expect(status).toBe("answered");
  for (const [falsify, problem] of falsehoods) {
    const falsified = structuredClone(evidence);
    falsify(falsified);
    const results = await Promise.all(invariants.map((invariant) => evaluateInvariant(invariant, falsified, sandbox)));
    expect(results.flatMap(({ problems }) => problems).join("\n")).toContain(problem);
  }
});
