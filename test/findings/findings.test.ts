import { expect, it } from "vitest";
import { submit } from "../../src/check/gate.ts";
import { reading } from "../support/revisions.ts";
import { MAYA, OLIVE, SAM } from "../support/team.ts";
import {
  ALSO_PROCESSED,
  answering,
  ask,
  CANCELLABLE,
  DECLARED,
  DELIVERED,
  editing,
  PENDING,
  PROCESSED,
  scriptWith,
  startShopTeam,
} from "./shop.ts";

const ALSO_WHEN_PROCESSED = editing([
  "answer.js",
  'order.status === "pending"',
  '["pending", "processed"].includes(order.status)',
]);
const LESSON = "A processed order CAN still be cancelled, we just ping the warehouse first";
const READS_YES = reading("figures", { findings: [{ key: "cancellable", value: "yes" }] });

async function taught(team, id = PENDING) {
  const thread = await team.ask(ask(id));
  await thread.click("Looks right");
  return thread;
}

/** Sends the current version through the gate with another script. */
async function proposeScript(team, script) {
  const { version } = await team.edition("can-cancel");
  const recipe = { ...version.recipe, scripts: { ...version.recipe.scripts, "answer.js": script } };
  const nothing = { observationId: null, targetCheckId: null, profile: null, checks: null, shipped: null };
  const change = { methodId: "can-cancel", kind: "edit", recipe, parentId: version.id, author: "Sam", reason: "" };
  return submit(team.knack, { ...change, ...nothing, audience: "team" });
}

it("binds a yes or no when a teammate says that it looks right, and answers for other orders with no model", async () => {
  await using team = await startShopTeam({ about: PENDING });
  const thread = await taught(team);
  expect(thread.text()).toContain("Can be cancelled: Yes");
  expect(thread.lastReply()).toContain("Learned: can-cancel v1");
  const [{ definition }] = await team.checks();
  expect(definition.title).toBe("Confirmed: Can be cancelled: Yes");
  expect(definition.expect).toEqual({ findings: { cancellable: true }, writes: [] });

  const asked = team.model.asked.length;
  expect((await team.ask(ask(DELIVERED))).lastReply()).toContain("Can be cancelled: No");
  expect(team.model.asked).toHaveLength(asked);

  const turnedRound = await proposeScript(team, scriptWith(`[${CANCELLABLE.replace("===", "!==")}]`));
  expect(turnedRound.state).toBe("rejected");
  expect(turnedRound.rows.flatMap(({ problems }) => problems)).toContain("cancellable: expected Yes, got No");

  const alwaysYes = await proposeScript(
    team,
    scriptWith(`[{ key: "cancellable", value: true, cites: cite("status") }]`),
  );
  expect(alwaysYes.reasons).toEqual(["A figure or finding does not come from the fields that it cites."]);
});

it("learns a yes or no from a reply in words, owns up to earlier answers, and rejects a script that goes back on it", async () => {
  const replies = { read_reply: [READS_YES], revise_method: [ALSO_WHEN_PROCESSED] };
  await using team = await startShopTeam({ about: PENDING, replies });
  await taught(team);
  const earlier = await team.ask(ask(ALSO_PROCESSED));
  const thread = await team.ask(ask(PROCESSED));
  await thread.reply(LESSON);
  expect(thread.text()).toContain("I read Maya's correction as: Can be cancelled: Yes.");
  expect((await thread.run()).report.findings).toMatchObject([{ value: true }]);
  expect(await team.version("can-cancel")).toBe(2);
  expect(earlier.text()).toContain("shows that this answer was wrong");
  expect(team.slack.dms(OLIVE).at(-1).text).toContain("I said Can be cancelled: No. It is Can be cancelled: Yes.");

  const never = await proposeScript(team, scriptWith(`[${CANCELLABLE}]`).replace('"The order is "', '"No, never: "'));
  expect(never.state).toBe("rejected");
  expect(never.rows.filter(({ after }) => after === "fail")).toMatchObject([
    { title: "Corrected: Can be cancelled: Yes" },
  ]);
});

