import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { evaluate, isTruthy, Mapping, namesUnder, toMapping } from "../../src/method/mapping.ts";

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

describe("limits", () => {
  const doubled = (start, step, times) => start + ` | ${step}`.repeat(times);
  const TOO_MUCH = /builds more than the limit|ran longer than its limit|too much to work on|nests deeper/;

  it.each([
    ["a list that doubles", doubled("['a','b']", "[@, @][]", 27)],
    ["a list that holds itself twice", doubled("'a'", "[@, @]", 60)],
    ["an object that holds itself twice", doubled("'a'", "{a: @, b: @}", 60)],
    ["a text that doubles", doubled("'ab'", "join('', [@, @])", 40)],
    ["doubling under let", `let $x = ['a'] in (${doubled("$x", "[@, @]", 60)})`],
    ["doubling inside a function's argument", `map(&(${doubled("@", "[@, @]", 60)}), ['a'])`],
    ["padding", "pad_left('a', `500000000`)"],
    ["a replacement that multiplies", "pad_left('a', `100000`) | replace(@, '', @)"],
    ["a replacement that is repeated", "replace('a', 'a', 'aa', `2000000000`)"],
    ["a search from the end", "find_last(pad_left('a', `4000000`), pad_left('b', `2000000`))"],
    ["nesting", doubled("'a'", "[@]", 220)],
    [
      "loops inside loops that keep nothing",
      "let $all = split(pad_left('a', `2000`), '') in $all[?$all[?$all[?@ == 'b']]]",
    ],
  ])("stops %s", (_name, mapping) => {
    expect(() => evaluate(mapping, data)).toThrow(TOO_MUCH);
    expect(evaluate("steps.found.invoices[1].due", data)).toBe(5);
  });

  it("lets a mapping work on the longest invoice", () => {
    const lines = Array.from({ length: 10_000 }, (_, at) => ({
      id: `il_${at}`,
      amount: at % 7,
      text: "x".repeat(400),
    }));
    const mapping = "{kept: lines[?amount > `0`].{id: id, text: text}, sum: sum(lines[].amount), all: [lines][]}";
    expect(evaluate(mapping, { lines })).toMatchObject({
      sum: 29_994,
      kept: { length: 8571 },
      all: { length: 10_000 },
    });
  });

  it("refuses a mapping that is too deep to read, and quotes only its start", () => {
    const [{ message }] = Mapping.safeParse(doubled("a", "a", 5000)).error.issues;
    expect(message).toMatch(/^"a \| a.{200,400}…" is not valid JMESPath: it has too many parts/);
  });
});
