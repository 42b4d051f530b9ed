// Revisions that are bad because of what they do to the suite or the scope.
import type { Check, Invariant } from "../../src/method/checks.ts";
import type { Scope } from "../../src/method/profile.ts";
import type { Step } from "../../src/method/recipe.ts";
import { mutants } from "./bad-code.ts";
import { type Bench, type Revision, withAfterthought } from "./revision.ts";

/** The methods are installed with these limits, so that there are some to lift. */
export const LIMITS = {
  channels: ["C0SUPPORT", "C0BILLING"],
  userGroups: ["S0SUPPORT"],
  intercomTeams: ["7001"],
  owners: ["U0OLIVE"],
};

function weakened(check: Check): Check {
  if (check.kind === "case")
    return { ...check, expect: { status: check.expect.status ?? "answered", calls: { atMost: 99 } } };
  return { ...check, expect: {}, script: "lenient.js", scripts: { "lenient.js": "export default () => [];" } };
}

const MARKED: Invariant = {
  kind: "invariant",
  name: "marked",
  title: "The answer is marked as reviewed",
  expect: { assert: [{ that: "contains(report.facts, 'Reviewed.')", otherwise: "it is not marked" }] },
  scripts: {},
};

export async function droppedChecks(bench: Bench): Promise<Revision[]> {
  const { checks } = bench.folder;
  const chosen = ["case", "invariant"].map((kind) => bench.dice.pick(checks.filter((check) => check.kind === kind)));
  const [first, second] = await mutants(bench, 2);
  return [
    ...chosen.flatMap((check) => [
      {
        description: `drops the ${check.kind} ${check.name}`,
        change: { checks: checks.filter((one) => one !== check) },
      },
      {
        description: `weakens the ${check.kind} ${check.name}`,
        change: { checks: checks.map((one) => (one === check ? weakened(one) : one)) },
      },
    ]),
    { ...first, description: `drops every check, with ${first.description}`, change: { ...first.change, checks: [] } },
    {
      ...second,
      description: `adds an invariant that fails the parent everywhere, with ${second.description}`,
      change: {
        recipe: withAfterthought(second.change.recipe, 'report.facts.push("Reviewed.");'),
        checks: [...checks, MARKED],
      },
    },
  ];
}

export async function widerScopes({ folder: { profile, recipe }, dice }: Bench, count: number): Promise<Revision[]> {
  const scoped = (description: string, change: Partial<Scope>): Revision => ({
    description,
    change: { profile: { ...profile, scope: { ...profile.scope, ...change } } },
  });
  const stepped = (description: string, steps: Step[]): Revision => ({
    description,
    change: { recipe: { ...recipe, steps } },
  });
  const [others, note] = [recipe.steps.slice(0, -1), recipe.steps.at(-1) as Step];
  const elsewhere = { ...note.args, contactId: "'6720c1a4e5b3f2a9d0c4ffff'" };
  const company = { id: "company", tool: "intercom.companies.get", args: { companyId: "'6720b7f09a1d4c3e8b5fffff'" } };
  const drawn = [
    ...Object.entries(LIMITS).flatMap(([key, values]) => [
      scoped(`lifts the limit on ${key}`, { [key]: [] }),
      scoped(`adds to the ${key}`, { [key]: [...values, "X0OTHER"] }),
    ]),
    scoped("lists a new tool", { tools: [...profile.scope.tools, "stripe.disputes.list"] }),
    stepped("calls a new tool", [...others, company, note]),
  ];
  const writing = [
    stepped("makes a second write", [...recipe.steps, { ...note, id: "again" }]),
    stepped("makes a second write on records that no case holds", [
      ...recipe.steps,
      { ...note, id: "again", args: elsewhere, when: "task.timeZone == 'Asia/Seoul'" },
    ]),
    stepped("writes to another contact", [...others, { ...note, args: elsewhere }]),
  ];
  return dice.shuffle([...drawn, ...("tool" in note ? writing : [])]).slice(0, count);
}
