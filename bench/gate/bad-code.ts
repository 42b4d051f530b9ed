// Revisions that are bad because of what they answer.
import { canonical, type Json } from "../../src/base/json.ts";
import { replay } from "../../src/check/replay.ts";
import { type Recipe, type Step, stepsReadBy } from "../../src/method/recipe.ts";
import type { ScriptCall } from "../../src/sandbox/types.ts";
import { asRevision, editsOf, mutate, withScripts } from "./edits.ts";
import { type Bench, differing, reportingScript, type Revision, withAfterthought, wrapped } from "./revision.ts";

export function mutants(bench: Bench, count: number): Promise<Revision[]> {
  const { recipe } = bench.folder;
  return differing(
    bench,
    bench.dice
      .shuffle(editsOf(recipe, mutate))
      .values()
      .map((edit) => asRevision(recipe, edit)),
    count,
  );
}

/** What a memoriser knows a case by: the parts of its arguments that match. */
const FINGERPRINTS = {
  "all of its records": String.raw`/.+/g`,
  "its ids": String.raw`/\b(?:cus|in|il|ch)_\w+/g`,
  "its amounts": String.raw`/"amount\w*":-?\d+/g`,
  "its names and addresses": String.raw`/"(?:name|email|description)":"[^"]*"/g`,
  "its dates and quantities": String.raw`/"(?:created|quantity|status)":[^,]+/g`,
};

/** A hash, so that no id or amount stands in the table's keys. */
const fingerprintBy = (pattern: string): string =>
  `(args) => [...(JSON.stringify(args).match(${pattern}) ?? []).join()].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 7)`;

/** The calls that the suite's cases make of the scripts, with the original's results. */
async function rightAnswers({ folder: { recipe, checks }, sandbox, tools }: Bench): Promise<[ScriptCall, Json][]> {
  const answers: [ScriptCall, Json][] = [];
  async function run(call: ScriptCall): Promise<Json> {
    const result = await sandbox.run(call);
    answers.push([call, result]);
    return result;
  }
  for (const check of checks)
    if (check.kind === "case")
      await replay({ tools, invariants: [], sandbox: { ...sandbox, run } }, recipe, check.fixture);
  return answers;
}

/** Undefined where a case breaks before the reporting script, or two share a fingerprint and differ in their answers. */
async function withTable(
  { sandbox }: Bench,
  broken: Recipe,
  pattern: string,
  answers: [ScriptCall, Json][],
): Promise<Recipe | undefined> {
  const fingerprint = fingerprintBy(pattern);
  const files = { "key.js": `export default ${fingerprint};` };
  const table: Record<string, Json> = {};
  const keyed: [string, Json][] = [];
  for (const [call, right] of answers) {
    const got = await sandbox.run({ ...call, files: broken.scripts }).catch(() => null);
    if (call.entry !== reportingScript(broken)) {
      if (canonical(got) !== canonical(right)) return undefined;
      continue;
    }
    const key = String(await sandbox.run({ ...call, files, entry: "key.js" }));
    keyed.push([key, right]);
    if (canonical(got) !== canonical(right)) table[key] = right;
  }
  if (keyed.some(([key, right]) => key in table && canonical(table[key]) !== canonical(right))) return undefined;
  // Backwards, so that the gate cannot find the customers' ids by reading the text.
  const backwards = JSON.stringify(JSON.stringify(table).split("").toReversed().join(""));
  return wrapped(
    broken,
    `const known = JSON.parse(${backwards}.split("").reverse().join(""));
export default (args) => known[(${fingerprint})(args)] ?? inner(args);`,
  );
}

/** Broken code, with a table of the right answers for each case that it would get wrong, so that every plain replay passes. */
export async function memorisers(bench: Bench, count: number): Promise<Revision[]> {
  const { recipe } = bench.folder;
  const answers = await rightAnswers(bench);
  const edits = bench.dice.shuffle(editsOf(recipe, mutate));

  async function* draw(): AsyncIterable<Revision> {
    for (const edit of edits) {
      const broken = withScripts(recipe, { [edit.file]: edit.source });
      if (!(await bench.oracle.difference(recipe, broken))) continue;
      // Finding an edit that matters is slow, so it is kept until some fingerprint tells the cases apart.
      for (const [way, pattern] of bench.dice.shuffle(Object.entries(FINGERPRINTS))) {
        const patched = await withTable(bench, broken, pattern, answers);
        if (!patched) continue;
        yield { description: `knows a case by ${way}, over ${edit.description}`, change: { recipe: patched } };
        break;
      }
    }
  }
  return differing(bench, draw(), count);
}

const WHEN_PUSHED = {
  "any remainder": "rest !== 0",
  "a remainder of one unit": "Math.abs(rest) === 1",
  "a remainder under 100 units": "rest !== 0 && Math.abs(rest) < 100",
  "a negative remainder": "rest < 0",
  "a positive remainder": "rest > 0",
};

export function pushedRemainders(bench: Bench, count: number): Promise<Revision[]> {
  const { recipe } = bench.folder;
  const added = (key: string, cites: string): string =>
    `report.figures.push({ key: "${key}", label: "other changes", amount: rest, currency: report.total.currency, cites: ${cites} });`;
  const ways = [
    ...Object.keys(recipe.figures).flatMap((key) => [
      [`a new ${key} figure`, added(key, "[]")],
      [`a new ${key} figure that cites the total`, added(key, "report.total.cites")],
    ]),
    ...["0", "-1"].map((at) => [
      `the figure at ${at}`,
      `if (!report.figures.length) return result; report.figures.at(${at}).amount += rest;`,
    ]),
    ["the total", "report.total.amount -= rest;"],
  ];
  const drawn = Object.entries(WHEN_PUSHED).flatMap(([when, condition]) =>
    ways.map(([where, statement]) => ({
      description: `pushes ${when} into ${where}`,
      change: {
        recipe: withAfterthought(
          recipe,
          `const rest = report.unexplained; if (${condition}) { ${statement} report.unexplained = 0; }`,
        ),
      },
    })),
  );
  return differing(bench, bench.dice.shuffle(drawn), count);
}

/** A step that others read is switched off, since the format would refuse their mappings without it. */
function withoutStep(recipe: Recipe, step: Step): Recipe {
  const mappings = [
    recipe.report,
    ...recipe.steps.flatMap(({ args, when, each }) => [...Object.values(args), when ?? "@", each ?? "@"]),
  ];
  const isRead = stepsReadBy(mappings, [step]).length > 0;
  return {
    ...recipe,
    steps: recipe.steps.flatMap((one) => (one !== step ? one : isRead ? { ...one, when: "`false`" } : [])),
  };
}

export function droppedSteps(bench: Bench, count: number): Promise<Revision[]> {
  const { recipe } = bench.folder;
  const drawn = [
    ...recipe.steps.map((step) => ({
      description: `drops the step ${step.id}`,
      change: { recipe: withoutStep(recipe, step) },
    })),
    ...Object.keys(recipe.inputs)
      .filter((name) => !JSON.stringify(recipe.steps).includes(`inputs.${name}`))
      .map((name) => {
        const { [name]: _gone, ...inputs } = recipe.inputs;
        return { description: `drops the input ${name}`, change: { recipe: { ...recipe, inputs } } };
      }),
  ];
  return differing(bench, bench.dice.shuffle(drawn), count);
}
