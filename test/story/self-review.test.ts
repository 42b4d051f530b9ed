import { expect, it } from "vitest";
import { GOOD, RIGHT } from "../support/revisions.ts";
import { ACME, HARBOR, startTeam } from "../support/team.ts";

const env = { KNACK_MODEL_REVIEW: "on" };
const plus = (...fields) => ({ sign: "+", fields });

/** A scripted review that cites the demo's own lines. */
function finding(team, change = (figures) => figures) {
  const [october, november] = ["in_Qa81kTzAcme01M10", "in_Qa81kTzAcme01M11"].map((id) =>
    team.stripe.data.invoices.find((invoice) => invoice.id === id),
  );
  const [unused, remaining, seats] = november.lines.data.map(({ id }) => `${id}.amount`);
  const figures = [
    { key: "seats", terms: [plus(seats), { sign: "-", fields: [`${october.lines.data[0].id}.amount`] }] },
    { key: "proration", terms: [plus(unused), plus(remaining)] },
    { key: "discounts", terms: [plus(`${october.id}.total_discount_amounts[0].amount`)] },
  ];
  return { verdict: "wrong", explanation: "Only two seats were added.", figures: change(figures) };
}

it("catches its own mistake from the records, tells the thread, and mends the method", async () => {
  await using team = await startTeam({ env, replies: { review_run: () => finding(team), revise_method: [GOOD] } });
  const thread = await team.ask(ACME);

  expect(thread.text()).toMatch(
    /it is wrong.*Only two seats.*seats \+\$240\.00.*Learned: billing-support v3.*Corrected answer/s,
  );
  expect(await thread.figures()).toEqual(RIGHT);
  expect(team.notes().at(-1)).toContain("Correction");
});

it.each([
  ["do not come to the total", (figures) => figures.slice(1)],
  ["cite a field that is not there", (figures) => [...figures, { key: "tax", terms: [plus("in_nowhere.tax")] }]],
  [
    "are only the total over again",
    () => [
      {
        key: "plan",
        terms: [plus("in_Qa81kTzAcme01M11.amount_due"), { sign: "-", fields: ["in_Qa81kTzAcme01M10.amount_due"] }],
      },
    ],
  ],
])("drops a finding whose figures %s", async (_fault, change) => {
  await using team = await startTeam({
    env,
    replies: { review_run: () => finding(team, change), revise_method: [GOOD] },
  });
  const thread = await team.ask(ACME);

  expect(team.model.askedFor("review_run")).toHaveLength(1);
  expect(team.model.askedFor("revise_method")).toEqual([]);
  expect((await thread.run()).standing).toBe("unreviewed");
});

it("does not spend a model call on a version that many cases have confirmed", async () => {
  await using team = await startTeam({ env, methods: "shipped", replies: {} });
  expect(await (await team.ask(ACME)).figures()).toEqual(RIGHT);
  expect(team.model.asked).toEqual([]);
});

it("takes up a remainder by itself, and answers again once a revision explains it", async () => {
  await using team = await startTeam({ replies: { revise_method: [GOOD] } });
  const thread = await team.ask(HARBOR);

  expect(thread.replies()[0].text).toContain("+$225.00 Unexplained");
  expect(await thread.figures()).toEqual({ plan: 30_000, credits: -7500 });
});
