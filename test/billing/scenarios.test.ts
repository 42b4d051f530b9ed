import { afterAll, expect, it } from "vitest";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { unmetExpectations } from "../../src/work/expectations.ts";
import { expectationsOf, play, scenarios } from "./scenarios/index.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

for (const scenario of Object.values(scenarios)) {
  it(scenario.title, async () => {
    const { says = [], neverSays = [], asks = [], stops, choices } = scenario;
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
    expect(report.openQuestions).toEqual(asks.map((words) => expect.stringContaining(words)));
  });
}
