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
    const ofTotals = ({ report }) => ({ report: { ...report, total: { ...report.total, amount: 30_000 } } });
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

  it("refuse a second note, and a note on a contact that was never found", async () => {
    const stray = ({ writes }) => ({ writes: [...writes, { ...writes[0], args: { contactId: "someone-else" } }] });
    expect(await problemsWith("coupon-expired", stray)).toEqual([
      "there is more than one write",
      "the note would go to a contact that no look-up found",
    ]);
  });
});
