import { describe, expect, it } from "vitest";
import { proposeFolder } from "../../src/manage/folders.ts";
import { caseFor, folderWith, INGRID, KWAME, LUCIA, openShop, OWNER, RIGHT } from "./shop.ts";

// Ingrid and Kwame pay postage, and Lucia pays none. Nobody has paid 9,000 for goods.
const WORDS = `const LEVELS = { paid: "Standard postage.", lost: "The parcel is lost." };
const MOST_FACTS = 4;
export function factsAbout(order) {
  const heading = \`Sent to \${order.buyer}.\`;
  if (order.goods > 9000) return ["A large order.", heading];
  const level = order.postage === 0 ? "No postage." : LEVELS[order.state ?? "paid"];
  return [level, order.gift].filter(Boolean).slice(0, MOST_FACTS);
}`;
const plain = folderWith(RIGHT);
const split = `import { factsAbout } from "./words.js";\n${RIGHT.replace("unexplained };", "unexplained, facts: factsAbout(order) };")}`;
const base = {
  ...plain,
  recipe: {
    ...plain.recipe,
    figures: { ...plain.recipe.figures, duty: "Duty" },
    scripts: { "split.js": split, "words.js": WORDS },
  },
  checks: [INGRID, KWAME, LUCIA].map((buyer) => caseFor(buyer)),
};

const withRecipe = (change) => ({ ...base, recipe: { ...base.recipe, ...change } });
function inWords(find, replacement) {
  expect(WORDS).toContain(find);
  return withRecipe({ scripts: { ...base.recipe.scripts, "words.js": WORDS.replace(find, () => replacement) } });
}
const inStep = (id, change) =>
  withRecipe({ steps: base.recipe.steps.map((step) => (step.id === id ? { ...step, ...change } : step)) });

describe("an edit that changes no replayed answer", () => {
  it.each([
    [
      "a statement that is never run",
      inWords('"A large order."', '"A small order."'),
      /words\.js:5: return .* is never reached/,
    ],
    [
      "a new side of ?:",
      inWords('"No postage."', '(order.total > 5000 ? "Postage is owed." : "No postage.")'),
      "order.total > 5000 is never true",
    ],
    [
      "a new side of &&",
      inWords("order.postage === 0", "order.postage === 0 && order.goods < 3000"),
      "order.goods < 3000 is never false",
    ],
    ["a new side of ??", inWords("order.goods >", "(order.goods ?? 0) >"), "order.goods is never missing"],
    [
      "a guard that is dropped",
      inWords('if (order.goods > 9000) return ["A large order.", heading];', ""),
      /before the edit, .*order\.goods > 9000 is never true/,
    ],
    ["a comparison outside any branch", inWords("slice(0,", "slice(Number(order.total > 99999),"), "is never true"],
    ["an entry of a table that is never looked up", inWords("is lost", "has arrived"), "could be otherwise"],
    [
      "a call that changes nothing on the cases",
      inWords(".slice(0, MOST_FACTS)", ".toSpliced(MOST_FACTS)"),
      "slice is no longer used",
    ],
    ["a text that is computed and never shown", inWords("Sent to", "Refunded to"), "could be otherwise"],
    ["a limit that is never met", inWords("MOST_FACTS = 4", "MOST_FACTS = 2"), "words.js:2: 2 could be otherwise"],
    ["an item that is always empty", inWords("[level, order.gift]", "[level]"), "order.gift could be otherwise"],
    [
      "a condition of a step",
      inStep("note", { when: "steps.found.order.total < `50000`" }),
      '"when" in the step note is never false',
    ],
    [
      "a side of || in a mapping",
      inStep("split", { args: { order: "steps.found.order || inputs.buyer" } }),
      '"order" in the step split',
    ],
    [
      "the name of a figure that no answer has",
      withRecipe({ figures: { ...base.recipe.figures, duty: "Refund" } }),
      "the change to the figure duty shows in no answer",
    ],
  ])("waits for an owner if it changes %s", async (_, edited, reason) => {
    const shop = await openShop(base);
    const { state, reasons, differences } = await shop.propose(edited);
    expect([state, differences]).toEqual(["waiting", undefined]);
    expect(reasons).toEqual([expect.stringMatching(typeof reason === "string" ? RegExp.escape(reason) : reason)]);
  });

  it.each([
    [
      "comments, quotes and brackets, even in code that is never run",
      inWords('["A large order.", heading]', "/* Rare. */ ([\n'A large order.', heading,\n])"),
    ],
    ["the sides of a comparison", inWords("order.postage === 0", "0 === order.postage")],
    [
      "a branch that is taken both ways",
      inWords(
        'order.postage === 0 ? "No postage." : LEVELS[order.state ?? "paid"]',
        'order.postage !== 0 ? LEVELS[order.state ?? "paid"] : "No postage."',
      ),
    ],
    [
      "where a text is kept",
      inWords(
        'const level = order.postage === 0 ? "No postage."',
        'const none = "No postage.";\nconst level = order.postage === 0 ? none',
      ),
    ],
    ["the way a mapping is written", inStep("split", { args: { order: "steps.found | order" } })],
  ])("is promoted if it changes only %s", async (_, edited) => {
    const shop = await openShop(base);
    expect(await shop.propose(edited)).toMatchObject({ state: "promoted", reasons: [] });
  });

  it("is promoted once it brings a case that reaches its branch", async () => {
    const shop = await openShop(base);
    const edited = inWords("order.goods > 9000", "9000 < order.goods");
    expect((await shop.propose(edited)).state).toBe("waiting");
    const large = structuredClone(caseFor(KWAME, { goods: 9100, postage: 900 }));
    Object.assign(large.fixture.reads[0].result.matches[0].order, { goods: 9100, total: 10_000 });
    const checks = [...base.checks, { ...large, name: "large" }];
    expect((await shop.propose({ ...edited, checks })).state).toBe("promoted");
  });
});

