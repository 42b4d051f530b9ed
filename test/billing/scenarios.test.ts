import { afterAll, expect, it } from "vitest";
import { findingsByKey } from "../../src/method/findings.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { unmetExpectations } from "../../src/work/expectations.ts";
import { expectationsOf, play, scenarios } from "./scenarios/index.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

const CLOSING = "If anything here does not look right, please let us know.";
/** Stripe's terms and ids, nested brackets, and what a missing value leaves behind. */
const NOT_FOR_CUSTOMERS = /stripe|prorat|\bvoid\b|metered|\b(?:in|cus|sub|il|price)_|\([^)]*\(|undefined|null|NaN/i;

for (const scenario of Object.values(scenarios)) {
  it(scenario.title, async () => {
    const { says = [], neverSays = [], replies = [], asks = [], stops, choices } = scenario;
    const { status, report, calls, writes, problems, question, fixture } = await play(sandbox, scenario);
    const expectations = expectationsOf(scenario);

    expect(problems).toEqual(stops ? [expect.stringContaining(stops)] : []);
    expect(status).toBe(expectations.status ?? "answered");
    expect(unmetExpectations(expectations, { ...fixture, report, calls, writes })).toEqual([]);
    expect(question?.choices.map(({ value }) => value).sort()).toEqual(choices?.toSorted());
    if (!report) return;

    const text = [report.summary, ...report.figures.map(({ label }) => label), ...report.facts].join("\n");
    for (const words of says) expect(text).toContain(words);
    for (const words of neverSays) expect(text).not.toContain(words);
    for (const words of replies) expect(report.reply).toContain(words);
    if (scenario.reply) expect(report.reply).toBe(`Hi Ada,\n\n${scenario.reply}\n\n${CLOSING}`);
    expect(report.reply ?? "").not.toMatch(NOT_FOR_CUSTOMERS);
    if (scenario.findings)
      expect(findingsByKey(report)).toEqual(
        Object.fromEntries(Object.entries(scenario.findings).filter(([, value]) => value !== null)),
      );
    expect(report.openQuestions).toEqual(asks.map((words) => expect.stringContaining(words)));
  });
}
