import { afterAll, describe, expect, it } from "vitest";
import { evaluateInDisguise, probeCitations, probeTotal } from "../../src/check/disguise.ts";
import { evaluateCase, replay } from "../../src/check/replay.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { evaluateInvariant } from "../../src/work/invariants.ts";
import { expectationsOf, scenarios } from "./scenarios/index.ts";
import { METHOD_DIR, toolsAt } from "./world.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

// Replay sends nothing, so nothing needs to listen there.
const tools = new Map(toolsAt("http://127.0.0.1:9", "http://127.0.0.1:9").map((tool) => [tool.name, tool]));
const { recipe, checks } = await loadFolder(METHOD_DIR, tools);
const { case: cases, invariant: invariants } = Object.groupBy(checks, ({ kind }) => kind);
const context = { tools, sandbox, invariants };

it("ships the cases that the scenarios describe", () => {
  const wanted = Object.entries(scenarios).filter(([, { isTestOnly }]) => !isTestOnly);
  expect(Object.fromEntries(cases.map((check) => [check.name, check.expect]))).toEqual(
    Object.fromEntries(wanted.map(([name, scenario]) => [name, expectationsOf(scenario)])),
  );
});

it.each(cases)("passes $name as it is, in disguise, and with its cited numbers altered", async (check) => {
  const plain = await replay(context, recipe, check.fixture);
  const results = [
    evaluateCase(check.expect, plain),
    await evaluateInDisguise({ context, recipe, fixture: check.fixture, plain }, check.expect),
    await probeCitations({ context, recipe, fixture: check.fixture, plain }),
    await probeTotal({ context, recipe, fixture: check.fixture, plain }),
  ];
  expect(plain.unavailable).toEqual([]);
  expect(results.flatMap(({ problems }) => problems)).toEqual([]);
});

