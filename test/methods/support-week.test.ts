// What each method answers once it has been chosen. Its inputs are read from the request, with no model.
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Task } from "../../src/base/task.ts";
import { DEMO_NOW } from "../../src/demo/stage.ts";
import { deskIntercomData } from "../../src/demo/intercom/index.ts";
import { deskStripeData } from "../../src/demo/stripe/index.ts";
import { findingsByKey } from "../../src/method/findings.ts";
import { sumsByKey } from "../../src/method/report.ts";
import { takeTask } from "../../src/work/take-task.ts";
import { supportWeek } from "../support/support-week/index.ts";
import { MAYA, startTeam } from "../support/team.ts";

let team;
beforeAll(async () => void (team = await startTeam({ methods: "shipped", data: supportWeek() })), 60_000);
afterAll(() => team[Symbol.asyncDispose]());

async function run(methodId, text) {
  const at = await team.slack.say({ user: MAYA, channel: "C0SUPPORT", text });
  const place = { surface: "slack", channel: at.channel, thread: at.thread };
  const asker = await team.app.members.person(MAYA);
  await takeTask(
    team.knack,
    Task.parse({ id: randomUUID(), asker, place, audience: "team", text, createdAt: DEMO_NOW }),
    { methodId },
  );
  const thread = team.threadAt(at, MAYA);
  const { status, report, problems } = await thread.run();
  expect([status, problems], thread.text()).toEqual(["answered", []]);
  return { ...report, text: thread.text(), sums: sumsByKey(report), found: findingsByKey(report) };
}

