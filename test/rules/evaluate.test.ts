import { afterAll, expect, it } from "vitest";
import { Rule } from "../../src/method/checks.ts";
import { createSandbox } from "../../src/sandbox/sandbox.ts";
import { evaluateRules } from "../../src/work/rules.ts";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

const script = (body) => (body.includes("export") ? body : `export default ({ answer, calls }) => ${body};`);
const rule = (holds, { applies = "true", ...fields } = {}) =>
  Rule.parse({
    kind: "rule",
    name: "a",
    title: "A",
    words: "a",
    parts: ["facts"],
    applies: script(applies),
    holds: script(holds),
    ...fields,
  });
const INPUT = {
  inputs: {},
  task: { now: "2026-11-05T10:00:00.000Z", timeZone: "UTC", recalled: [] },
  calls: [],
  answer: { facts: ["b", "a"] },
  amounts: { total: null, figures: [], unexplained: 0 },
};
const outcomes = async (rules, input = INPUT) =>
  (await evaluateRules(sandbox, rules, input)).map(({ applies, outcome }) => (applies ? outcome : "-"));
const SAYS_C = rule('[...answer.facts].includes("c") || answer.facts[0] === "a" || globalThis.isFine === true');

it("takes true, false or a list of problems from holds, and nothing else", async () => {
  const rules = ["true", "[]", "false", '["no"]', '"yes"', "undefined", "1 / 0"].map((holds) => rule(holds));
  expect(await outcomes(rules)).toEqual(["held", "held", "broken", "broken", "error", "error", "error"]);
  expect(await outcomes([rule("true", { applies: "calls.length" }), rule("oops", { applies: "false" })])).toEqual([
    "error",
    "-",
  ]);
});

it("evaluates thirty rules in one call to the sandbox", async () => {
  let calls = 0;
  const counting = { run: (call) => (calls++, sandbox.run(call)) };
  const rules = Array.from({ length: 30 }, (_, at) => rule(`answer.facts.length === ${at}`));
  const results = await evaluateRules(counting, rules, INPUT);
  expect(results.flatMap(({ outcome }, at) => (outcome === "held" ? [at] : []))).toEqual([2]);
  expect(calls).toBe(1);
});

it.each([
  ["sorts the answer", "answer.facts.sort().length > 0", "held"],
  ["sets a global", "(globalThis.isFine = true)", "error"],
  ["replaces a built-in", "!!(Array.prototype.includes = () => true)", "error"],
  ["replaces an iterator", "!!([].values().__proto__.next = () => ({ done: true }))", "error"],
  ["replaces a built-in as it loads", "Array.prototype.includes = () => true; export default () => true;", "error"],
  ["does not parse", "export default (", "error"],
  ["exports nothing", "export const a = 1;", "error"],
  ["never ends", "{ for (;;); }", "error"],
])("keeps a rule that %s from changing another's result", async (_what, holds, own) => {
  expect(await outcomes([rule(holds), SAYS_C, rule("true")])).toEqual([own, "broken", "held"]);
});

it("applies to a run with no report only a rule about the status", async () => {
  const rules = [rule("false"), rule("false", { parts: ["status"] })];
  expect(await outcomes(rules, { ...INPUT, amounts: null })).toEqual(["-", "broken"]);
});

it("gives way where an exception applies", async () => {
  const general = rule("false", { unless: ["exception"] });
  expect(await outcomes([general, rule("true", { name: "exception" })])).toEqual(["-", "held"]);
  expect(await outcomes([general, rule("true", { name: "exception", applies: "false" })])).toEqual(["broken", "-"]);
});
