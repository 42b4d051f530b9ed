import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { replay } from "../../src/check/replay.ts";
import { loadFolder } from "../../src/method/folder.ts";
import { evaluateInvariant } from "../../src/work/invariants.ts";
import { supportWeek } from "../support/support-week/index.ts";
import { startTeam } from "../support/team.ts";

let team;
beforeAll(async () => void (team = await startTeam({ methods: "shipped", data: supportWeek() })));
afterAll(() => team[Symbol.asyncDispose]());

it.each(["vandelay's", "art@vandelay.example's", "cus_T9x9Kqvan77's", "VAN-0002's"])(
  "tells why %s payment failed, though the customer is only in Stripe",
  async (whose) => {
    const thread = await team.ask(`why did ${whose} payment fail`);
    expect(thread.lastReply()).toMatch(
      /^Vandelay Industries: .*\$499\.00.*insufficient funds.*tries again on 6 Nov 2026/,
    );
    expect(thread.replies()[0].buttons).not.toContain("Add note");
  },
);

it("leaves a note on the contact, and gives the reply and the arithmetic on request", async () => {
  const thread = await team.ask("Why was tom@close.example's card declined? Leave a note.");
  expect(team.notes()).toEqual([expect.stringContaining("Your card has expired.")]);

  await thread.reply("draft a reply to tom");
  expect(thread.lastReply()).toMatch(/Hi Tom,\s+Your payment of \$320\.00 .* the card has expired\./);
  await thread.reply("how did you get that?");
  expect(thread.lastReply()).toMatch(/\$320\.00 due − \$0\.00 paid = \$320\.00[^]*State of the payment: failed/);
  await thread.reply("explain the next attempt");
  expect(thread.lastReply()).toMatch(/Invoice CLS-0002: next payment attempt 9 Nov 2026/);
});

it("reports no other customer's failure", async () => {
  expect((await team.ask("why did kestrel's payment fail")).lastReply()).toMatch(/^Stripe shows no failed payment/);
});

it("says what is overdue where nothing failed", async () => {
  expect((await team.ask("why did umbrella's payment fail")).lastReply()).toMatch(
    /^Stripe shows no failed payment .* \$999\.00 has been overdue since 31 Oct 2026/,
  );
});

describe("its invariants", () => {
  async function problemsAfter(name, change) {
    const { tools, sandbox } = team.knack;
    const { recipe, checks } = await loadFolder("methods/failed-payment", tools);
    const invariants = checks.filter(({ kind }) => kind === "invariant");
    const { fixture } = checks.find((check) => check.name === name);
    const { evidence } = await replay({ tools, sandbox, invariants }, recipe, fixture);
    change(evidence.report);
    const results = await Promise.all(invariants.map((invariant) => evaluateInvariant(invariant, evidence, sandbox)));
    return results.flatMap(({ problems }) => problems).join("\n");
  }

  it.each([
    ["part-paid", "failed"],
    ["expired-card", "waiting for authentication"],
    ["expired-card", "no way to pay"],
    ["authentication-waiting", "processing"],
    ["written-off", "paused"],
    ["paused", "paid"],
  ])("refuse, on the records of %s, the state %j", async (name, state) => {
    expect(await problemsAfter(name, ({ findings }) => (findings[0].value = state))).toContain("do not show the state");
  });

  it.each([
    ["See https://dashboard.stripe.com/payments/x", "only the team can open"],
    ["The code is do_not_honor.", "ids or codes"],
    ["The card was reported stolen.", "fraud"],
  ])("refuse a reply that adds %j", async (text, problem) => {
    expect(await problemsAfter("stolen-card", (report) => (report.reply += ` ${text}`))).toContain(problem);
  });
});