describe("a charge", () => {
  it("is a duplicate when one invoice was paid twice, and the extra payment is linked first", async () => {
    const { summary, sums, found, sources, reply } = await run(
      "charge-lookup",
      "was northwind logistics double charged?",
    );
    expect(summary).toContain("$499.00 twice on 1 Nov 2026, 4 minutes apart, for one invoice, NWL-0002");
    expect([sums.duplicate, found.charged_twice]).toEqual([49_900, true]);
    expect(sources[0].url).toBe("https://dashboard.stripe.com/payments/ch_nwl5Zq81");
    expect(reply).toMatch(/^Hi Raj,\n\nYou were charged \$499.00 twice/);
  });

  it.each([
    ["was initech double charged? they see 2 charges a month", "several subscriptions"],
    ["why was hooli charged twice", "no duplicate"],
  ])("is none for %j", async (text, explanation) => {
    expect(await run("charge-lookup", text)).toMatchObject({
      summary: expect.stringContaining("was not charged twice"),
      found: { charged_twice: false, explanation },
    });
  });

  it("is found from a line on a statement", async () => {
    const { summary } = await run("charge-lookup", "customer sees LUMEN* SUBSCR $600 on card ending 4249, what is it");
    expect(summary).toMatch(/is Initech's, for invoice INI-0006, the subscription to Analytics/);
  });
});

describe("a refund", () => {
  it("has failed, and the reply promises nothing", async () => {
    const { summary, facts, reply } = await run("refund-status", "where is hooli's refund");
    expect(summary).toContain("$400.00 was issued on 22 Oct 2026 and failed: the card has expired or was closed");
    expect(facts).toContain("Stripe counts $0.00 of that payment as refunded.");
    expect(reply).toBe(
      "Hi Gavin,\n\nYour refund of $400.00 was issued on 22 Oct 2026, but it did not go through, because the card has expired or was closed. I'm sorry: that money has not reached you.",
    );
  });

  it("was sent, to a contact who has no Stripe id", async () => {
    expect((await run("refund-status", "where is bluebird's refund")).summary).toContain(
      "$200.00 was sent on 2 Nov 2026",
    );
  });
});

describe("the next invoice", () => {
  it("has its amount and date", async () => {
    const { summary } = await run("next-invoice", "whats kestrel's next invoice going to be");
    expect(summary).toContain("$750.00 on 1 Dec 2026");
  });

  it("prices more seats", async () => {
    const { summary, sums } = await run("next-invoice", "what would 5 more seats cost kestrel");
    expect(summary).toContain("$200.00 more a month.");
    // 25 days and 23 hours of a 30-day period are left: $692.22 for 20 seats, less $519.17 for 15.
    expect(sums).toEqual({ next: 75_000, recurring: 20_000, part_period: 17_305, changed: 112_305 });
  });

  it("prorates a yearly price over its year", async () => {
    const { summary } = await run("next-invoice", "what would 4 more seats cost globex");
    expect(summary).toContain("$1,584.00 more a year. Changed today, the rest of this period adds $1,514.39, once.");
  });

  it("goes by the records, and not by what the request assumes", async () => {
    const { summary, found } = await run("next-invoice", "why is front's invoice going up next month");
    expect([summary, found.direction]).toEqual([expect.stringContaining("$623.00 so far"), "lower"]);
  });
});

describe("what is owed", () => {
  it("is overdue or due, with links to pay", async () => {
    const { summary, found, reply, text } = await run("amount-owed", "has umbrella paid?");
    expect(summary).toMatch(/\$999.00 .* overdue since 31 Oct 2026, and \$2,649.00 .* due on 1 Dec 2026/);
    expect(found.paid).toBe(false);
    for (const id of ["in_umb2Hh72kQ", "in_umb3Hh72kQ"])
      expect(reply).toContain(`https://invoice.stripe.example/i/${id}`);
    expect(text).toContain("Pay UMB-0002");
  });

  it("comes with the PDF", async () => {
    expect((await run("amount-owed", "send me the invoice pdf for globex")).sources).toContainEqual(
      expect.objectContaining({
        label: "PDF of GLX-0002",
        url: "https://pay.stripe.example/invoice/in_glx2Hh72kQ/pdf",
      }),
    );
  });

  it("is found by the invoice's number alone, for a customer who is only in Stripe", async () => {
    expect(await run("amount-owed", "is VAN-0001 paid")).toMatchObject({
      found: { paid: true, invoice: "VAN-0001" },
      facts: expect.arrayContaining([expect.stringContaining("$499.00 left to pay")]),
    });
  });

  it("is in the brief", async () => {
    expect((await run("account-brief", "brief me on umbrella")).summary).toContain(
      "$999.00 is overdue, since 31 Oct 2026",
    );
  });
});

it("lists who had a failed payment this week", async () => {
  expect((await run("unpaid-accounts", "who has failed payments this week")).summary).toBe(
    "2 customers have a payment that failed from 2 Nov 2026 to 5 Nov 2026: Vandelay Industries, Close.",
  );
});

it("finds who else reported a problem, with the link", async () => {
  const { summary, sources, reply } = await run(
    "known-problem",
    "is the csv export 500 a known bug? bluebird is reporting it",
  );
  expect(summary).toMatch(/^1 customer besides Bluebird Dental reported .*: Umbrella Health\.$/);
  expect(sources[0].url).toContain("/conversation/215470000000211");
  expect(reply).toMatch(/^Hi Amy,/);
});

describe("the demo's workspace", () => {
  beforeAll(() => {
    team.stripe.data = deskStripeData();
    Object.assign(team.intercom.data, deskIntercomData());
  });

  it.each([
    ["charge-lookup", "Was Maple Row charged twice?", "$360.00 twice"],
    ["refund-status", "Where is Orchard's refund?", "failed"],
    ["next-invoice", "What would 2 more seats cost Acme?", "$240.00 more a month"],
    ["amount-owed", "Has Tidewater paid?", "overdue since 29 Oct 2026"],
    ["unpaid-accounts", "Who is overdue?", "Tidewater, Foxglove"],
    ["known-problem", "Has anyone else reported calendar sync stopping?", "Maple Row"],
    ["failed-payment", "Why did Foxglove's payment fail?", "insufficient"],
  ])("gives %s something to show", async (methodId, text, expected) => {
    expect((await run(methodId, text)).summary).toContain(expected);
  });
});