it("asks an owner before an input that no case fills is dropped or read by other phrases", async () => {
  const count = { description: "How many.", type: "number", phrases: ["{} parcels"], required: false };
  const steps = base.recipe.steps.map((step) =>
    "script" in step ? { ...step, args: { ...step.args, asked: "inputs" } } : step,
  );
  const withInputs = (more) => withRecipe({ steps, inputs: { ...base.recipe.inputs, ...more } });
  const shop = await openShop(withInputs({ count }));
  for (const more of [{}, { count: { ...count, phrases: ["{} crates"] } }]) {
    const { state, reasons } = await shop.propose(withInputs(more));
    expect([state, reasons.join()]).toEqual(["waiting", expect.stringContaining("the input count")]);
  }
});

describe("a candidate that never ends", () => {
  it.each([
    ["as it runs", "const heading", "One of its scripts does not end within its time or memory."],
    ["as it loads", "const MOST_FACTS", "One of its scripts does not load."],
  ])("%s is rejected at its first overrun", async (_, place, reason) => {
    const shop = await openShop(base);
    const { sandbox } = shop.knack;
    const overruns = [];
    const run = (call) =>
      sandbox.run({ ...call, timeoutMs: 1000 }).catch((error) => {
        if (error.fault === "limit") overruns.push(error.message);
        throw error;
      });
    const edited = inWords(place, `for (;;);\n${place}`);
    const verdict = await proposeFolder({ ...shop.knack, sandbox: { ...sandbox, run } }, edited, OWNER, "An edit.");
    expect(verdict).toMatchObject({ state: "rejected", reasons: [reason] });
    expect(verdict.rows[0].problems).toEqual([expect.stringContaining("ran longer than its time limit")]);
    expect(overruns).toHaveLength(1);
  });
});

it("shows an owner an edit that changes only a finding which the layout hides", async () => {
  const concluding = (conclusion) =>
    withRecipe({
      findings: { carriage: { name: "Postage", type: "choice", choices: ["free", "paid", "owed"] } },
      hide: ["findings"],
      scripts: {
        "split.js": RIGHT.replace(
          "unexplained };",
          `unexplained, findings: [{ key: "carriage", value: order.postage === 0 ? "free" : "${conclusion}", cites: [order.id + ".postage"] }] };`,
        ),
      },
    });
  const shop = await openShop(concluding("paid"));
  const { state, reasons, differences } = await shop.propose(concluding("owed"));
  expect([state, reasons]).toEqual(["waiting", ["It changes 2 answers, in the findings."]]);
  expect(differences.answers[0].after).toContainEqual({ part: "findings", text: "Postage: owed", isChanged: true });
});
