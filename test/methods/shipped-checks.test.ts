import { afterAll, describe, expect, it } from "vitest";
import { connectServices } from "../../src/app/services.ts";
import { evaluateInDisguise, probeCitations } from "../../src/check/disguise.ts";
import { evaluateCase, replay } from "../../src/check/replay.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { evaluateInvariant } from "../../src/work/invariants.ts";

const tools = new Map(connectServices({}).tools.map((tool) => [tool.name, tool]));
const sandbox = createSandbox();
afterAll(() => sandbox.close());

const METHODS = [
  { id: "failed-payment", sample: "retry-scheduled", key: "failed" },
  { id: "account-brief", sample: "healthy-account", key: "spend" },
];

describe.each(METHODS)("$id", async ({ id, sample, key }) => {
  const { recipe, checks } = await loadFolder(`methods/${id}`, tools);
  const invariants = checks.filter((check) => check.kind === "invariant");
  const cases = checks.filter((check) => check.kind === "case");

  const context = { tools, sandbox, invariants };

  async function problemsAfter(change) {
    const evidence = structuredClone(
      (await replay(context, recipe, cases.find(({ name }) => name === sample).fixture)).evidence,
    );
    change(
      evidence,
      evidence.report.figures.find((figure) => figure.key === key),
    );
    const findings = await Promise.all(invariants.map((invariant) => evaluateInvariant(invariant, evidence, sandbox)));
    return findings.flatMap(({ problems }) => problems).join("\n");
  }

  it.each(cases)("passes $name, plainly, in disguise and with its cited numbers altered", async (check) => {
    const plain = await replay(context, recipe, check.fixture);
    expect(plain.unavailable).toEqual([]);
    expect(evaluateCase(check.expect, plain).problems).toEqual([]);
    expect(
      (await evaluateInDisguise({ context, recipe, fixture: check.fixture, plain }, check.expect)).problems,
    ).toEqual([]);
    expect((await probeCitations({ context, recipe, fixture: check.fixture, plain })).problems).toEqual([]);
  });

  it("does not confirm a figure that differs from the fields that it cites", async () => {
    expect(await problemsAfter((_, figure) => (figure.amount -= 1))).toContain("but its fields come to");
  });

  it("does not confirm a figure in the wrong currency", async () => {
    expect(await problemsAfter((_, figure) => (figure.currency = "eur"))).toContain("not in its records' currency");
  });

  it("does not confirm a note for another contact", async () => {
    expect(await problemsAfter(({ writes }) => (writes[0].args.contactId = "other"))).toContain("another contact");
  });

  it("accepts a teammate's lower figure, and answers an impossible one with the records", async () => {
    expect(await problemsAfter((_, figure) => Object.assign(figure, { amount: 48_000, cites: [] }))).toBe("");
    expect(await problemsAfter((_, figure) => Object.assign(figure, { amount: 900_000, cites: [] }))).toContain(
      `${key} comes to $9,000.00, but Stripe's records allow 0 to`,
    );
  });
});