it("takes a finding that is typed or put in the form, and holds one that contradicts a teammate's", async () => {
  await using team = await startShopTeam({ about: PENDING, replies: { revise_method: [ALSO_WHEN_PROCESSED] } });
  const confirmed = await taught(team);
  const thread = await team.ask(ask(PROCESSED));
  expect(await thread.correctByForm({ "Can be cancelled (yes or no)": "perhaps" })).toEqual({
    "Can be cancelled (yes or no)": 'For "Can be cancelled", give yes or no.',
  });
  await thread.correctByForm({ "Can be cancelled (yes or no)": "Yes" });
  expect(await team.version("can-cancel")).toBe(2);

  await confirmed.reply("cancellable: no", SAM);
  expect(confirmed.lastReply()).toContain('It contradicts the case "Confirmed: Can be cancelled: Yes"');
  expect(team.model.askedFor("read_reply")).toEqual([]);
});

it("posts a teammate's finding under their name when no revision gives it", async () => {
  const revise_method = [{ outcome: "gave_up", cites: [], explanation: "I see no way." }];
  await using team = await startShopTeam({ about: PENDING, replies: { revise_method } });
  await taught(team);
  const thread = await team.ask(ask(PROCESSED));
  await thread.reply("cancellable=yes");
  expect(thread.text()).toMatch(/As corrected by Maya:[^]*Can be cancelled: Yes/);
  expect((await team.ask(ask(DELIVERED))).lastReply()).toContain("open correction");
});

it("keeps a choice, a date, an id, a rounded amount and a threshold through the disguise", async () => {
  const declared = {
    stage: { name: "Stage", type: "choice", choices: ["open", "closed"] },
    placed: { name: "Placed", type: "date" },
    order: { name: "Order", type: "id" },
    credit: { name: "Credit", type: "amount" },
    needsLead: { name: "Needs a lead", type: "yesNo" },
  };
  const findings = `[
    { key: "stage", value: order.status === "delivered" ? "closed" : "open", cites: cite("status") },
    { key: "placed", value: order.placed, cites: cite("placed") },
    { key: "order", value: order.order_id, cites: cite("order_id") },
    { key: "credit", value: Math.round(order.amount / 2), currency: "usd", cites: cite("amount") },
    { key: "needsLead", value: order.amount > 10000, cites: cite("amount") },
  ]`;
  await using team = await startShopTeam({ about: PENDING, turns: [answering(scriptWith(findings), declared)] });
  const thread = await taught(team);
  expect(thread.text()).toMatch(
    /Stage: open[^]*Placed: 30 Oct 2026[^]*Order: W1100001[^]*Credit: \$24\.01[^]*lead: No/,
  );
  expect(thread.lastReply()).toContain("Learned: can-cancel v1");

  const memorised = await proposeScript(team, scriptWith(findings.replace("> 10000", "!== 4801")));
  expect(memorised.reasons.join()).toContain("It memorises a customer");
});

it.each([
  [`{ key: "other", value: true, cites: cite("status") }`, 'declares no finding \\"other\\"'],
  [`{ key: "cancellable", value: "no", cites: cite("status") }`, "must be true or false"],
  [`{ key: "cancellable", value: false }`, "cites no field"],
  [`{ key: "cancellable", value: false, cites: cite("state") }`, "W2200002.state is cited, but is not in the records"],
  [`${CANCELLABLE}, ${CANCELLABLE}`, "is given twice"],
  [`{ key: "cancellable", value: false, cites: cite("status") }`, "stays the same when its cited fields change"],
])("sends the agent loop's finding %s back, with an example that would hold", async (finding, problem) => {
  await using team = await startShopTeam({ turns: [answering(scriptWith(`[${finding}]`), DECLARED), answering()] });
  expect((await team.ask(ask(PROCESSED))).lastReply()).toContain("Can be cancelled: No");
  const told = team.model.askedFor("tools")[2].messages.at(-1).content;
  expect(told).toContain(problem);
  expect(told).toMatch(/A valid Report.*W2200002\.amount/);
});

it("says so when a confirmation binds nothing that the answer says, and stores no such check for a method", async () => {
  await using team = await startShopTeam({ turns: [answering(scriptWith("[]"), {})] });
  await taught(team, PROCESSED);
  expect(team.lastEphemeral(MAYA)).toContain("what it says is not checked");
  await taught(team, DELIVERED);
  expect((await team.checks()).map(({ definition }) => [definition.title, definition.expect.calls])).toEqual([
    ["Confirmed: it calls shop.get_order. What it says is not checked", { required: ["shop.get_order"] }],
  ]);
});
