import * as fc from "fast-check";
import { expect, it } from "vitest";
import { evaluate, isTruthy, namesUnder, toMapping } from "../../src/method/mapping.ts";

const data = {
  inputs: { month: null },
  steps: {
    found: {
      invoices: [
        { id: "a", due: 0 },
        { id: "b", due: 5 },
      ],
    },
  },
};

it.each([
  ["steps.found.invoices[?due > `0`].id", ["b"]],
  ["inputs.month || 'any'", "any"],
  ["steps.skipped.invoices[0].id", null],
  ["!(steps.skipped.customer)", true],
  ["`100`", 100],
])("evaluates %s", (mapping, value) => {
  expect(evaluate(mapping, data)).toEqual(value);
});

it("names the mapping that fails", () => {
  expect(() => evaluate("length(steps.skipped)", data)).toThrow('The mapping "length(steps.skipped)" failed');
});

it("counts 0 as true, and what is empty as false", () => {
  expect([0, "a", [0], { a: null }].every(isTruthy)).toBe(true);
  expect([null, false, "", [], {}].some(isTruthy)).toBe(false);
});

it.each([
  ["steps.a.x || steps.b[0]", ["a", "b"]],
  ["steps.a[?id == $.steps.b.id]", ["a", "b"]],
  ["{ x: length(steps.a), y: [steps.b] }", ["a", "b"]],
  ["inputs.steps.a", []],
  ["'steps.a'", []],
  ["steps", ["*"]],
  ["steps.*.id", ["*"]],
  ["steps | a", ["*"]],
  ["steps.{ x: a, y: b }", ["*"]],
  ["values(@)", ["*"]],
])("knows which steps %s reads", (mapping, names) => {
  expect(namesUnder("steps", mapping)).toEqual(names);
});

it("writes a mapping that finds its way back through any keys", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ minLength: 1 }), { minLength: 1, maxLength: 4 }), (path) => {
      const nested = path.reduceRight((inner, key) => ({ [key]: inner }), 7);
      expect(evaluate(toMapping(path), nested)).toBe(7);
    }),
    { seed: 1 },
  );
});