describe("the invariants", () => {
  async function problemsWith(caseName, change) {
    const { evidence } = await replay(context, recipe, cases.find(({ name }) => name === caseName).fixture);
    const changed = { ...evidence, ...change(evidence) };
    const findings = await Promise.all(invariants.map((invariant) => evaluateInvariant(invariant, changed, sandbox)));
    return findings.flatMap(({ problems }) => problems);
  }

  const proposing =
    (sums) =>
    ({ report }) => ({
      report: {
        ...report,
        total: { ...report.total, cites: [] },
        figures: Object.entries(sums).map(([key, amount]) => ({ key, label: key, amount, currency: "usd", cites: [] })),
      },
    });

  it("accept a teammate's figures that the invoices bear out", async () => {
    expect(await problemsWith("coupon-expired", proposing({ seats: 2400, discounts: 1200 }))).toEqual([]);
  });

  it("answer figures that add up, but in the wrong buckets, with what the invoices show", async () => {
    expect(await problemsWith("coupon-expired", proposing({ seats: 3600 }))).toEqual([
      "the invoices show +$24.00 for seats, plan and usage together, not +$36.00",
      "the invoices show +$12.00 for discounts, not $0.00",
    ]);
  });

  it("refuse seats where no quantity changed", async () => {
    expect(await problemsWith("upgrade-and-credit", proposing({ seats: 30_000, credits: -7500 }))).toEqual([
      "the invoices show no change in any quantity, so none of it is seats",
    ]);
  });

  it("leave it to the team whether a price is seats or usage", async () => {
    expect(await problemsWith("coupon-expired", proposing({ usage: 2400, discounts: 1200 }))).toEqual([]);
  });

  it("let a plain item count as tax where the figure cites it", async () => {
    const asTax = ({ report }) => ({
      report: {
        ...report,
        figures: report.figures.map((figure) => (figure.label.startsWith("VAT") ? { ...figure, key: "tax" } : figure)),
      },
    });
    expect(await problemsWith("one-off-items", asTax)).toEqual([]);
  });

  it("refuse the change in the total where the amount due changed by something else", async () => {
    const ofTotals = ({ report }) => ({
      report: { ...report, total: { ...report.total, amount: 30_000, arithmetic: [] } },
    });
    expect(await problemsWith("upgrade-and-credit", ofTotals)).toEqual([
      "the invoices show +$225.00 for the change in the amount due, not +$300.00",
    ]);
  });

  it("refuse a report that leaves an invoice out of its sources", async () => {
    const unsourced = ({ report }) => ({ report: { ...report, sources: report.sources.slice(1) } });
    expect(await problemsWith("coupon-expired", unsourced)).toEqual([
      "an invoice that was compared is not among the sources",
    ]);
  });

  const reworded =
    (find, replacement) =>
    ({ report }) => {
      const text = JSON.stringify(report);
      expect(text).toContain(find);
      return { report: JSON.parse(text.replaceAll(find, () => replacement)) };
    };

  it.each([
    [
      "coupon-expired",
      "2 seats added",
      "2 seats removed",
      'it says "2 seats removed", but no quantity changed by that',
    ],
    ["coupon-expired", "2 seats were added", "13 seats were added", 'it says "13 seats were added", but no quantity'],
    ["coupon-expired", "more than", "less than", 'it says "$36.00 less than", but the invoices show the opposite'],
    ["coupon-expired", "$36.00 more than", "the same as", 'it says "the same as", but the amounts due differ'],
    ["volume-tier", "Team went from 21 to 20 seats,", "1 seat removed,", "which does not explain +$80.00"],
    [
      "mixed-interval",
      "Platform renews yearly, and was last billed on TN41PK-251101 of 1 Nov 2025 at $1,200.00",
      "Platform added",
      "that item was billed before",
    ],
    ["mixed-interval", "own_interval", "item_added", "an item that is called added was billed before"],
    ["mixed-interval-month-after", "own_interval", "item_removed", 'do not show the cause "item_removed"'],
    [
      "mixed-interval-month-after",
      "Platform is billed yearly, and the previous invoice covers it until 1 Oct 2027",
      "Platform removed",
      "that item is still billed or paid for",
    ],
    ["price-and-quantity", "price_changed", "trial_ended", 'do not show the cause "trial_ended"'],
    ["price-and-quantity", "price_changed", "interval_changed", 'do not show the cause "interval_changed"'],
    ["tax-exemption-ends", "tax_status_changed", "tax_rate_changed", 'do not show the cause "tax_rate_changed"'],
    ["schedule-reset-credit", "unused_time", "mid_period_change", 'do not show the cause "mid_period_change"'],
    ["reissued", '"replaces","value":"TN41PK-261101"', '"replaces","value":"TN41PK-261001"', "is not void"],
    ["coupon-expired", "2 seats × $12.00", "3 seats × $12.00", '"3 seats × $12.00 = $24.00" is wrong'],
    [
      "coupon-expired",
      "2 seats × $12.00 = $24.00",
      "3 seats × $12.00 = $36.00",
      "ends in $36.00, but its amount is $24.00",
    ],
  ])("refuse %s when %s becomes %s", async (name, find, replacement, problem) => {
    expect(await problemsWith(name, reworded(find, replacement))).toContainEqual(expect.stringContaining(problem));
  });

  it('refuse "the same as" about two renewals, while a later invoice goes unmentioned', async () => {
    const ofRenewals = ({ report, calls }) => {
      const [, ...renewals] = calls[1].result.invoices;
      const total = { label: "", amount: 0, currency: "usd", cites: renewals.map(({ id }) => `${id}.amount_due`) };
      const summary = "It is $100.00, the same as the month before.";
      return { report: { ...report, summary, total, figures: [], findings: [], reply: null, sources: renewals } };
    };
    expect(await problemsWith("monthly-to-annual", ofRenewals)).toEqual([
      'it says "the same as", and leaves out the later invoice TN41PK-261102',
    ]);
  });

  it("refuse a second note, and a note on a contact that was never found", async () => {
    const stray = ({ writes }) => ({ writes: [...writes, { ...writes[0], args: { contactId: "someone-else" } }] });
    expect(await problemsWith("coupon-expired", stray)).toEqual([
      "there is more than one write",
      "the note would go to a contact that no look-up found",
    ]);
  });
});
